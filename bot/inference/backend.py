"""Inference, as a call sees it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from asr.recogniser import StreamingRecogniser
from bot.inference.jobs import TurnResult
from bot.inference.plan import RecogniserTable
from bot.inference.scheduler import Scheduler


@dataclass(frozen=True)
class Inference:
    """What all calls share."""

    scheduler: Scheduler
    model_version: str | None
    recognisers: RecogniserTable = field(default_factory=RecogniserTable)
    # By language.
    streaming: Mapping[str, StreamingRecogniser] = field(default_factory=dict)
    # As in bot.yaml.
    vocabulary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # For work that no caller is kept waiting by, and which gives way to theirs.
    is_background: bool = False
    # Asks an endpoint, whose answer replaces the worker's. It is not given what may hold a secret.
    reconsider: Callable[[TurnResult], Awaitable[TurnResult]] | None = None
