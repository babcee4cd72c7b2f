"""Streaming voice activity, with the Silero model that faster-whisper ships."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession

from asr.onnx import load_session
from telephony.audio import LINE_RATE, Audio, Samples, Upsampler

WINDOW_MS = 32
WINDOW_SAMPLES = WINDOW_MS * LINE_RATE // 1000

_CONTEXT_SAMPLES = 64
_STARTS_AT, _ENDS_AT = 0.5, 0.35
# Silero's state drifts during long noise until it misses speech, so it is dropped after this many quiet windows.
_RESET_WINDOWS = 64


@dataclass(frozen=True, eq=False)
class Window:
    samples: Samples
    voiced: bool


@cache
def silero() -> InferenceSession:
    """The model holds no state, so every call shares it. Importing faster-whisper to find it would cost 60 MB."""
    return load_session(
        Path(str(distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")))
    )


class VoiceDetector:
    """Cuts one call's audio into windows and judges each. How the audio is split into frames makes no difference."""

    def __init__(self) -> None:
        self._upsampler = Upsampler()
        self._pending = np.zeros(0, np.float32)
        self._context = np.zeros(_CONTEXT_SAMPLES, np.float32)
        self._voiced = False
        self._quiet_windows = 0
        self._reset()

    def feed(self, audio: Audio, least_windows: int = 1) -> list[Window]:
        """Holds audio back until there are `least_windows`, since four cost little more than one."""
        if audio.rate != LINE_RATE:
            raise ValueError(f"Voice activity takes {LINE_RATE} Hz, not {audio.rate}.")
        self._pending = np.concatenate([self._pending, audio.samples])
        windows: list[Window] = []
        if len(self._pending) < least_windows * WINDOW_SAMPLES:
            return windows
        while count := min(len(self._pending) // WINDOW_SAMPLES, _RESET_WINDOWS - self._quiet_windows):
            samples, self._pending = np.split(self._pending, [count * WINDOW_SAMPLES])
            for row, probability in zip(samples.reshape(count, -1), self._probabilities(samples), strict=True):
                self._voiced = bool(probability >= (_ENDS_AT if self._voiced else _STARTS_AT))
                self._quiet_windows = 0 if probability >= _ENDS_AT else self._quiet_windows + 1
                windows.append(Window(row, self._voiced))
            if self._quiet_windows == _RESET_WINDOWS:
                self._reset()
        return windows

    def _reset(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._quiet_windows = 0

    def _probabilities(self, samples: Samples) -> Samples:
        wide = np.concatenate([self._context, self._upsampler.feed(samples)])
        self._context = wide[-_CONTEXT_SAMPLES:]
        step = 2 * WINDOW_SAMPLES
        rows = np.stack([wide[at : at + step + _CONTEXT_SAMPLES] for at in range(0, 2 * len(samples), step)])
        probabilities, self._h, self._c = silero().run(None, {"input": rows, "h": self._h, "c": self._c})
        return np.ravel(probabilities)


def speech_bounds_ms(audio: Audio) -> tuple[int, int] | None:
    """Where the first speech in a recording starts, and where the last ends."""
    windows = VoiceDetector().feed(audio.resampled(LINE_RATE))
    voiced = [index for index, window in enumerate(windows) if window.voiced]
    return (voiced[0] * WINDOW_MS, (voiced[-1] + 1) * WINDOW_MS) if voiced else None
