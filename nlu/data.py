"""Labelled examples, and manifests of recordings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nlu.errors import DataError
from nlu.labels import OUT_OF_SCOPE, language_tag, name_key
from nlu.table import Row, read_table


@dataclass(frozen=True)
class Recording:
    path: Path
    # As the user wrote it, for output.
    name: str
    language: str | None = None


@dataclass(frozen=True)
class Example:
    text: str
    intent: str
    language: str | None = None
    parent: str | None = None
    recording: Recording | None = None
    place: str = ""


def read_examples(path: Path) -> list[Example]:
    examples = []
    for row in read_table(path, [("text", "path"), ("intent",)]):
        text = " ".join(row.cells.get("text", "").split())
        intent, recording = row.cells.get("intent"), _recording(path, row)
        if not intent:
            raise DataError(f"{row.place} has no intent. Label the row, or remove it.")
        if not text and not recording:
            raise DataError(f"{row.place} has neither text nor a path. Fill one in, or remove the row.")
        examples.append(Example(text, intent, _language(row), row.cells.get("parent") or None, recording, row.place))
    return examples


def read_manifest(path: Path) -> list[Recording]:
    """The rows that have a recording. Labelled data may mix them with rows of text alone."""
    return [recording for row in read_table(path, [("path",)]) if (recording := _recording(path, row))]


def with_known_intents(examples: Iterable[Example], intents: Collection[str]) -> list[Example]:
    """Spell each label as `intents` does. With no `intents`, any label is allowed, and its first spelling is kept."""
    spellings = {name_key(intent): intent for intent in (*intents, OUT_OF_SCOPE)}
    respelt = []
    for example in examples:
        key = name_key(example.intent)
        if intents and key not in spellings:
            raise DataError(
                f"{example.place} has the intent {example.intent!r}, which the bot does not have. "
                "Correct or remove the row, or add the intent to bot.yaml."
            )
        respelt.append(replace(example, intent=spellings.setdefault(key, example.intent)))
    return respelt


def _recording(table: Path, row: Row) -> Recording | None:
    name = row.cells.get("path")
    return Recording(table.parent / name.replace("\\", "/"), name, _language(row)) if name else None


def _language(row: Row) -> str | None:
    try:
        return language_tag(text) if (text := row.cells.get("language")) else None
    except ValueError as error:
        raise DataError(f"{row.place}: {error}.") from error
