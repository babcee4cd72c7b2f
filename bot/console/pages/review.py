"""Review: one item at a time, and the verdict on it."""

import re
from typing import Any

from aiohttp import web
from sqlalchemy import Row, select

from bot.console.visits import Visit, address, see
from bot.curation.redaction import plain_redactor
from bot.errors import BotError
from bot.records.tables import turns
from bot.review.gathering import gather_calls
from bot.review.items import Details
from bot.review.judging import Judging, verdicts_on
from bot.review.queue import Queue
from bot.review.tables import UNUSABLE, Kind, State, items, verdicts
from nlu.labels import OUT_OF_SCOPE, label_key

_NEW_INTENT = re.compile(r"\w[\w .-]{0,59}")


def show_next(visit: Visit) -> web.Response:
    queue = _queue(visit)
    if not (item := queue.take()):
        gather_calls(visit.store, visit.now.words)
        item = queue.take()
    last = (verdicts.c.item == visit.get("last")) & (verdicts.c.reviewer == visit.user)
    with visit.store.engine.connect() as db:
        undoable = db.execute(select(verdicts).where(last)).first()
    lists = {"sizes": queue.sizes(), "languages": queue.languages(), "skipped": queue.skipped()}
    return visit.page("review", queue=queue, undoable=undoable, **lists, **_shown(visit, item))


def show(visit: Visit) -> web.Response:
    with visit.store.engine.connect() as db:
        if not (item := db.execute(select(items).where(items.c.id == visit.get("item"))).first()):
            raise web.HTTPNotFound(text="That item is no longer there. Its call or its sample may have been erased.")
    return visit.page("item", **_shown(visit, item))


def judge(visit: Visit) -> web.Response:
    name, queue = visit.get("item"), _queue(visit)
    judging = Judging(
        *(visit.store, visit.user, visit.now.bot.config.review.double_share, len(visit.console.logins.users) > 1),
        *(visit.now.campaigns, lambda text, language: plain_redactor().redact(text, language)[0]),
    )
    if visit.get("do") == "undo":
        judging.take_back(name)
        return visit.onward(address(f"/review/items/{name}", kind=queue.kind, language=queue.language))
    judging.give(name, None if visit.get("do") == "skip" else _label(visit))
    return visit.onward(address("/review", kind=queue.kind, language=queue.language, last=name))


def bring_back(visit: Visit) -> web.Response:
    _queue(visit).bring_back_skipped()
    return see("/review")


def _queue(visit: Visit) -> Queue:
    kind = next((kind for kind in Kind if kind == visit.get("kind")), None)
    return Queue(visit.store, visit.user, kind, visit.get("language") or None)


def _label(visit: Visit) -> str:
    """A bot that lists no intents takes them from its data, so there a label may be a new one."""
    wanted = visit.get("label") or visit.get("typed")
    known = {label_key(label): label for label in (*_intents(visit), OUT_OF_SCOPE, UNUSABLE)}
    if label := known.get(label_key(wanted)):
        return label
    if visit.now.bot.config.intents or not _NEW_INTENT.fullmatch(wanted):
        raise BotError(f"The bot has no intent {wanted!r}. Choose one of its own, or add this one to bot.yaml first.")
    return "_".join(wanted.split())


def _intents(visit: Visit) -> list[str]:
    if visit.now.bot.config.intents:
        return visit.now.intents
    with visit.store.engine.connect() as db:
        used = set(db.scalars(select(verdicts.c.label).distinct().where(verdicts.c.label.is_not(None))))
    return sorted({*visit.now.intents, *used} - {OUT_OF_SCOPE, UNUSABLE})


def _shown(visit: Visit, item: Row[Any] | None) -> dict[str, object]:
    """While an item awaits its second reviewer, nothing shows that it has had a first."""
    if not item:
        return {"item": None}
    with visit.store.engine.connect() as db:
        given = verdicts_on(db, item.id)
        turn = db.execute(select(turns).where(turns.c.call == item.call, turns.c.turn == item.turn)).first()
    others = [row for row in given if row.reviewer != visit.user and item.state != State.AWAITS_SECOND]
    details, intents = Details(**item.details), _intents(visit)
    leads = [
        *((row.label, "a reviewer's verdict") for row in others),
        (details.given, "asked for" if item.sample else "its label now"),
        (details.asked if details.agreed else None, "the caller said yes"),
        (details.went_to, "where the call went"),
        (details.predicted, "the caller said no" if details.agreed is False else "the model's guess"),
    ]
    suggestions: dict[str, str] = {}
    for label, why in leads:
        if label in intents:
            suggestions.setdefault(label, why)
    audio = f"/audio/calls/{item.call}/{item.turn}" if turn and turn.audio_key else None
    return {
        "item": item,
        "details": details,
        "turn": turn,
        "audio": f"/audio/samples/{item.sample}" if item.sample else audio,
        "own": next((row.label for row in given if row.reviewer == visit.user), None),
        "others": others,
        "suggestions": suggestions,
        "intents": intents,
        "special": {"o": (OUT_OF_SCOPE, "Off-topic"), "x": (UNUSABLE, "Unusable")},
    }
