"""The messages that callers have left, and marking them done."""

from contextlib import suppress

from aiohttp import web
from sqlalchemy import select

from bot.console.requests import ConsoleRequest
from bot.records.messages import IS_OPEN, mark_done, oldest_first, reopen
from bot.store.tables.calls import calls
from bot.store.tables.messages import messages


def show(visit: ConsoleRequest) -> web.Response:
    """One that has just been marked stays in its place, so that it can be undone and nothing moves under a finger."""
    tab, is_marked = "done" if visit.get("tab") == "done" else "", messages.c.id == visit.get("marked")
    query = oldest_first((~IS_OPEN if tab else IS_OPEN) | is_marked)
    if tab:
        query = query.order_by(None).order_by(messages.c.at.desc(), messages.c.id)
    names, more = visit.paged(query, "/messages", tab=tab)
    found = visit.store.rows(query.where(messages.c.id.in_(names)))
    stored_calls = visit.store.scalars(select(calls.c.id).where(calls.c.id.in_([row.call for row in found])))
    return visit.page("messages", tab=tab, messages=found, stored_calls=stored_calls, more=more)


def done(visit: ConsoleRequest) -> web.Response:
    mark_done(visit.store, _name(visit), visit.user)
    return visit.onward("/messages")


def undo(visit: ConsoleRequest) -> web.Response:
    with suppress(ValueError):
        reopen(visit.store, _name(visit), float(visit.get("done_at")))
    return visit.onward("/messages")


def _name(visit: ConsoleRequest) -> str:
    if not visit.store.rows(select(messages.c.id).where(messages.c.id == visit.get("message"))):
        raise web.HTTPNotFound(text="There is no such message. It may have expired, or been erased.")
    return visit.get("message")
