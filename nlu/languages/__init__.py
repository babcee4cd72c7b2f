"""The built-in languages. Each is a folder of data beside this file, and en/ explains the keys.

A folder is named by a language's code and serves all its varieties. A file is read when it is first needed. What is
needed of every language at once is in TOML, which parses many times faster than YAML.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from nlu.data.labels import primary

FOLDER = Path(__file__).parent
SETTINGS, REDACTION, OFF_TOPIC = "language.toml", "redaction.toml", "off_topic.txt"
DIALOGUE_ACTS, REQUESTS = "dialogue_acts.toml", "requests.toml"
# The bot reads these with its own schemas, since a user's files have the same keys.
PHRASEBOOK, CAMPAIGN = "phrasebook.yaml", "campaign.yaml"

RedactionKey = Literal[
    "digits", "secrets", "introductions", "chinese_introductions", "titles", "greetings", "common", "not_names",
    "particles", "name_locales", "word_locales", "country_locales", "lives_at", "flats", "before_postcode",
    "before_town", "addresses", "names", "at", "dot", "domains", "sample_cues", "sample_patterns",
]  # fmt: skip


@dataclass(frozen=True)
class LanguageSettings:
    piper_voice: str | None = None
    piper_voice_was_retrained: bool = False
    former_piper_voice: str | None = None
    espeak_voice: str | None = None
    twilio_voices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    right_to_left: bool = False
    unspaced: bool = False
    refusal: str | None = None
    negation: str | None = None
    conjunction: str | None = None
    addition: str | None = None
    opposites: Mapping[str, str] = field(default_factory=dict)
    subtitle_phrases: Sequence[str] = ()


@cache
def language_files(name: str) -> Mapping[str, Path]:
    """By code, in alphabetical order. A language that is not built in may still have settings."""
    return {path.parent.name: path for path in sorted(FOLDER.glob(f"*/{name}"))}


def language_file(tag: str, name: str) -> Path | None:
    return language_files(name).get(primary(tag))


def built_in_languages() -> list[str]:
    return list(language_files(PHRASEBOOK))


def language_settings(tag: str) -> LanguageSettings:
    return LanguageSettings(**_toml(language_file(tag, SETTINGS)))


def all_language_settings() -> list[LanguageSettings]:
    return [language_settings(code) for code in language_files(SETTINGS)]


@cache
def any_language(key: Literal["refusal", "negation"]) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, (getattr(each, key) for each in all_language_settings()))), re.IGNORECASE)


def subtitle_phrases() -> list[str]:
    return [phrase for settings in all_language_settings() for phrase in settings.subtitle_phrases]


@cache
def cues(key: RedactionKey, tag: str | None = None) -> Sequence[str]:
    """One list of redaction.toml: this language's, or with no tag, those of all the languages together."""
    paths = language_files(REDACTION).values() if tag is None else [language_file(tag, REDACTION)]
    return [cue for path in paths for cue in _toml(path).get(key, ())]


def off_topic_sentences(tag: str) -> list[str]:
    path = language_file(tag, OFF_TOPIC)
    lines = path.read_text(encoding="utf-8").splitlines() if path else []
    return [line for line in lines if line and not line.startswith("#")]


def language_table(tag: str, name: str) -> Mapping[str, Any]:
    """One of a language's TOML files. Empty if it has none."""
    return _toml(language_file(tag, name))


@cache
def _toml(path: Path | None) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8")) if path else {}
