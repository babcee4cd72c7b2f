"""Calls: searching them, reading one turn by turn, and picking a turn to label."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time

from aiohttp import web
from sqlalchemy import select

from bot.config.fields import phone_number
from bot.console.visits import Visit, address, see
from bot.errors import BotError
from bot.records.reading import OUTCOMES, Fields, Filter, call_ids, calls_named
from bot.records.tables import calls
from bot.review.items import Item, add_items
from bot.review.tables import items, verdicts
from bot.review.turns import requests_of

_A_PAGE = 50
_LONGEST_SEARCH = 200
_AN_ID = re.compile(r"c[0-9a-f]{15}|CA[0-9a-f]{32}")
_FIELDS = ("q", "intent", "outcome", "language", "since", "until")


def search(visit: Visit) -> web.Response:
    asked, found, problem = {name: visit.get(name) for name in _FIELDS}, [], None
    try:
        names = call_ids(visit.store, _filter(visit), _A_PAGE + 1)
        found = list(calls_named(visit.store, names, with_turns=True))
    except ValueError as error:
        problem = f"{error}."
    older = address("/calls", **asked, before=found[_A_PAGE - 1]["id"]) if len(found) > _A_PAGE else None
    return visit.page("calls", asked=asked, calls=found[:_A_PAGE], older=older, outcomes=OUTCOMES, problem=problem)


def show(visit: Visit) -> web.Response:
    call, requests = _call(visit)
    mine = (verdicts.c.item == items.c.id) & (verdicts.c.reviewer == visit.user)
    query = select(items.c.id, items.c.label, verdicts.c.label.label("own")).outerjoin(verdicts, mine)
    with visit.store.engine.connect() as db:
        known = {row.id: row for row in db.execute(query.where(items.c.id.in_([r.id for r in requests.values()])))}
    return visit.page("call", call=call, requests=requests, known=known)


def label(visit: Visit) -> web.Response:
    call, requests = _call(visit)
    if not (item := next((item for turn, item in requests.items() if str(turn) == visit.get("turn")), None)):
        raise web.HTTPNotFound(text="That turn is not a request, so it takes no label.")
    with visit.store.engine.begin() as db:
        add_items(db, [item], count_repeats=False)
    return see(address(f"/review/items/{item.id}", next=f"/calls/{call['id']}#turn-{item.turn}"))


def _call(visit: Visit) -> tuple[Fields, dict[int | None, Item]]:
    if not (call := next(calls_named(visit.store, [visit.get("call")], with_turns=True), None)):
        raise web.HTTPNotFound(text="There is no such call. It may have expired, or been erased.")
    return call, {item.turn: item for item in requests_of(call, visit.now.words)}


def _filter(visit: Visit) -> Filter:
    if len(text := visit.get("q")) > _LONGEST_SEARCH:
        raise BotError(f"Search for at most {_LONGEST_SEARCH} characters.")
    with visit.store.engine.connect() as db:
        before = db.scalar(select(calls.c.started_at).where(calls.c.id == visit.get("before")))
    last_day = _midnight(visit.get("until"))
    wanted = Filter(
        intent=visit.get("intent") or None,
        outcome=visit.get("outcome") or None,
        language=visit.get("language") or None,
        since=_midnight(visit.get("since")),
        until=before or (last_day and last_day + 86400),
    )
    if _AN_ID.fullmatch(text):
        return replace(wanted, id=text)
    return replace(wanted, caller=phone_number(text)) if text.startswith("+") else replace(wanted, words=text)


def _midnight(day: str) -> float | None:
    try:
        return datetime.combine(date.fromisoformat(day), time(), UTC).timestamp() if day else None
    except ValueError:
        raise ValueError("Write a day as 2026-01-31") from None
