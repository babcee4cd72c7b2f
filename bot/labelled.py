"""Reading the labelled files that a command was given."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from bot.terminal import warn
from nlu.consistency import conflicts
from nlu.data import Example, read_examples
from nlu.errors import DataError
from nlu.formats import data_files

_MOST_WARNINGS = 5


def read_labelled(named: Sequence[Path], own: Sequence[Path] = ()) -> list[Example]:
    """Each file once, even if it is named twice or lies in a named folder. Only the bot's `own` may be empty."""
    files = {file.resolve(): file for file in own}
    may_be_empty = set(files)
    for path in named:
        if not (found := data_files(path) if path.is_dir() else [path]):
            raise DataError(f"{path} holds no files of labelled data.")
        files |= {file.resolve(): file for file in found}
    examples = []
    for key, file in files.items():
        if not (rows := read_examples(file)) and key not in may_be_empty:
            raise DataError(f"{file} has no examples.")
        examples += rows
    return examples


def warn_of_conflicts(examples: Iterable[Example]) -> None:
    _warn_of(
        f"{second.place} labels {second.text[:60]!r} as {second.intent}, and {first.place} as {first.intent}."
        for first, second in conflicts(examples)
    )


def without_silence(examples: Sequence[Example]) -> list[Example]:
    _warn_of(
        f"{example.place} was left out: its recording has no speech." for example in examples if not example.request
    )
    return [example for example in examples if example.request]


def _warn_of(problems: Iterable[str]) -> None:
    remaining = iter(problems)
    for problem in islice(remaining, _MOST_WARNINGS):
        warn(problem)
    if more := sum(1 for _ in remaining):
        warn(f"The same goes for {more:,} more rows.")
