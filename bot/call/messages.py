"""What goes into turn-taking, and what comes out.

There are two kinds of time. `start_ms` and `end_ms` are positions in the caller's audio, by which pauses are
measured, so that late or bunched frames change nothing. `now_ms` is the driver's clock, by which deadlines fall.
"""

from dataclasses import dataclass

from asr.recogniser import SegmentationPolicy
from bot.inference.jobs import JobPriority, TurnResult
from telephony.events import Clear, Key, Mark
from telephony.line import Answer, Expect


@dataclass(frozen=True)
class PromptStarted:
    """A prompt has been sent, followed by `mark`."""

    mark: str
    # None while more of it is being synthesised.
    duration_ms: int | None
    # None if the caller is not to be listened to.
    expect: Expect | None
    # Whether a sound stops the prompt at once, or only once it has turned out to be words.
    sound_interrupts: bool = True
    each_key: bool = False
    # In place of the usual wait for an answer to begin.
    no_input_ms: int | None = None


@dataclass(frozen=True)
class PromptSent:
    """The last of a prompt that was being synthesised has now been sent."""

    remaining_ms: int


@dataclass(frozen=True)
class AudioWindow:
    """The next window of the caller's audio."""

    voiced: bool
    level: float = 0


@dataclass(frozen=True)
class AudioEnded:
    """A recording has run out."""


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class Recognised:
    turn: int
    revision: int
    heard: TurnResult
    # How long a pause after these words ends the turn.
    wait_ms: int


@dataclass(frozen=True)
class RecognitionFailed:
    turn: int
    revision: int
    error: Exception


@dataclass(frozen=True)
class Span:
    start_ms: int
    end_ms: int


@dataclass(frozen=True)
class SpeechTiming:
    """How a turn has been spoken so far."""

    start_ms: int = 0
    voiced_ms: int = 0
    pauses_ms: tuple[int, ...] = ()


@dataclass(frozen=True)
class Recognise:
    """Only one is outstanding at a time."""

    turn: int
    revision: int
    span: Span
    earlier: TurnResult | None
    priority: JobPriority
    # Whether the turn could end with this segment, which then needs a prediction.
    may_be_last: bool
    timing: SpeechTiming
    segmentation: SegmentationPolicy


@dataclass(frozen=True)
class Reorder:
    """The outstanding recognition has become more urgent, or less."""

    priority: JobPriority


@dataclass(frozen=True)
class Cancel:
    """The outstanding recognition is no longer wanted."""


@dataclass(frozen=True)
class PartialResult:
    """What the caller has said so far in a turn that may not be over."""

    turn: int
    heard: TurnResult


@dataclass(frozen=True)
class TurnFinished:
    turn: int
    answer: Answer[TurnResult]
    # How long the caller had been silent.
    pause_ms: int = 0
    # A sound cut the prompt short, and turned out not to be words.
    stopped_by_noise: bool = False
    # Where the take or the speech lies in the caller's audio.
    recorded: Span | None = None
    expect: Expect | None = None
    # Its key came soon before or after another, so it may be part of a number.
    in_streak: bool = False
    # The answer's words, key and audio have been taken out, because they were secret.
    masked: bool = False


@dataclass(frozen=True)
class TurnFailed:
    error: Exception


Input = PromptStarted | PromptSent | AudioWindow | Key | Mark | AudioEnded | Tick | Recognised | RecognitionFailed
Output = Recognise | Reorder | Cancel | Clear | PartialResult | TurnFinished | TurnFailed
