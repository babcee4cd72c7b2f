"""What a call asks of inference, and what it gets back. Both are plain values that can cross to another machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from asr.hypotheses import NBest
from asr.recogniser import Recognition, Segment
from nlu.data.examples import Request
from nlu.prediction.decision import Prediction
from telephony.audio import Audio


class JobPriority(IntEnum):
    """Lower goes first."""

    FINISHED = 0  # The caller may be waiting for this.
    SEGMENT = 1  # Needed, but the caller is still speaking.
    SPECULATIVE = 2  # The caller has only just paused, and may go on.


@dataclass(frozen=True)
class Job:
    # The turn's latest segment, or its recognition if the call has made that itself.
    speech: Segment | Recognition
    # What the turn's earlier segments said.
    earlier: NBest
    # None if no prediction is wanted.
    model_version: str | None
    # The turn's last seconds, if it matters whether they sound finished.
    ending: Audio | None = None
    # Unix time after which nobody wants the result.
    deadline: float | None = None
    # `earlier` as it was translated.
    earlier_english: NBest = ()


@dataclass(frozen=True)
class Timings:
    queue_ms: int = 0
    recognise_ms: int = 0
    classify_ms: int = 0
    turn_model_ms: int = 0


@dataclass(frozen=True)
class TurnResult:
    """A turn so far."""

    hypotheses: NBest
    # Its latest segment alone.
    latest: Recognition
    prediction: Prediction | None = None
    sounds_finished: float | None = None
    timings: Timings = Timings()
    under_pressure: bool = False
    # What the classifier read, if the model translates first.
    english: NBest = ()

    @property
    def text(self) -> str:
        return self.hypotheses[0].text if self.hypotheses else ""


def request_of(hypotheses: NBest) -> Request:
    """An n-best list as `nlu` takes it."""
    return [(each.text, each.weight) for each in hypotheses]


class Executor(Protocol):
    """Whatever runs batches of jobs: the local worker, or a cluster."""

    async def run(self, jobs: Sequence[Job], beam: int) -> Sequence[TurnResult | Exception]: ...
