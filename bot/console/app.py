"""Putting the console together. It has a socket of its own, and shares no route with `bot serve`."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from bot.config.folder import Bot
from bot.console.jobs import BackgroundJobs
from bot.console.logins import Logins
from bot.console.maintenance import run_maintenance
from bot.console.middleware import add_headers, guard
from bot.console.pages import account, audio, calls, campaigns, labels, messages, models, overview, review, trial
from bot.console.requests import TEMPLATES, Console, ConsoleRequest, Page, answering
from bot.console.trial_line import TrialLine
from bot.console.workspace import Workspace
from bot.server.app import site
from bot.store.database import open_store

_LARGEST_REQUEST_BYTES = 16 * 1024
_LOCK_WAIT_S = 5


def _no_such_page(visit: ConsoleRequest) -> web.Response:
    raise web.HTTPNotFound(text="The console has no such page.")


ROUTES: tuple[tuple[str, str, Page], ...] = (
    ("GET", "/", overview.show),
    ("GET", "/try", trial.show),
    ("GET", "/try/call", trial.call),
    ("GET", "/calls", calls.search),
    ("GET", "/calls/{call}", calls.show),
    ("POST", "/calls/{call}/{turn}", calls.label),
    ("GET", "/audio/calls/{call}/{turn:\\d{1,6}}", audio.of_turn),
    ("GET", "/audio/messages/{message}", audio.of_message),
    ("GET", "/audio/samples/{sample}", audio.of_sample),
    ("GET", "/messages", messages.show),
    ("POST", "/messages/{message}/done", messages.done),
    ("POST", "/messages/{message}/undo", messages.undo),
    ("GET", "/review", review.show_next),
    ("POST", "/review/skipped", review.bring_back),
    ("GET", "/review/labels", labels.show),
    ("GET", "/review/items/{item}", review.show),
    ("POST", "/review/items/{item}", review.judge),
    ("GET", "/campaigns", campaigns.show),
    ("GET", "/campaigns/{campaign}", campaigns.show),
    ("GET", "/models", models.show),
    ("GET", "/models/job", models.progress),
    ("POST", "/models/job", models.control_job),
    ("POST", "/models/current", models.switch),
    ("GET", "/models/{version}", models.compare),
    ("GET", "/login", account.show),
    ("POST", "/login", account.log_in),
    ("POST", "/logout", account.log_out),
    ("POST", "/name", account.rename),
    ("GET", "/{anything:.*}", _no_such_page),
)


@asynccontextmanager
async def running_console(bot: Bot, listener: socket.socket, users: Mapping[str, str]) -> AsyncIterator[None]:
    with open_store(bot.folder, _LOCK_WAIT_S) as store:
        console = Console(Workspace(bot), store, Logins(store, users), BackgroundJobs(bot.folder), TrialLine(bot))
        console.workspace.snapshot()
        for name in TEMPLATES.list_templates():
            TEMPLATES.get_template(name)
        app = web.Application(client_max_size=_LARGEST_REQUEST_BYTES, middlewares=[guard(console.logins)])
        app.on_response_prepare.append(add_headers)
        app.router.add_static("/static", Path(__file__).parent / "static")
        for method, path, page in ROUTES:
            app.router.add_route(method, path, answering(console, page))
        upkeep = asyncio.create_task(run_maintenance(console.workspace, store))
        try:
            async with site(app, listener):
                yield
                await asyncio.gather(*(each.close() for each in list(console.sockets)))
        finally:
            upkeep.cancel()
            await asyncio.gather(upkeep, console.jobs.stop(), console.line.close(), return_exceptions=True)
