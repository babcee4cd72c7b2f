"""bot serve"""

import asyncio
import os
import signal
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands.options import AsJson, BotFolder, PublicUrl
from bot.commands.output import heard_fields, print_json, stdout
from bot.terminal import warn

if TYPE_CHECKING:
    from bot.call.line import CallEvent
    from bot.call.record import CallRecord


def serve(
    host: Annotated[str, typer.Option(help="Anything but loopback needs TWILIO_AUTH_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    public_url: PublicUrl = None,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    """Answer calls from Twilio, and run campaigns. With --json, print what is heard on each call as it happens."""
    from bot.config.folder import open_bot
    from bot.logs import configure_logs
    from bot.pages.prolific import PROLIFIC_QUERY
    from bot.server.app import serving
    from bot.server.listening import base_url, open_socket, url_of
    from bot.server.preparation import prepare

    configure_logs()
    auth_token = os.environ.get("TWILIO_AUTH_TOKEN", "").strip() or None
    bot = open_bot(folder)
    with open_socket(host, port, loopback_only=not auth_token) as listener:
        url = url_of(listener)
        public = base_url(public_url) if public_url else url
        if public_url and not auth_token:
            warn("TWILIO_AUTH_TOKEN is not set, so anyone who can reach the public URL can pose as Twilio.")
        if not public_url and host in ("0.0.0.0", "::"):
            warn(f"Twilio cannot open a stream to {url}. Give the address that it should use with --public-url.")
        prepared = prepare(bot)

        async def run() -> None:
            observe = _print_event if as_json else lambda record, event: None
            async with serving(prepared, listener, public, auth_token, observe):
                stop = asyncio.Event()
                for number in (signal.SIGINT, signal.SIGTERM):
                    asyncio.get_running_loop().add_signal_handler(number, stop.set)
                pages = {name: f"{public}/collect/{name}" for name in prepared.campaigns}
                if as_json:
                    print_json({"event": "ready", "url": url, "webhook": f"{public}/twilio/voice", "campaigns": pages})
                else:
                    stdout.print(f"Ready on {url}. Twilio's voice webhook is {public}/twilio/voice")
                    for name, page in pages.items():
                        study_url = f"Its Prolific study URL is {page}?{PROLIFIC_QUERY}"
                        stdout.print(f"Running {name}.", study_url if prepared.campaigns[name].from_prolific else "")
                await stop.wait()

        asyncio.run(run())


def _print_event(record: "CallRecord", event: "CallEvent | None") -> None:
    from bot.call.messages import Finished, Partial

    call = {"carrier_call_id": record.carrier_call_id}
    match event:
        case Partial(turn, heard):
            print_json({"event": "partial", **call, "turn": turn, "hypotheses": heard_fields(heard)["hypotheses"]})
        case Finished(turn, answer):
            details = {"key": answer.key, "continues": answer.continues, **heard_fields(answer.speech)}
            print_json({"event": "turn", **call, "turn": turn, **details})
        case None:
            details = {"intent": record.intent, "outcome": record.outcome, "language": record.language}
            print_json({"event": "call", **call, **details})
