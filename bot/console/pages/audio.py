"""Stored audio. It is found by its row, so no part of an address is ever a path."""

from contextlib import suppress
from typing import Any

from aiohttp import hdrs, web
from sqlalchemy import Select, select

from bot.console.requests import ConsoleRequest
from bot.store.tables.calls import turns
from bot.store.tables.messages import messages
from collection.tables import samples


def of_turn(visit: ConsoleRequest) -> web.Response:
    this = (turns.c.call == visit.get("call"), turns.c.turn == int(visit.get("turn")))
    return _wav(visit, select(turns.c.audio_key).where(*this))


def of_message(visit: ConsoleRequest) -> web.Response:
    return _wav(visit, select(messages.c.audio_key).where(messages.c.id == visit.get("message")))


def of_sample(visit: ConsoleRequest) -> web.Response:
    return _wav(visit, select(samples.c.audio_key).where(samples.c.id == visit.get("sample")))


def _wav(visit: ConsoleRequest, find_key: Select[Any]) -> web.Response:
    """A browser can seek only if it may ask for a part."""
    key = visit.store.scalar(find_key)
    try:
        wav = visit.store.audio.read(key) if key else b""
    except FileNotFoundError:
        wav = b""
    if not wav:
        raise web.HTTPNotFound(text="There is no such recording.")
    response = web.Response(body=wav, content_type="audio/wav", headers={hdrs.ACCEPT_RANGES: "bytes"})
    with suppress(ValueError):
        if hdrs.RANGE in visit.request.headers and (part := range(len(wav))[visit.request.http_range]):
            response.set_status(206)
            response.body = wav[part.start : part.stop]
            response.headers[hdrs.CONTENT_RANGE] = f"bytes {part.start}-{part.stop - 1}/{len(wav)}"
    return response
