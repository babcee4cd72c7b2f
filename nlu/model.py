"""A trained intent model: saved as JSON and safetensors, and run with NumPy alone."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from nlu.card import ModelCard
from nlu.decision import Prediction, Thresholds, decide
from nlu.encoder import Encode, Matrix
from nlu.errors import ModelError
from nlu.labels import OUT_OF_SCOPE
from nlu.mlp import Mlp
from nlu.ngrams import Ngrams

# One request as its n-best texts with their weights, best first.
Request = Sequence[tuple[str, float]]

# On MInDS-14's training recordings, a fourth and fifth hypothesis cost time and gained nothing.
_HYPOTHESES_USED = 3
_ENOUGH_WEIGHT = 0.9
_PASSAGE_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class IntentModel:
    card: ModelCard
    mlp: Mlp
    ngrams: Ngrams

    def predict(self, requests: Sequence[Request], encode: Encode, thresholds: Thresholds) -> list[Prediction]:
        """All the texts are encoded as one batch, and each request's probabilities are combined by weight."""
        split = [[(_passages(text), weight) for text, weight in _likeliest(request)] for request in requests]
        texts = list(dict.fromkeys(text for request in split for passages, _ in request for text in passages))
        of_text = dict(zip(texts, self.probabilities(texts, encode(texts)), strict=True))
        predictions = []
        for request in split:
            each = [self._of_passages(np.stack([of_text[text] for text in passages])) for passages, _ in request]
            combined = np.average(each, axis=0, weights=[weight for _, weight in request])
            predictions.append(
                decide(dict(zip(self.card.labels, combined.tolist(), strict=True)), thresholds, self.card.parents)
            )
        return predictions

    def probabilities(self, texts: Sequence[str], vectors: Matrix) -> Matrix:
        logits = self.mlp.logits(vectors) + self.ngrams.logits(texts)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

    def _of_passages(self, probabilities: Matrix) -> Matrix:
        """In a long story, the passages that ask for something outweigh those that do not."""
        is_intent = np.array(self.card.labels) != OUT_OF_SCOPE
        return np.asarray(
            np.average(probabilities, axis=0, weights=probabilities[:, is_intent].max(axis=1) ** 2 + 1e-9)
        )

    def save(self, folder: Path) -> None:
        self.card.save(folder)
        for name, part in (("mlp", self.mlp), ("ngrams", self.ngrams)):
            (folder / f"{name}.safetensors").write_bytes(save(vars(part)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = ModelCard.load(folder)
        try:
            return cls(
                card, Mlp(**load_file(folder / "mlp.safetensors")), Ngrams(**load_file(folder / "ngrams.safetensors"))
            )
        except (OSError, SafetensorError, TypeError) as error:
            raise ModelError(f"The weights in {folder} are missing or damaged. Run `bot train`.") from error


def _likeliest(request: Request) -> Request:
    running = np.cumsum([weight for _, weight in request])
    return request[: min(_HYPOTHESES_USED, int(np.searchsorted(running, _ENOUGH_WEIGHT * running[-1])) + 1)]


def _passages(text: str) -> list[str]:
    """Cut a long text evenly. An encoder would drop its end, and blur the rest."""
    if len(text) <= _PASSAGE_CHARACTERS:
        return [text]
    count = 2 * len(text) // _PASSAGE_CHARACTERS + 1
    return textwrap.wrap(text, len(text) // count + 15) or [text]
