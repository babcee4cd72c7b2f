"""From probabilities to what the bot does."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from nlu.labels import OUT_OF_SCOPE


class Decision(StrEnum):
    ACT = "act"
    CONFIRM = "confirm"
    REJECT = "reject"


@dataclass(frozen=True)
class Thresholds:
    act: float
    confirm: float


@dataclass(frozen=True)
class Prediction:
    # The likeliest real intent, even when the request is rejected.
    intent: str
    confidence: float
    decision: Decision
    parent: str | None = None


def decide(probabilities: Mapping[str, float], thresholds: Thresholds, parents: Mapping[str, str]) -> Prediction:
    intent = max((label for label in probabilities if label != OUT_OF_SCOPE), key=lambda label: probabilities[label])
    confidence = probabilities[intent]
    if confidence < thresholds.confirm or confidence < probabilities.get(OUT_OF_SCOPE, 0):
        decision = Decision.REJECT
    else:
        decision = Decision.ACT if confidence >= thresholds.act else Decision.CONFIRM
    return Prediction(intent, confidence, decision, parents.get(intent))
