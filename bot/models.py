"""A bot's trained models: numbered folders under models/, and a file that names the current one."""

import shutil
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from bot.config.folder import Bot
from bot.errors import BotError
from nlu.card import ModelCard
from nlu.decision import Thresholds
from nlu.model import IntentModel


@dataclass(frozen=True)
class SavedModel:
    version: str
    folder: Path
    card: ModelCard
    # The model's own, unless bot.yaml replaces them.
    thresholds: Thresholds


def versions(bot: Bot) -> list[str]:
    """Oldest first."""
    return sorted((path.name for path in bot.models_folder.glob("*") if path.name.isdecimal()), key=int)


def current_version(bot: Bot) -> str | None:
    pointer = bot.models_folder / "current"
    return pointer.read_text(encoding="utf-8").strip() if pointer.exists() else None


def current_model(bot: Bot) -> SavedModel | None:
    return saved_model(bot, version) if (version := current_version(bot)) else None


def saved_model(bot: Bot, version: str) -> SavedModel:
    known = {name.lstrip("0"): name for name in versions(bot)}
    if not (name := known.get(version.lstrip("0"))):
        raise BotError(
            f"{bot.models_folder} has no model {version}. `bot models` lists them, and `bot train` adds one."
        )
    card, stated = ModelCard.load(bot.models_folder / name), bot.config.thresholds
    thresholds = replace(card.thresholds, **stated.model_dump(exclude_none=True))
    if stated.act is not None:
        thresholds = replace(thresholds, parent=stated.act)
    return SavedModel(name, bot.models_folder / name, card, thresholds)


def training_lock(bot: Bot) -> FileLock:
    bot.models_folder.mkdir(exist_ok=True)
    return FileLock(bot.models_folder / ".lock", is_singleton=True)


def add_model(bot: Bot, write: Callable[[Path], object], switch: bool = True) -> SavedModel:
    """Have `write` fill a new version's folder. Until it has, the current model is untouched."""
    with training_lock(bot):
        version = f"{max(map(int, versions(bot)), default=0) + 1:04}"
        for abandoned in bot.models_folder.glob(".partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # A killed training's child may still be writing, so no two trainings share a folder.
        (scratch := bot.models_folder / f".partial-{uuid.uuid4().hex}").mkdir()
        write(scratch)
        scratch.rename(bot.models_folder / version)
        return use_model(bot, version) if switch or not current_version(bot) else saved_model(bot, version)


def use_model(bot: Bot, version: str) -> SavedModel:
    return _make_current(bot, version, [*_earlier(bot), *filter(None, [current_version(bot)])])


def roll_back(bot: Bot) -> SavedModel:
    """Undo the last training or switch. Each call goes one further back."""
    if not (earlier := way_back(bot)):
        raise BotError("There is no model before the current one. `bot models` lists them, and `use` switches to any.")
    return _make_current(bot, earlier[-1], earlier[:-1])


def way_back(bot: Bot) -> list[str]:
    """The models that have been current, up to the one that rolling back would reach."""
    others, earlier = set(versions(bot)) - {current_version(bot)}, _earlier(bot)
    while earlier and earlier[-1] not in others:
        earlier.pop()
    return earlier


def _earlier(bot: Bot) -> list[str]:
    """The models that have been current, the latest last."""
    path = bot.models_folder / "earlier"
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def _make_current(bot: Bot, version: str, earlier: list[str]) -> SavedModel:
    """A model that does not load is not made current."""
    model = saved_model(bot, version)
    IntentModel.load(model.folder)
    for name, lines in (("current", [model.version]), ("earlier", earlier)):
        scratch = bot.models_folder / f".{name}-{uuid.uuid4().hex}"
        scratch.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        scratch.replace(bot.models_folder / name)
    return model
