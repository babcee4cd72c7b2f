"""The caller's audio: judged window by window, and kept for as long as a turn may need it."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from asr.echo import EchoDetector
from asr.vad import WINDOW_MS, VoiceDetector, Window
from bot.call.messages import Sound, Span
from telephony.audio import LINE_RATE, Audio

# Less than the shortest pause that matters, so a pause is noticed before anything depends on it.
_WINDOWS_AT_LEISURE = 5
_MARGIN_WINDOWS = 8


class Ear:
    def __init__(self, keep_ms: int) -> None:
        self.echo = EchoDetector()
        self.position_ms = 0
        self._detector = VoiceDetector()
        self._tape: deque[Window] = deque(maxlen=keep_ms // WINDOW_MS)

    def hear(self, audio: Audio, promptly: bool) -> Iterator[Sound]:
        """`position_ms` is the end of each window as it is yielded."""
        for window in self._detector.feed(audio, 1 if promptly else _WINDOWS_AT_LEISURE):
            self._tape.append(window)
            self.position_ms += WINDOW_MS
            self.echo.hear(window.samples)
            yield Sound(window.voiced and not self.echo.is_echo(), float(window.samples @ window.samples))

    def forget(self) -> None:
        self._tape.clear()
        self.echo.clear()

    def audio(self, span: Span, without_pauses: bool = False) -> Audio:
        ago = ((self.position_ms - at_ms) // WINDOW_MS for at_ms in (span.end_ms, span.start_ms))
        windows = list(islice(reversed(self._tape), *ago))[::-1]
        if without_pauses:
            near = (windows[max(0, at - _MARGIN_WINDOWS) : at + _MARGIN_WINDOWS + 1] for at in range(len(windows)))
            windows = [window for window, around in zip(windows, near, strict=True) if any(w.voiced for w in around)]
        return Audio(np.concatenate([np.zeros(0, np.float32), *(window.samples for window in windows)]), LINE_RATE)
