"""One turn's speech, cut into segments that are recognised in order while the caller goes on.

Where segments begin and end depends on the audio alone, so a recording gets the same ones in replay as on a call.
Speech since the last cut is a draft: it may be recognised in a pause, and that result is dropped if more follows.
"""

from collections import deque
from dataclasses import replace

from asr.recogniser import SegmentationPolicy
from asr.vad.detector import WINDOW_MS
from bot.call.messages import Cancel, Output, Recognise, Recognised, Reorder, Span, SpeechTiming
from bot.inference.jobs import JobPriority, TurnResult

# Voice activity fires late on a soft first sound, and a segment needs silence after its last.
LEAD_MS = 10 * WINDOW_MS
PAUSE_MS = 6 * WINDOW_MS
# Silence that is not worth carrying into the next segment.
_GAP_MS = 2000
_CUT_WITHIN_MS = 4000


class Utterance:
    def __init__(
        self, turn: int, start_ms: int, segmentation: SegmentationPolicy, earlier: TurnResult | None = None
    ) -> None:
        self.turn, self.start_ms, self.earlier = turn, start_ms, earlier
        self.speech_end_ms = start_ms
        self.voiced_ms = 0
        # Where the segment that is still growing began.
        self.open_from_ms: int | None = None
        self._segmentation = segmentation
        self._spans: list[Span] = []
        self._last_is_draft = False
        self._results: list[Recognised] = []
        self._asked: Recognise | None = None
        self._revision = 0
        self._pauses_ms: tuple[int, ...] = ()
        self._levels: deque[tuple[float, int]] = deque(maxlen=_CUT_WITHIN_MS // WINDOW_MS)

    @property
    def result(self) -> Recognised | None:
        """The result for all the speech so far, once the caller has paused and recognition has caught up."""
        return self._results[-1] if self._paused and len(self._results) == len(self._spans) else None

    @property
    def only_noise(self) -> bool:
        """Whether some of it has been recognised, and none of that was words."""
        return bool(self._results) and not any(result.heard.latest.hypotheses for result in self._results)

    @property
    def is_being_recognised(self) -> bool:
        return self._asked is not None

    @property
    def pause_ms(self) -> int:
        """The pause that starts recognition."""
        return self._segmentation.pause_ms

    @property
    def _paused(self) -> bool:
        return bool(self._spans) and (self.open_from_ms is None or self._last_is_draft)

    def speak(self, start_ms: int, end_ms: int, level: float) -> list[Output]:
        outputs = self._drop_draft()
        if self.open_from_ms is None:
            self.open_from_ms = max(start_ms - LEAD_MS, self._spans[-1].end_ms if self._spans else self.start_ms)
        if self.voiced_ms and start_ms - self.speech_end_ms >= PAUSE_MS:
            self._pauses_ms += (start_ms - self.speech_end_ms,)
        self.voiced_ms += end_ms - start_ms
        self.speech_end_ms = end_ms
        self._levels.append((level, end_ms))
        if end_ms - self.open_from_ms >= self._segmentation.longest_ms:
            _, cut_ms = min(moment for moment in self._levels if moment[1] > self.open_from_ms)
            self._spans.append(Span(self.open_from_ms, cut_ms))
            self.open_from_ms = cut_ms
        return outputs

    def rest(self, position_ms: int, for_good: bool = False) -> None:
        """Nothing has been said up to here."""
        pause_ms = position_ms - self.speech_end_ms
        if self.open_from_ms is None or (pause_ms < self._segmentation.pause_ms and not for_good):
            return
        if not self._last_is_draft:
            self._spans.append(Span(self.open_from_ms, min(position_ms, self.speech_end_ms + PAUSE_MS)))
            self._last_is_draft = True
        if pause_ms >= _GAP_MS or self._spans[-1].end_ms - self.open_from_ms >= self._segmentation.shortest_ms:
            self.open_from_ms, self._last_is_draft = None, False

    def request(self, waited_for: bool) -> list[Output]:
        """Ask for the next recognition, or change the urgency of the outstanding one."""
        index = len(self._results)
        if index == len(self._spans):
            return []
        is_last = index == len(self._spans) - 1 and self._paused
        priority = JobPriority.FINISHED if waited_for else JobPriority.SPECULATIVE if is_last else JobPriority.SEGMENT
        if self._asked:
            if priority == self._asked.priority:
                return []
            self._asked = replace(self._asked, priority=priority)
            return [Reorder(priority)]
        self._revision += 1
        earlier = self._results[-1].heard if self._results else self.earlier
        timing = SpeechTiming(self.start_ms, self.voiced_ms, self._pauses_ms)
        self._asked = Recognise(
            self.turn, self._revision, self._spans[index], earlier, priority, is_last, timing, self._segmentation
        )
        return [self._asked]

    def awaits(self, turn: int, revision: int) -> bool:
        return self._asked is not None and (turn, revision) == (self._asked.turn, self._asked.revision)

    def take(self, result: Recognised) -> None:
        self._asked = None
        self._results.append(result)

    def abandon(self) -> list[Output]:
        asked, self._asked = self._asked, None
        return [Cancel()] if asked else []

    def _drop_draft(self) -> list[Output]:
        if not self._last_is_draft:
            return []
        self._last_is_draft = False
        draft = self._spans.pop()
        del self._results[len(self._spans) :]
        return self.abandon() if self._asked and self._asked.span == draft else []
