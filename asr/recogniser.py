"""What every recogniser takes and gives."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

from asr.hypotheses import NBest
from asr.language import LanguageChoice
from telephony.audio import Audio

MODEL_RATE = 16000
# A longer segment says more than an answer, and must be heard whole.
_LONGEST_ANSWER_MS = 2500


@dataclass(frozen=True)
class Expected:
    """What the caller is likely to say. They may always say something else."""

    # Whole answers, such as "yes", with the commonest first. In dictation, the words that each stand for one symbol.
    answers: tuple[str, ...] = ()
    # Digits or a code, in which saying the same thing again is no loop.
    dictation: bool = False
    # The fewest and the most symbols in it.
    length: tuple[int, int] | None = None
    # Rare words and phrases, which may come anywhere.
    vocabulary: tuple[str, ...] = ()


@dataclass(frozen=True)
class Segment:
    """A stretch of speech, with a little silence at each end."""

    audio: Audio
    language: LanguageChoice
    expected: Expected = Expected()
    # The codes of languages that another recogniser has. If it turns out to be in one, only that need be reported.
    elsewhere: frozenset[str] = frozenset()

    @property
    def may_change_language(self) -> bool:
        """What is short enough to be an expected answer is taken to be in the language of the question."""
        return self.language.is_open(self.audio.duration_ms) and not self.answers_in(self.language)

    def answers_in(self, language: LanguageChoice) -> tuple[str, ...]:
        """The answers that are worth scoring against it, now that its language has been chosen."""
        is_short = self.audio.duration_ms <= _LONGEST_ANSWER_MS and not self.expected.dictation
        return self.expected.answers if is_short and language.current == self.language.current else ()


@dataclass(frozen=True)
class Recognition:
    hypotheses: NBest
    language: LanguageChoice
    # Only from a recogniser that translates, and for speech that was not in English.
    english: NBest = ()
    # The speech may be in a language that the recogniser cannot even name.
    may_be_foreign: bool = False
    # From a recogniser that can tell, the probability that a sentence ends here: as heard, and by its words alone.
    sentence_end: tuple[float, float] | None = None


class Recogniser(Protocol):
    """Safe to call from several threads at once, which share one copy of the weights."""

    def knows(self, language: str) -> bool: ...

    def recognise(self, segments: Sequence[Segment], beam: int) -> list[Recognition]:
        """Give each segment the result that it would get alone."""


class Stream(Protocol):
    """One call's decoder, for one segment after another. Only one thread may use it at a time."""

    def feed(self, audio: Audio) -> None: ...

    def finish(self) -> NBest: ...


class StreamingRecogniser(Protocol):
    """One that decodes while the caller speaks. It holds state for each call, so it runs beside the calls."""

    def stream(self) -> Stream: ...


@dataclass(frozen=True)
class SegmentationPolicy:
    # A pause closes a segment once it is this long.
    shortest_ms: int
    # Speech with no pause is cut at a quiet moment before it gets this long.
    longest_ms: int
    # Recognition starts after a pause of this length.
    pause_ms: int = 192
    # Whether the pauses within a segment are cut to half a second.
    shortens_pauses: bool = False
    dictation: bool = False


# A number is recognised whole, so that its length and checks can choose among whole readings.
WHOLE_DICTATION = SegmentationPolicy(10**9, 28_000, pause_ms=1600, shortens_pauses=True, dictation=True)


@dataclass(frozen=True)
class Traits:
    """What turn-taking and the scheduler know of a kind of recogniser. It needs no model to be loaded."""

    segmentation: SegmentationPolicy
    dictation: SegmentationPolicy
    # Of a segment, and whether it will run on a GPU. Segments are batched only if this is equal.
    batch_key: Callable[[Segment, bool], Hashable]
    # Whether its results have a `sentence_end`, which makes the turn model needless.
    tells_sentence_ends: bool = False
    # The default limit on calls, on a CPU.
    calls_a_core: int = 16
