"""From probabilities to what the bot does."""

from dataclasses import dataclass, field
from enum import StrEnum

from nlu.hierarchy import Hierarchy, Probabilities, Task
from nlu.labels import OUT_OF_SCOPE

MOST_CHOICES = 4
# A second intent is offered if it is at least this likely beside the first.
_CLOSE = 0.4


class Decision(StrEnum):
    ACT = "act"
    CONFIRM = "confirm"
    REJECT = "reject"


@dataclass(frozen=True)
class Thresholds:
    act: float
    confirm: float
    # A parent is sure from here up. Without it, from `act`.
    parent: float | None = None
    # Intents that need more than `act`.
    stricter: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Prediction:
    # The likeliest real intent, even when the request is rejected.
    intent: str
    confidence: float
    decision: Decision
    parent: str | None = None
    # What to offer, likeliest first, in place of asking about `intent` alone.
    choices: tuple[str, ...] = ()
    only_parent_sure: bool = False


def decide(
    probabilities: Probabilities, thresholds: Thresholds, hierarchy: Hierarchy, may_act: bool = True
) -> Prediction:
    ranked = hierarchy.ranked(probabilities)
    intent, confidence = ranked[0]
    parent = intent if hierarchy.task is Task.PARENT else hierarchy.parents.get(intent)
    off_topic = probabilities.get(OUT_OF_SCOPE, 0)
    if confidence >= max(thresholds.act, off_topic):
        acts = may_act and confidence >= thresholds.stricter.get(intent, 0)
        return Prediction(intent, confidence, Decision.ACT if acts else Decision.CONFIRM, parent)

    family = {leaf: chance for leaf, chance in ranked if parent and hierarchy.group(leaf) == parent}
    if may_act and len(family) > 1 and sum(family.values()) >= max(thresholds.parent or thresholds.act, off_topic):
        return Prediction(intent, confidence, Decision.CONFIRM, parent, tuple(family)[:MOST_CHOICES], True)

    offered = {name: chance for name, chance in ranked[:2] if chance >= _CLOSE * confidence}
    if sum(offered.values()) < max(thresholds.confirm, off_topic):
        return Prediction(intent, confidence, Decision.REJECT, parent)
    return Prediction(intent, confidence, Decision.CONFIRM, parent, tuple(offered) if len(offered) > 1 else ())
