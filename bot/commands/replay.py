"""bot replay"""

import asyncio
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands.options import AsJson, BotFolder, Channel, Language
from bot.commands.output import heard_fields, print_hypotheses, print_json, stdout, verdict
from bot.errors import EXPLAINED
from bot.terminal import complain, printable, progress

if TYPE_CHECKING:
    from bot.inference.jobs import Heard


def replay(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Audio files, folders, or CSV manifests with a path column.")
    ],
    language: Language = None,
    channel: Channel = None,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    """Run recordings through the call path, each as one request."""
    from dataclasses import replace

    from bot.call.replay import replay_recordings
    from bot.commands.recordings import recordings_at
    from bot.config.folder import open_bot
    from bot.inference.startup import running_inference
    from bot.logs import configure_logs
    from bot.training import trained_model

    configure_logs(logging.WARNING)
    bot = open_bot(folder)
    recordings, failures = [], 0
    for path in paths:
        try:
            recordings += [replace(found, language=language or found.language) for found in recordings_at(path)]
        except EXPLAINED as error:
            failures += 1
            _show_error(str(path), error, as_json)
    if not recordings:
        raise typer.Exit(1)
    model = trained_model(bot)

    async def run() -> None:
        nonlocal failures
        async with running_inference(bot, model, live=False) as running:
            results = replay_recordings(running.inference, recordings, bot.call_language(), channel)
            with progress() as bar:
                task = bar.add_task("Replaying", total=len(recordings))
                async for recording, outcome in results:
                    if stdout.is_terminal:
                        bar.stop()  # Or the result would be drawn over it.
                    if isinstance(outcome, Exception):
                        failures += 1
                        _show_error(recording.name, outcome, as_json)
                    else:
                        _show(recording.name, recording.language or bot.config.languages[0], outcome, as_json)
                    bar.advance(task)
                    bar.start()

    asyncio.run(run())
    raise typer.Exit(1 if failures else 0)


def _show(path: str, assumed_language: str, heard: "Heard | None", as_json: bool) -> None:
    language = heard.latest.language.current if heard else assumed_language
    if as_json:
        print_json({"path": path, "language": language, **heard_fields(heard)})
    else:
        stdout.print(f"{printable(path)} ({language})", verdict(heard.prediction if heard else None))
        print_hypotheses(heard.hypotheses if heard else (), indent=2)


def _show_error(path: str, error: Exception, as_json: bool) -> None:
    if as_json:
        print_json({"path": path, "error": str(error)})
    else:
        complain(str(error) if Path(path).name in str(error) else f"{path}: {error}")
