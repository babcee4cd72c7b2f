"""Speech that is recorded, not recognised: where it starts, and when it is over."""

from dataclasses import dataclass

from bot.call.messages import Span
from bot.call.utterance import LEAD_MS

# Less than this is a cough or a breath, after which the speaker may still be thinking.
_LEAST_VOICED_MS = 300
# What is said over the prompt counts only if it runs on to the prompt's end.
_EARLY_PAUSE_MS = 400
_TAIL_MS = 400


@dataclass
class Take:
    start_ms: int
    end_ms: int
    voiced_ms: int = 0

    def speak(self, start_ms: int, end_ms: int) -> None:
        self.voiced_ms += end_ms - max(start_ms, self.end_ms)
        self.end_ms = end_ms

    def is_false_start(self, position_ms: int, prompt_playing: bool, pause_ms: int) -> bool:
        silent_ms = position_ms - self.end_ms
        return silent_ms >= _EARLY_PAUSE_MS if prompt_playing else silent_ms >= pause_ms and not self.span(position_ms)

    def span(self, position_ms: int) -> Span | None:
        if self.voiced_ms < _LEAST_VOICED_MS:
            return None
        return Span(max(0, self.start_ms - LEAD_MS), min(position_ms, self.end_ms + _TAIL_MS))
