"""What is put in the queue, and how."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from bot.review.tables import Kind, State, items

_IDS_A_QUERY = 500
# What ten times as many callers saying the same thing adds to its usefulness.
_FOR_REPEATS = 0.1


@dataclass(frozen=True)
class Details:
    # Why it is worth a look.
    reason: str
    # The bot's answer, and the label that the row or the sample came with.
    predicted: str | None = None
    confidence: float | None = None
    given: str | None = None
    # The intent that the caller was asked about, and their yes or no.
    asked: str | None = None
    agreed: bool | None = None
    # Where the call went next.
    went_to: str | None = None
    # A row's file and line, or a sample's campaign.
    source: str | None = None
    flags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    hypotheses: list[dict[str, Any]]
    language: str | None
    details: Details
    # From 0 to 1.
    usefulness: float
    call: str | None = None
    turn: int | None = None
    caller: str | None = None
    sample: str | None = None


def item_id(kind: Kind, *identity: str) -> str:
    return kind[0] + hashlib.sha256("\n".join(identity).encode()).hexdigest()[:19]


def add_items(db: Connection, found: Iterable[Item], count_repeats: bool = True) -> None:
    """Of those with one id, the most useful is the one shown, until somebody has given a verdict on it.

    Without `count_repeats`, these are no new occurrences, and are the ones to show.
    """
    grouped: dict[str, list[Item]] = {}
    for item in found:
        grouped.setdefault(item.id, []).append(item)
    names = list(grouped)
    for start in range(0, len(names), _IDS_A_QUERY):
        some = names[start : start + _IDS_A_QUERY]
        held = select(items.c.id, items.c.state, items.c.repeats, items.c.usefulness).where(items.c.id.in_(some))
        known = {row.id: row for row in db.execute(held.order_by(items.c.id).with_for_update())}
        new, better, repeated = [], [], []
        for name in some:
            best, old = max(grouped[name], key=lambda item: item.usefulness), known.get(name)
            repeats = (old.repeats if old else 0) + len(grouped[name]) if count_repeats else old.repeats if old else 1
            before = old.usefulness - _bonus(old.repeats) if old else 0
            counted = {"repeats": repeats, "usefulness": max(before, best.usefulness) + _bonus(repeats)}
            if not old:
                new.append(asdict(best) | counted | {"state": State.NEW})
            elif old.state == State.NEW and (best.usefulness >= before - 1e-9 or not count_repeats):
                better.append(asdict(best) | counted | {"name": name})
            elif count_repeats:
                repeated.append(counted | {"name": name})
        change = update(items).where(items.c.id == bindparam("name"))
        for statement, rows in ((insert(items), new), (change, better), (change, repeated)):
            if rows:
                db.execute(statement, rows)


def _bonus(repeats: int) -> float:
    return _FOR_REPEATS * math.log10(repeats)
