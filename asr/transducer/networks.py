"""The transducer's three networks. The encoder runs on the CPU or a GPU, and the two small ones always on the CPU."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from asr.onnx import load_session
from asr.transducer.conformer import distances
from asr.transducer.features import frames_in
from telephony.audio import Samples


def config_of(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "config.json").read_bytes()))


class OnnxEncoder:
    def __init__(self, folder: Path) -> None:
        self._session = load_session(folder / "encoder.onnx")

    def __call__(self, batch: Sequence[Samples]) -> list[Samples]:
        return [self._session.run(None, {"features": each, **distances(frames_in(each))})[0] for each in batch]


class OnnxDecoder:
    """The predictor and the joint network, as the search's `Network`."""

    def __init__(self, folder: Path) -> None:
        config = config_of(folder)
        self.blank: int = config["blank_token_id"]
        self.durations: Sequence[int] = config["durations"]
        self.first_state = np.zeros(2 * config["num_decoder_layers"] * config["decoder_hidden_size"], np.float32)
        self._predictor, self._joint = load_session(folder / "predictor.onnx"), load_session(folder / "joint.onnx")

    def predict(self, tokens: Sequence[int], states: Samples) -> tuple[Samples, Samples]:
        predicted, after = self._predictor.run(None, {"tokens": np.array(tokens, np.int64), "states": states})
        return predicted, after

    def join(self, summed: Samples, penalties: Samples) -> tuple[Samples, Samples]:
        tokens, durations = self._joint.run(None, {"summed": summed, "penalties": penalties})
        return tokens, durations
