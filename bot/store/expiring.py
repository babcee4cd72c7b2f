"""An expiring key-value store, through which servers share state. Changing their table needs a migration."""

import hashlib
from typing import Any

from sqlalchemy import JSON, Column, ColumnElement, Connection, Double, Table, Text, delete, select, update

from bot.store.handle import Store
from bot.store.inserting import insert_if_new
from collection.tables import metadata

FOR_GOOD_S = 1e10

# Far above any limit that a count is compared with.
_MOST_COUNTED = 1000

entries = Table(
    "notices",
    metadata,
    Column("kind", Text, primary_key=True),
    # A hash of what it is about.
    Column("subject", Text, primary_key=True),
    Column("value", JSON, nullable=False),
    Column("until", Double, nullable=False, index=True),
)


def claim(store: Store, kind: str, about: str, life_s: float, value: object = True) -> bool:
    """True for the first to ask, whose value stands."""
    with store.engine.begin() as db:
        return insert_if_new(db, entries, kind=kind, subject=_hash(about), value=value, until=store.clock() + life_s)


def post(store: Store, kind: str, about: str, life_s: float, value: object = True) -> None:
    values = {"value": value, "until": store.clock() + life_s}
    with store.engine.begin() as db:
        while not db.execute(update(entries).where(_this(kind, about)).values(values)).rowcount:
            if insert_if_new(db, entries, kind=kind, subject=_hash(about), **values):
                break


def read(store: Store, kind: str, about: str) -> Any:
    return store.scalar(select(entries.c.value).where(_this(kind, about), entries.c.until > store.clock()))


def any_but(store: Store, kind: str, about: str) -> bool:
    others = (entries.c.kind == kind, entries.c.subject != _hash(about), entries.c.until > store.clock())
    return bool(store.scalar(select(entries.c.subject).where(*others).limit(1)))


def attempt(store: Store, key: str, most: int, window_s: float) -> bool:
    """Count one, unless there have been `most` within the window."""
    now = store.clock()
    with store.engine.begin() as db:
        recent = _recent(db, "attempts", key, now, window_s)
        if allowed := len(recent) < most:
            db.execute(update(entries).where(_this("attempts", key)).values(value=[*recent, now]))
        return allowed


def count(store: Store, kind: str, about: str, window_s: float) -> int:
    """Count one, and return how many there are within the window."""
    now = store.clock()
    with store.engine.begin() as db:
        moments = [*_recent(db, kind, about, now, window_s), now][-_MOST_COUNTED:]
        db.execute(update(entries).where(_this(kind, about)).values(value=moments))
        return len(moments)


def forget(store: Store, kind: str, about: str) -> None:
    store.execute(delete(entries).where(_this(kind, about)))


def forgive(store: Store, key: str) -> None:
    this = update(entries).where(_this("attempts", key))
    with store.engine.begin() as db:
        if moments := db.scalar(this.values(until=entries.c.until).returning(entries.c.value)):
            db.execute(this.values(value=moments[:-1]))


def sweep(store: Store) -> None:
    store.execute(delete(entries).where(entries.c.until < store.clock()))


def _recent(db: Connection, kind: str, about: str, now: float, window_s: float) -> list[float]:
    # Writing first takes the row's lock.
    prolong = update(entries).where(_this(kind, about)).values(until=now + window_s).returning(entries.c.value)
    while not (row := db.execute(prolong).first()):
        insert_if_new(db, entries, kind=kind, subject=_hash(about), value=[], until=now + window_s)
    return [moment for moment in row.value if moment > now - window_s]


def _this(kind: str, about: str) -> ColumnElement[bool]:
    return (entries.c.kind == kind) & (entries.c.subject == _hash(about))


def _hash(about: str) -> str:
    return hashlib.sha256(about.encode(errors="backslashreplace")).hexdigest()[:32]
