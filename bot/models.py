"""A bot's trained models: numbered folders under models/, and a file that names the current one."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from bot.config.folder import Bot
from nlu.card import ModelCard
from nlu.decision import Thresholds


@dataclass(frozen=True)
class CurrentModel:
    version: str
    folder: Path
    card: ModelCard
    thresholds: Thresholds


def current_model(bot: Bot) -> CurrentModel | None:
    pointer = bot.models_folder / "current"
    if not pointer.exists():
        return None
    version = pointer.read_text(encoding="utf-8").strip()
    folder, thresholds = bot.models_folder / version, bot.config.thresholds
    return CurrentModel(version, folder, ModelCard.load(folder), Thresholds(thresholds.act, thresholds.confirm))


def training_lock(bot: Bot) -> FileLock:
    bot.models_folder.mkdir(exist_ok=True)
    return FileLock(bot.models_folder / ".lock", is_singleton=True)


def add_model(bot: Bot, write: Callable[[Path], object]) -> CurrentModel:
    """Have `write` fill a new version's folder. Until it has, the current model is untouched."""
    with training_lock(bot):
        numbers = [int(path.name) for path in bot.models_folder.iterdir() if path.name.isdecimal()]
        version = f"{max(numbers, default=0) + 1:04}"
        scratch = bot.models_folder / ".partial"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        write(scratch)
        scratch.rename(bot.models_folder / version)
        scratch.write_text(version + "\n", encoding="utf-8")
        scratch.replace(bot.models_folder / "current")
        model = current_model(bot)
    assert model
    return model
