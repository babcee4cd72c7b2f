"""Everything that a worker loads, as local paths."""

from dataclasses import dataclass
from pathlib import Path

from bot.inference.device import Device
from nlu.decision import Thresholds


@dataclass(frozen=True)
class ClassifierPlan:
    version: str
    model: Path
    encoder: Path
    thresholds: Thresholds


@dataclass(frozen=True)
class Plan:
    device: Device
    whisper: Path
    # None when recordings are only being transcribed.
    classifier: ClassifierPlan | None
    turn_model: Path | None = None
    # Whisper must know these, or the worker does not start.
    languages: tuple[str, ...] = ()
