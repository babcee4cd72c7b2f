"""Example: bot replay call.wav recordings/ --language en-GB"""

import asyncio
import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.call.replay import languages_of, replay_recordings
from bot.cli.expecting import Question, question_named
from bot.cli.options import AsJson, BotFolder, Channel, Expecting, Language, Now
from bot.cli.output import answer, heard_fields, print_hypotheses, print_json, stdout, verdict
from bot.cli.recordings import recordings_at
from bot.config.folder import open_bot
from bot.errors import EXPLAINED
from bot.inference.jobs import TurnResult
from bot.inference.startup import running_inference
from bot.logs import configure_logs
from bot.models.saved import saved_model
from bot.terminal import complain, printable, progress
from bot.training.pipeline import trained_model

_CALL_ID = re.compile(r"c[0-9a-f]{15}|CA\w+")


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Audio files, folders, manifests, or stored calls' ids."),
    ] = None,
    calls: Annotated[bool, typer.Option("--calls", help="Replay the stored calls, newest first.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="With --calls, replay only this many.")] = None,
    changed: Annotated[bool, typer.Option("--changed", help="Of stored calls, show only what would change.")] = False,
    version: Annotated[
        str | None, typer.Option("--model", help="The model's version. Without it, the current model.")
    ] = None,
    language: Language = None,
    channel: Channel = None,
    expect: Expecting = None,
    now: Now = None,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    configure_logs(logging.WARNING)
    bot = open_bot(folder)
    if not (paths or calls):
        raise typer.BadParameter("Give recordings, the ids of stored calls, or --calls.")
    stored = [str(path) for path in paths or () if _CALL_ID.fullmatch(str(path)) and not path.exists()]
    question = question_named(bot, expect, now) if expect is not None else None
    if question and (stored or calls):
        raise typer.BadParameter("It is for recordings, not for stored calls.", param_hint="--expect")
    recordings, failures = [], 0
    if stored or calls:
        from bot.cli.commands.replay_calls import replay_calls

        failures = replay_calls(bot, version, [None] if calls else [*stored], limit, changed, as_json)
    for path in (path for path in paths or () if str(path) not in stored):
        try:
            recordings += [replace(found, language=language or found.language) for found in recordings_at(path)]
        except EXPLAINED as error:
            failures += 1
            _show_error(str(path), error, as_json)
    if not recordings:
        raise typer.Exit(1 if failures else 0)
    model = saved_model(bot, version) if version else trained_model(bot)

    async def run() -> None:
        nonlocal failures
        languages = languages_of(recordings, bot.config.languages)
        async with running_inference(bot, model, live=False, languages=languages) as running:
            results = replay_recordings(running.inference, recordings, bot.config.call_language(), channel, question)
            with progress() as bar:
                task = bar.add_task("Replaying", total=len(recordings))
                async for recording, outcome in results:
                    if stdout.is_terminal:
                        bar.stop()  # Or the result would be drawn over it.
                    if isinstance(outcome, Exception):
                        failures += 1
                        _show_error(recording.name, outcome, as_json)
                    else:
                        _show(recording.name, recording.language or bot.config.languages[0], outcome, question, as_json)
                    bar.advance(task)
                    bar.start()

    asyncio.run(run())
    raise typer.Exit(1 if failures else 0)


def _show(path: str, assumed: str, heard: TurnResult | None, question: Question | None, as_json: bool) -> None:
    language, hypotheses = (heard.latest.language.current, heard.hypotheses) if heard else (assumed, ())
    value = question(language).fields(hypotheses, heard.prediction if heard else None) if question else {}
    if as_json:
        print_json({"path": path, "language": language, **heard_fields(heard), **value})
    else:
        result = answer(value["value"]) if question else verdict(heard.prediction if heard else None)
        stdout.print(f"{printable(path)} ({language})", result)
        print_hypotheses(hypotheses, indent=2)


def _show_error(path: str, error: Exception, as_json: bool) -> None:
    if as_json:
        print_json({"path": path, "error": str(error)})
    else:
        complain(str(error) if Path(path).name in str(error) else f"{path}: {error}")
