"""Everything that a worker loads, as local paths."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from asr.kinds import RecogniserKind
from asr.language import language_code
from asr.recogniser import Segment, Traits
from bot.inference.device import Device
from nlu.prediction.decision import Thresholds


@dataclass(frozen=True)
class RecogniserPlan:
    name: str
    kind: RecogniserKind
    folder: Path
    # Of the languages that it is to hear.
    codes: tuple[str, ...]
    # A small model that keeps music and noise from one that would hear words in them.
    screen: Path | None = None


@dataclass(frozen=True)
class RecogniserTable:
    """The name and kind of each language's recogniser, wherever that runs."""

    by_code: Mapping[str, tuple[str, RecogniserKind]] = field(default_factory=dict)
    # For any other language. A cluster of the first release has one Whisper for them all.
    otherwise: tuple[str, RecogniserKind] = ("", RecogniserKind.WHISPER)

    def including(self, plans: Iterable[RecogniserPlan]) -> Self:
        added = {language_code(code): (plan.name, plan.kind) for plan in plans for code in plan.codes}
        return type(self)({**self.by_code, **added}, self.otherwise)

    def name(self, language: str) -> str:
        return self.by_code.get(language_code(language), self.otherwise)[0]

    def traits(self, language: str) -> Traits:
        return self.by_code.get(language_code(language), self.otherwise)[1].traits

    def batch_key(self, segment: Segment, on_gpu: bool = False) -> Hashable:
        return self.name(language := segment.language.current), self.traits(language).batch_key(segment, on_gpu)


@dataclass(frozen=True)
class ClassifierPlan:
    version: str
    model: Path
    # The frozen sentence encoder, if either classifier uses it.
    encoder: Path | None
    thresholds: Thresholds
    # The built-in classifier of dialogue acts.
    acts: Path | None = None


@dataclass(frozen=True)
class WorkerPlan:
    device: Device
    recognisers: tuple[RecogniserPlan, ...]
    # None when recordings are only being transcribed.
    classifier: ClassifierPlan | None
    turn_model: Path | None = None
    # The recognisers must know these, or the worker does not start.
    languages: tuple[str, ...] = ()
    # A recogniser that can also puts speech into English.
    translates: bool = False
    # For the text of a recogniser that cannot.
    translator: Path | None = None
