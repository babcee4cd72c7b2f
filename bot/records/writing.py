"""Applying entries to the store, and deleting calls from it."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

import structlog
from sqlalchemy import ColumnElement, Connection, delete, func, insert, literal, select, update

from bot.records.messages import delete_messages
from bot.records.review_items import forget_calls
from bot.records.updates import CallOutcome, RecordUpdate, call_id
from bot.store.handle import Store
from bot.store.inserting import insert_if_new
from bot.store.tables.calls import REPLY_STEP_MS, calls, turns
from bot.store.tables.messages import messages
from nlu.prediction.decision import Decision
from nlu.text import searchable
from telephony import mulaw
from telephony.files import wav_bytes
from telephony.line import Expect

# No call lasts longer, so one that is still open after this has lost its server.
_LONGEST_CALL_S = 4 * 3600 + 60
_DELETED_AT_ONCE = 200

log = structlog.get_logger()


def apply(store: Store, entry: RecordUpdate, only_gaps: bool = False) -> bool:
    """False if there is no such call. `only_gaps` is for an entry that later ones have overtaken."""
    name = call_id(entry.carrier_call_id)
    this = update(calls).where(calls.c.id == name)
    with store.engine.begin() as db:
        # Writing first takes the lock, so that an erasure cannot come between the look and the change.
        opening = entry.opening or {}
        if opening and insert_if_new(db, calls, id=name, carrier_call_id=entry.carrier_call_id, **opening):
            opening = {}
        # The stream's server may have made the row before the webhook's, which alone knows the caller.
        gaps = {column: _filled(column, value) for column, value in opening.items()}
        if not db.execute(this.values(carrier_call_id=entry.carrier_call_id, **gaps)).rowcount:
            return False
        if columns := entry.columns:
            db.execute(this.values({c: _filled(c, v) for c, v in columns.items()} if only_gaps else columns))
        if entry.if_unfinished:
            db.execute(this.where(calls.c.outcome.is_(None)).values(entry.if_unfinished))
        if entry.turn and not db.scalar(
            select(turns.c.call).where(turns.c.call == name, turns.c.turn == entry.turn["turn"])
        ):
            key = _store_audio(store, audio_key(name, entry.turn["turn"]), entry.mulaw) if entry.mulaw else None
            _add_turn(db, name, key, entry.turn)
    return True


def check_writable(store: Store) -> None:
    """Raises if the database takes no call or no turn at all."""
    name = f"trial-{uuid.uuid4().hex}"
    turn = {"turn": 1, "at": 0, "expected": "", "secret": False, "continues": False, "prompts": [], "hypotheses": []}
    with store.engine.begin() as db:
        db.execute(insert(calls).values(id=name, carrier_call_id=name, started_at=0))
        db.execute(insert(turns).values(call=name, timings={}, **turn))
        db.execute(delete(calls).where(calls.c.id == name))


def has_call(store: Store, name: str) -> bool:
    return bool(_ids(store, calls.c.id == name))


def _filled(column: str, value: object) -> ColumnElement[Any]:
    return func.coalesce(calls.c[column], literal(value, calls.c[column].type))


def audio_key(call: str, turn: object) -> str:
    return f"calls/{call}/{turn}.wav"


def _add_turn(db: Connection, call: str, key: str | None, turn: Mapping[str, Any]) -> None:
    pause_ms = turn["timings"].get("pause_ms")
    reply_step = pause_ms // REPLY_STEP_MS if pause_ms and turn["expected"] == Expect.REQUEST else None
    db.execute(insert(turns).values(call=call, audio_key=key, reply_step=reply_step, **turn))
    for best in turn["hypotheses"][:1]:
        words = func.coalesce(calls.c.words, "") + f"{searchable(best['text'])}\n"
        db.execute(update(calls).where(calls.c.id == call).values(words=words))
    if turn.get("decision"):
        decided = select(turns.c.continues).where(turns.c.call == call, turns.c.decision.is_not(None))
        is_of_first_request = all(db.scalars(decided.order_by(turns.c.turn)).all()[1:])
        if is_of_first_request:
            db.execute(update(calls).where(calls.c.id == call).values(understood=turn["decision"] != Decision.REJECT))


def tidy(store: Store, keep_days: float) -> None:
    """Delete the calls and the messages that have expired, and close the calls whose end was never told."""
    now = store.clock()
    lost = calls.c.outcome.is_(None) & (calls.c.started_at < now - _LONGEST_CALL_S)
    if _ids(store, lost):
        store.execute(update(calls).where(lost).values(outcome=CallOutcome.INTERRUPTED))
    while names := _ids(store, calls.c.started_at < now - keep_days * 86400):
        # Nothing is added to these any more, so their audio can go while no lock is held.
        _remove_audio(store, names)
        with store.engine.begin() as db:
            _delete_rows(db, names, keep_labels=True)
    delete_messages(store, messages.c.done_at < now - keep_days * 86400)


def delete_calls(store: Store, condition: ColumnElement[bool]) -> int:
    """The rows' deletion is committed only once the audio is gone, so an interruption can be made good."""
    deleted = 0
    while names := _ids(store, condition):
        delete_messages(store, messages.c.call.in_(names))
        with store.engine.begin() as db:
            deleted += _delete_rows(db, names, keep_labels=False)
            _remove_audio(store, names)
    return deleted


def _delete_rows(db: Connection, names: Sequence[str], keep_labels: bool) -> int:
    # The calls go first, since that waits for a console which is putting them in the queue.
    deleted = db.execute(delete(calls).where(calls.c.id.in_(names))).rowcount
    forget_calls(db, names, keep_labels)
    return deleted


def _remove_audio(store: Store, names: Sequence[str]) -> None:
    for name in names:
        store.audio.remove_folder(f"calls/{name}")


def _ids(store: Store, condition: ColumnElement[bool]) -> Sequence[str]:
    return store.scalars(select(calls.c.id).where(condition).limit(_DELETED_AT_ONCE))


def _store_audio(store: Store, key: str, audio: bytes) -> str | None:
    """A turn is worth keeping without its audio."""
    try:
        store.audio.write(key, wav_bytes(mulaw.decode(audio)))
    except OSError as error:
        log.error("audio not stored", error=error.strerror)
        return None
    return key
