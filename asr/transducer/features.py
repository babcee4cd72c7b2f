"""The log-mel spectrogram that the transducer was trained on."""

from functools import cache

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view

from asr.errors import RecognitionError
from asr.recogniser import MODEL_RATE
from telephony.audio import Audio, Samples

# The encoder makes one frame of 80 ms from eight of the spectrogram's, and takes 30 s at most.
SUBSAMPLING, MOST_FRAMES = 8, 375

_FFT, _HOP, _PREEMPHASIS, _FLOOR = 512, 160, 0.97, 2.0**-24
_WINDOW = np.pad(np.hanning(400), 56).astype(np.float32)


def log_mel(audio: Audio, bands: int) -> Samples:
    """A row for every 10 ms. Each band is standardised over the segment.

    A band above what the audio holds is left at zero, or the resampler's faint errors would be made as loud as speech.
    """
    samples = audio.resampled(MODEL_RATE).samples
    samples = np.pad(samples, (0, max(0, 2 * _HOP - len(samples))))
    if (rows := len(samples) // _HOP) > SUBSAMPLING * MOST_FRAMES:
        raise RecognitionError("The recogniser takes at most 30 s at once. Recognise longer speech in segments.")
    emphasised = np.pad(np.concatenate([samples[:1], samples[1:] - _PREEMPHASIS * samples[:-1]]), _FFT // 2)
    spectrum = np.fft.rfft(sliding_window_view(emphasised, _FFT)[::_HOP][:rows] * _WINDOW)
    mel = np.log1p((spectrum.real**2 + spectrum.imag**2) @ _filters(bands) / _FLOOR)
    is_held = _filters(bands).argmax(axis=0) * MODEL_RATE / _FFT < audio.rate / 2
    return np.asarray(is_held * (mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5), np.float32)


def frames_in(features: Samples) -> int:
    return -(-len(features) // SUBSAMPLING)


@cache
def _filters(bands: int) -> Samples:
    return np.asarray(FeatureExtractor.get_mel_filters(MODEL_RATE, _FFT, bands).T, np.float32)
