"""Mono audio that knows its sample rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

LINE_RATE = 8000


@dataclass(frozen=True, eq=False, slots=True)
class Audio:
    """Samples between -1 and 1."""

    samples: Samples
    rate: int

    @classmethod
    def silence(cls, duration_ms: int, rate: int = LINE_RATE) -> Self:
        return cls(np.zeros(duration_ms * rate // 1000, np.float32), rate)

    @property
    def duration_ms(self) -> int:
        return len(self.samples) * 1000 // self.rate

    def resampled(self, rate: int) -> "Audio":
        return self if rate == self.rate else Audio(soxr.resample(self.samples, self.rate, rate), rate)

    def faded(self, fade_ms: int = 5) -> "Audio":
        """Ramp both ends to zero, so that starting and stopping make no click."""
        length = min(fade_ms * self.rate // 1000, len(self.samples) // 2)
        ramp = np.linspace(0, 1, length, dtype=np.float32)
        samples = self.samples.copy()
        samples[:length] *= ramp
        samples[len(samples) - length :] *= ramp[::-1]
        return Audio(samples, self.rate)


class Upsampler:
    """Doubles the rate of one stream, 2 ms behind it. soxr's streaming resampler holds back 60 ms."""

    _TAPS = (np.sinc(np.arange(32) - 15.5) * np.kaiser(32, 6)).astype(np.float32)

    def __init__(self) -> None:
        self._history = np.zeros(len(self._TAPS) - 1, np.float32)

    def feed(self, samples: Samples) -> Samples:
        joined = np.concatenate([self._history, samples])
        self._history = joined[len(samples) :]
        doubled = np.empty(2 * len(samples), np.float32)
        doubled[0::2] = joined[15 : 15 + len(samples)]
        doubled[1::2] = np.convolve(joined, self._TAPS, "valid")
        return doubled
