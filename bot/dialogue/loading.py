"""Loading the dialogues that a user has written in Python."""

import inspect
import sys
import traceback
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from bot.config.folder import Bot
from bot.config.schema import Config
from bot.errors import ConfigError

CustomDialogue = Callable[[Any], Awaitable[object]]


def dialogue_names(config: Config) -> list[str]:
    return [each.dialogue for each in config.destinations if each.dialogue]


def load_dialogues(bot: Bot) -> dict[str, CustomDialogue]:
    load = cache(_module)
    dialogues: dict[str, Any] = {}
    for name in dialogue_names(bot.config):
        file, _, function = name.rpartition(":")
        if not file.endswith(".py"):
            raise ConfigError(f"{bot.config_path}: Write `dialogue: {name}` as file.py:function.")
        dialogues[name] = getattr(load(bot.folder / file), function, None)
        if not inspect.iscoroutinefunction(dialogues[name]):
            raise ConfigError(f"{bot.folder / file} has no `async def {function}(line)`, which bot.yaml names.")
    return dialogues


def _module(path: Path) -> ModuleType:
    """Run afresh, and not imported, so that a reload takes up changes while calls keep the old functions."""
    module = ModuleType(f"intentline_dialogue_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise ConfigError(f"{place} cannot be loaded: {type(error).__name__}: {error}") from None
    return module
