"""bot train"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands.cards import doubts, model_fields, rate
from bot.commands.options import AsJson, BotFolder, PreferAudio, Seed
from bot.commands.output import print_json, stdout
from bot.commands.tables import print_scores
from bot.terminal import printable, warn

if TYPE_CHECKING:
    from bot.models import SavedModel


def train(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="CSV, xlsx, JSON Lines, Parquet or Rasa files, or folders of them."),
    ] = None,
    audio: PreferAudio = False,
    seed: Seed = 0,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    """Train on the bot's own examples plus any files, and make that model current."""
    from bot.config.folder import open_bot
    from bot.training import train_bot

    model = train_bot(open_bot(folder), files or [], audio, seed)
    if as_json:
        print_json(model_fields(model))
    else:
        _show(model)
    for doubt in doubts(model):
        warn(doubt)


def _show(model: "SavedModel") -> None:
    card, thresholds = model.card, model.thresholds
    stdout.print(f"Model {model.version} is now current: {len(card.intents)} intents, from {card.examples:,} examples.")
    if held_out := card.held_out:
        kind = "model-written examples" if held_out.model_written else "requests"
        stdout.print(f"\nOn {kind} held out from training:")
        print_scores("Language", {**held_out.by_language, "All": held_out.overall})
    stdout.print(f"The bot acts from {thresholds.act:.1%} confidence, and asks from {thresholds.confirm:.1%}.")
    for intent, threshold in thresholds.stricter.items():
        stdout.print(f"It acts on {printable(intent)} from {threshold:.1%}.")
    if card.promises[0].kept and thresholds.act == card.thresholds.act:
        stdout.print(f"On requests like these, at most {rate(card.promises[0].rate)} of its actions should be wrong.")
