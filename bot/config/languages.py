"""Finding what is configured for a language, given that varieties share most things."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from bot.config.fields import EVERY_LANGUAGE
from bot.config.reading import read_translation
from bot.config.schema import Translation
from nlu.data.labels import primary
from nlu.languages import PHRASEBOOK, language_file

T = TypeVar("T")


def for_language(by_language: Mapping[str, T], tag: str) -> T | None:
    """The entry for this variety, else for its language, else for another variety of it."""
    related = (other for other in by_language if primary(other) == primary(tag))
    return next((by_language[key] for key in (tag, primary(tag), *related) if key in by_language), None)


def setting_for(by_language: Mapping[str, T], tag: str) -> T | None:
    """Unlike a text, a number or a quota is not shared between varieties."""
    return next((by_language[key] for key in (tag, primary(tag), EVERY_LANGUAGE) if key in by_language), None)


def nearest_setting(by_language: Mapping[str, T], tag: str) -> T | None:
    """For where another variety's setting is better than none."""
    return setting_for(by_language, tag) or for_language(by_language, tag)


def translation_file(folder: Path, tag: str) -> Path | None:
    return for_language({path.stem: path for path in sorted(folder.glob("*.yaml"))}, tag)


def translation_in(folder: Path, tag: str) -> Translation:
    path = translation_file(folder, tag)
    return read_translation(path) if path else Translation()


def phrasebook(tag: str) -> Translation:
    """The built-in prompts and word lists. Empty for a language that is not built in."""
    path = language_file(tag, PHRASEBOOK)
    return read_translation(path, primary(tag)) if path else Translation()
