"""The messages that callers leave: storing them, listing them, marking them done and deleting them."""

import secrets
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, insert, select, update

from bot.store.handle import Store
from bot.store.tables.messages import messages
from collection.participants.status import iso_time
from telephony.audio import Audio
from telephony.files import wav_bytes

IS_OPEN = messages.c.done_at.is_(None)


def add_message(store: Store, **columns: object) -> str:
    name = f"m{secrets.token_hex(6)}"
    store.execute(insert(messages).values(id=name, at=store.clock(), **columns))
    return name


def add_audio(store: Store, name: str, audio: Audio) -> None:
    key = f"messages/{name}/message.wav"
    with store.engine.begin() as db:
        # Writing first takes the lock, so that an erasure cannot leave the file behind.
        if db.execute(update(messages).where(messages.c.id == name).values(audio_key=key)).rowcount:
            store.audio.write(key, wav_bytes(audio))


def oldest_first(*conditions: ColumnElement[bool]) -> Select[Any]:
    return select(messages).where(*conditions).order_by(messages.c.at, messages.c.id)


def find_messages(store: Store, *conditions: ColumnElement[bool]) -> list[dict[str, Any]]:
    """As the commands show them."""
    found = [row._asdict() for row in store.rows(oldest_first(*conditions))]
    for message in found:
        key = message.pop("audio_key")
        message |= {name: message[name] and iso_time(message[name]) for name in ("at", "done_at")}
        message["audio"] = key and store.audio.location(key)
    return found


def count_open(store: Store) -> int:
    return store.scalar(select(func.count()).select_from(messages).where(IS_OPEN)) or 0


def mark_done(store: Store, name: str, user: str) -> None:
    """The first to do so stands."""
    store.execute(update(messages).where(messages.c.id == name, IS_OPEN).values(done_by=user, done_at=store.clock()))


def reopen(store: Store, name: str, done_at: float) -> None:
    """Undoes only the marking of that moment, so a page that is out of date cannot undo a later one."""
    this = (messages.c.id == name, messages.c.done_at == done_at)
    store.execute(update(messages).where(*this).values(done_by=None, done_at=None))


def delete_messages(store: Store, condition: ColumnElement[bool]) -> None:
    """A row's deletion is committed only once its audio is gone, so an interruption can be made good."""
    for name in store.scalars(select(messages.c.id).where(condition)):
        with store.engine.begin() as db:
            # It may have been reopened since it was listed.
            if db.execute(delete(messages).where(messages.c.id == name, condition)).rowcount:
                store.audio.remove_folder(f"messages/{name}")
