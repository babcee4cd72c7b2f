"""Erasing calls, with the labels and the messages that have outlived them."""

from typing import Any

from sqlalchemy import Select, select

from bot.records.callers import stored_forms
from bot.records.messages import delete_messages
from bot.records.reading import Filter
from bot.records.review_items import forget_calls
from bot.records.updates import call_id
from bot.records.writing import delete_calls
from bot.review.gathering import gather_calls
from bot.review.turns import WordsOf
from bot.store.handle import Store
from bot.store.tables.calls import calls
from bot.store.tables.messages import messages
from bot.store.tables.review import items, occurrences


def labelled_calls(store: Store, wanted: Filter) -> set[str]:
    """Those of which a label or a message is left.

    None for a filter by anything but the call and the caller, which is all that those remember.
    """
    if wanted != Filter(wanted.id, caller=wanted.caller):
        return set()
    query = select(occurrences.c.call)
    if wanted.id is not None:
        query = query.where(occurrences.c.call.in_([wanted.id, call_id(wanted.id)]))
    if wanted.caller is not None:
        query = query.where(occurrences.c.caller.in_(stored_forms(wanted.caller)))
    return {*store.scalars(query), *store.scalars(_calls_with_messages(wanted))}


def _calls_with_messages(wanted: Filter) -> Select[Any]:
    """A number is also somebody's who gave it to be rung on, whatever telephone they rang from."""
    query = select(messages.c.call)
    if wanted.id is not None:
        query = query.where(messages.c.call.in_([wanted.id, call_id(wanted.id)]))
    if wanted.caller is not None:
        query = query.where(
            messages.c.caller.in_(stored_forms(wanted.caller)) | (messages.c.call_back == wanted.caller)
        )
    return query


def erase_calls(store: Store, wanted: Filter, names: set[str], words_of: WordsOf) -> None:
    """`names` are those of the wanted calls, whether they are stored or have expired."""
    is_shown = store.scalar(select(items.c.id).where(items.c.call.in_(names)).limit(1))
    # Others may have said the same since the console last ran, and then the item stays for them.
    while is_shown and gather_calls(store, words_of):
        pass
    delete_calls(store, wanted.condition() | calls.c.id.in_(names))
    delete_messages(store, messages.c.call.in_(names))
    with store.engine.begin() as db:
        forget_calls(db, names, keep_labels=False)
    store.scrub()
