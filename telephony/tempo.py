"""Slowing speech without lowering its pitch, by waveform-similarity overlap-add."""

import numpy as np

from telephony.audio import Audio

_STEP_MS, _SEARCH_MS = 15, 7


def slowed(audio: Audio, speed: float) -> Audio:
    """Each window is taken from near where it is due, at the offset that best continues the window before."""
    step, search = _STEP_MS * audio.rate // 1000, _SEARCH_MS * audio.rate // 1000
    count = int(len(audio.samples) / speed / step) + 1
    source = np.pad(audio.samples, (search + step, 2 * search + 4 * step))
    window, made = np.hanning(2 * step + 1)[:-1].astype(np.float32), np.zeros((count + 2) * step, np.float32)
    at = search
    for number in range(count + 1):
        if due := int(number * step * speed):
            near, continuation = source[due : due + 2 * search + 2 * step], source[at + step : at + 3 * step]
            at = due + int(np.correlate(near, continuation).argmax())
        made[number * step : (number + 2) * step] += window * source[at : at + 2 * step]
    return Audio(made[step : step + round(len(audio.samples) / speed)], audio.rate)
