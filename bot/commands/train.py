"""bot train"""

from pathlib import Path
from typing import Annotated

import typer

from bot.commands.options import AsJson, BotFolder
from bot.commands.output import print_json, stdout


def train(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="CSV with the columns text or path, intent, and perhaps language."),
    ] = None,
    audio: Annotated[bool, typer.Option("--audio", help="Where a row has both, use its recording.")] = False,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    """Train on the bot's own examples plus any files, and make that model current."""
    from bot.config.folder import open_bot
    from bot.training import train_bot

    model = train_bot(open_bot(folder), files or [], prefer_audio=audio)
    card = model.card
    if as_json:
        summary = {"examples": card.examples, "intents": card.intents, "languages": card.languages}
        print_json({"version": model.version, "path": str(model.folder), **summary})
    else:
        stdout.print(
            f"Model {model.version} is now current: {len(card.intents)} intents, from {card.examples:,} examples"
            + (f" in {', '.join(card.languages)}." if card.languages else ".")
        )
