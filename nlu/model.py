"""A trained intent model: saved as JSON and safetensors, and run with NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from nlu.aggregation import combined
from nlu.card import ModelCard
from nlu.data import Request
from nlu.decision import Prediction, Thresholds, decide
from nlu.encoder import Encode, Matrix
from nlu.errors import ModelError
from nlu.hierarchy import Probabilities
from nlu.identity import Digests
from nlu.mlp import Mlp, softmax
from nlu.ngrams import Ngrams
from nlu.refusals import refuses


@dataclass(frozen=True, eq=False)
class IntentModel:
    card: ModelCard
    mlp: Mlp
    ngrams: Ngrams
    # Of the rows that it was trained on, so that a test can tell if it is fair.
    trained_on: Digests

    def predict(self, requests: Sequence[Request], encode: Encode, thresholds: Thresholds) -> list[Prediction]:
        each = zip(requests, self.probabilities(requests, encode), strict=True)
        return [self.decide(request, probabilities, thresholds) for request, probabilities in each]

    def probabilities(self, requests: Sequence[Request], encode: Encode) -> list[Probabilities]:
        def classify(texts: list[str]) -> Matrix:
            return softmax(self.mlp.logits(encode(texts)) + self.ngrams.logits(texts))

        labels = self.card.labels
        return [dict(zip(labels, row, strict=True)) for row in combined(requests, labels, classify).tolist()]

    def decide(self, request: Request, probabilities: Probabilities, thresholds: Thresholds) -> Prediction:
        return decide(probabilities, thresholds, self.card.hierarchy, may_act=not refuses(request[0][0]))

    def save(self, folder: Path) -> None:
        self.card.save(folder)
        parts = {"mlp": vars(self.mlp), "ngrams": vars(self.ngrams), "trained_on": {"digests": self.trained_on}}
        for name, arrays in parts.items():
            contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
            (folder / f"{name}.safetensors").write_bytes(save(contiguous))

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = ModelCard.load(folder)
        try:
            mlp, ngrams, rows = (load_file(folder / f"{name}.safetensors") for name in ("mlp", "ngrams", "trained_on"))
            return cls(card, Mlp(**mlp), Ngrams(**ngrams), rows["digests"])
        except (OSError, SafetensorError, TypeError, KeyError) as error:
            raise ModelError(f"The weights in {folder} are missing or damaged. Run `bot train`.") from error
