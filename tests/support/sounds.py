"""Sounds that are not speech, at 8 kHz."""

import numpy as np

from telephony.audio import LINE_RATE, Audio


def joined(*parts):
    return Audio(np.concatenate([part.samples for part in parts]).astype(np.float32), LINE_RATE)


def hiss(ms, level=0.001, seed=0):
    return Audio(np.random.default_rng(seed).normal(0, level, ms * 8).astype(np.float32), LINE_RATE)


def tones(ms, *hertz, level=0.3):
    seconds = np.arange(ms * 8) / LINE_RATE
    wave = sum(np.sin(2 * np.pi * frequency * seconds) for frequency in hertz) * level / len(hertz)
    return Audio(wave.astype(np.float32), LINE_RATE)


def click():
    return Audio(hiss(30, 0.4).samples * np.linspace(1, 0, 240, dtype=np.float32), LINE_RATE)


def cough():
    burst = np.convolve(hiss(300, 0.5).samples, np.ones(6) / 6, "same") * np.exp(-np.linspace(0, 4, 2400))
    return Audio((burst + tones(300, 140, 280, 420).samples * np.hanning(2400)).astype(np.float32), LINE_RATE)


def music(ms):
    """Plucked arpeggios, with harmonics."""
    steps = [0, 4, 7, 12, 7, 4, 5, 9, 12, 9, 2, 7]
    pitches = (262 * 2 ** (steps[index % len(steps)] / 12) for index in range(ms // 250))
    decay = np.exp(-np.linspace(0, 3, 2000))
    return joined(*(Audio(tones(250, f, 2 * f, 3 * f, f / 2).samples * decay, LINE_RATE) for f in pitches))


def trimmed(audio):
    loud = np.flatnonzero(np.abs(audio.samples) > 0.005)
    return Audio(audio.samples[loud[0] : loud[-1]], audio.rate)


def echoed(samples, gain_db=-15):
    """Quieter and duller, as a line returns it."""
    return np.convolve(samples, [0.6, 0.3, 0.1])[: len(samples)] * 10 ** (gain_db / 20)
