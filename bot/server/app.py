"""Putting a server together, running it, and taking it down."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import structlog
from aiohttp import web

from asr.vad import silero
from bot.call.endpointing import wait_ms
from bot.call.line import CallSetup
from bot.campaigns.recognition import transcriber
from bot.inference.startup import running_inference
from bot.pages.routes import ParticipantRoutes
from bot.server.admission import Admission
from bot.server.preparation import Prepared
from bot.server.switchboard import Observer, Switchboard
from bot.server.twilio import TwilioRoutes
from bot.store.database import open_store
from collection.desk import Desk

_LARGEST_REQUEST_BYTES = 64 * 1024
# Time for the carrier to fetch the fallback for callers whose streams a shutdown has closed.
_HANDOVER_S = 2


@asynccontextmanager
async def serving(
    prepared: Prepared, listener: socket.socket, public_url: str, auth_token: str | None, observe: Observer
) -> AsyncIterator[None]:
    """Answers calls from when it is entered, which is once the models are loaded and warm."""
    bot, script = prepared.bot, prepared.script
    silero()
    asked_for = [language for campaign in prepared.campaigns.values() for language in campaign.editions]
    async with AsyncExitStack() as stack:
        store = await asyncio.to_thread(stack.enter_context, open_store(bot.folder)) if prepared.campaigns else None
        models = running_inference(bot, prepared.model, live=True, languages=[*bot.config.languages, *asked_for])
        running = await stack.enter_async_context(models)
        desk = Desk(store, prepared.campaigns, transcriber(bot, running, asked_for)) if store else None
        if desk:
            await stack.enter_async_context(desk.staffed())
        max_calls = bot.config.max_calls or running.device.default_max_calls
        admission = Admission(max_calls, lambda: running.worker.ready, lambda: running.inference.scheduler.overloaded)
        setup = CallSetup(running.inference, partial(wait_ms, script.words), prepared.clips)
        switchboard = Switchboard(script, setup, admission, bot.call_language(), bot.config.numbers, observe, desk=desk)
        async with listening(switchboard, listener, public_url, auth_token):
            yield


@asynccontextmanager
async def listening(
    switchboard: Switchboard, listener: socket.socket, public_url: str, auth_token: str | None
) -> AsyncIterator[None]:
    admission = switchboard.admission

    async def health(request: web.Request) -> web.Response:
        return web.json_response({"status": "alive"})

    async def readiness(request: web.Request) -> web.Response:
        status, code = ("ready", 200) if admission.has_room else ("unavailable", 503)
        return web.json_response({"status": status, "calls": admission.calls}, status=code)

    app = web.Application(client_max_size=_LARGEST_REQUEST_BYTES, middlewares=[_forget_previous_call])
    app.router.add_get("/healthz", health)
    app.router.add_get("/readyz", readiness)
    twilio = TwilioRoutes(switchboard, public_url, auth_token)
    twilio.add_to(app)
    if switchboard.desk:
        ParticipantRoutes(switchboard.desk, switchboard.state).add_to(app)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        admission.closed = True
        if admission.calls:
            await twilio.close_streams()
            await asyncio.sleep(_HANDOVER_S)
        await runner.cleanup()


@web.middleware
async def _forget_previous_call(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    structlog.contextvars.clear_contextvars()
    return await handler(request)
