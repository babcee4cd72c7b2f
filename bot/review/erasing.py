"""Erasing the labels that have outlived their calls."""

from collections.abc import Collection

from sqlalchemy import delete, select

from bot.records.callers import stored_forms
from bot.records.entries import call_id
from bot.records.reading import Filter
from bot.review.tables import items
from collection.store import Store


def labelled_calls(store: Store, wanted: Filter) -> set[str]:
    """None for a filter by anything but the call and the caller, which is all that a label remembers."""
    if wanted != Filter(wanted.id, caller=wanted.caller):
        return set()
    query = select(items.c.call).where(items.c.call.is_not(None))
    if wanted.id is not None:
        query = query.where(items.c.call.in_([wanted.id, call_id(wanted.id)]))
    if wanted.caller is not None:
        query = query.where(items.c.caller.in_(stored_forms(wanted.caller)))
    with store.engine.connect() as db:
        return set(db.scalars(query))


def erase_labels(store: Store, calls: Collection[str]) -> None:
    with store.engine.begin() as db:
        db.execute(delete(items).where(items.c.call.in_(calls)))
