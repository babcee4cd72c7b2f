"""Applying entries to the store, and deleting calls from it."""

from collections.abc import Sequence

import structlog
from sqlalchemy import ColumnElement, delete, insert, select, update

from bot.records.entries import Entry, Outcome, call_id
from bot.records.tables import calls, turns
from collection.store import Store
from telephony import mulaw
from telephony.files import wav_bytes

# No call lasts longer, so one that is still open after this has lost its server.
_LONGEST_CALL_S = 4 * 3600 + 60
_DELETED_AT_ONCE = 200

log = structlog.get_logger()


def apply(store: Store, entry: Entry) -> None:
    name = call_id(entry.carrier_call_id)
    this = update(calls).where(calls.c.id == name)
    with store.engine.begin() as db:
        # Writing first takes the lock, so that an erasure cannot come between the look and the change.
        if not db.execute(this.values(id=name)).rowcount:
            if entry.opening is None:
                return
            db.execute(insert(calls).values(id=name, carrier_call_id=entry.carrier_call_id, **entry.opening))
        if entry.columns:
            db.execute(this.values(entry.columns))
        if entry.if_unfinished:
            db.execute(this.where(calls.c.outcome.is_(None)).values(entry.if_unfinished))
        if entry.turn and not db.scalar(
            select(turns.c.call).where(turns.c.call == name, turns.c.turn == entry.turn["turn"])
        ):
            key = _store_audio(store, f"calls/{name}/{entry.turn['turn']}.wav", entry.mulaw) if entry.mulaw else None
            db.execute(insert(turns).values(call=name, audio_key=key, **entry.turn))


def tidy(store: Store, keep_days: float) -> None:
    """Delete the calls that have expired, and close those whose end was never told."""
    now = store.clock()
    lost = calls.c.outcome.is_(None) & (calls.c.started_at < now - _LONGEST_CALL_S)
    if _ids(store, lost):
        with store.engine.begin() as db:
            db.execute(update(calls).where(lost).values(outcome=Outcome.INTERRUPTED))
    delete_calls(store, calls.c.started_at < now - keep_days * 86400)


def delete_calls(store: Store, condition: ColumnElement[bool]) -> int:
    """The rows' deletion is committed only once the audio is gone, so an interruption can be made good."""
    deleted = 0
    while names := _ids(store, condition):
        with store.engine.begin() as db:
            deleted += db.execute(delete(calls).where(calls.c.id.in_(names))).rowcount
            for name in names:
                store.audio.remove_folder(f"calls/{name}")
    return deleted


def _ids(store: Store, condition: ColumnElement[bool]) -> Sequence[str]:
    with store.engine.connect() as db:
        return db.scalars(select(calls.c.id).where(condition).limit(_DELETED_AT_ONCE)).all()


def _store_audio(store: Store, key: str, audio: bytes) -> str | None:
    """A turn is worth keeping without its audio."""
    try:
        store.audio.write(key, wav_bytes(mulaw.decode(audio)))
    except OSError as error:
        log.error("audio not stored", error=error.strerror)
        return None
    return key
