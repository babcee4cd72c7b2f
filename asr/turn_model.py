"""Smart Turn: whether speech sounds finished, judged from its last seconds of audio."""

from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from asr.onnx import load_session
from asr.recogniser import MODEL_RATE
from telephony.audio import Audio

_WINDOW_SAMPLES = 8 * MODEL_RATE


class TurnModel:
    def __init__(self, path: Path) -> None:
        self._session = load_session(path)
        self._mel = FeatureExtractor(feature_size=80)

    def sounds_finished(self, audio: Audio) -> float:
        """A probability. The model takes standardised audio that ends where its window ends."""
        tail = audio.resampled(MODEL_RATE).samples[-_WINDOW_SAMPLES:]
        window = np.pad(tail, (_WINDOW_SAMPLES - len(tail), 0))
        features = self._mel((window - window.mean()) / np.sqrt(window.var() + 1e-7), padding=0)
        (probability,) = self._session.run(None, {"input_features": features[None].astype(np.float32)})
        return float(probability.item())
