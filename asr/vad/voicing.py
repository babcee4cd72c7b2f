"""How much like speech a short sound is. Voice activity lets a little music through, and models hear words in it."""

import numpy as np

from asr.vad.detector import WINDOW_SAMPLES
from asr.vad.silero import MOST_WINDOWS, SileroStream
from telephony.audio import LINE_RATE, Audio

_WINDOWS_OF_A_SYLLABLE = 5


def voicing(audio: Audio) -> float:
    """Silero's mean probability of speech in the likeliest windows."""
    samples, stream, step = audio.resampled(LINE_RATE).samples, SileroStream(), MOST_WINDOWS * WINDOW_SAMPLES
    samples = samples[: len(samples) - len(samples) % WINDOW_SAMPLES]
    found = [each for at in range(0, len(samples), step) for each in stream.probabilities(samples[at : at + step])]
    return float(np.sum(sorted(found)[-_WINDOWS_OF_A_SYLLABLE:])) / _WINDOWS_OF_A_SYLLABLE
