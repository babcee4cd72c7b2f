"""Limits that a model must keep on a test file, for CI."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from nlu.data.labels import label_key
from nlu.evaluation.testing import Evaluation
from nlu.prediction.decision import Decision
from nlu.prediction.scores import ScoredExample


@dataclass(frozen=True)
class Gates:
    accuracy: float | None = None
    acted: float | None = None
    wrong: float | None = None
    off_topic_acted: float | None = None
    recall: Mapping[str, float] = field(default_factory=dict)

    def failures(self, result: Evaluation) -> Iterator[str]:
        """A gate that the file has no rows for fails, or it would pass for ever."""
        real, off_topic = result.requests, result.off_topic
        recalls = {label_key(name): share for name, share in recall_by_intent(result).items()}
        checks = [
            ("The accuracy", result.overall.accuracy, self.accuracy, 1),
            ("The share of real requests acted on", real.acted if real else None, self.acted, 1),
            ("The share of those acted on wrongly", (real.misrouted or 0) if real else None, self.wrong, -1),
            ("The share of off-topic rows acted on", off_topic.acted if off_topic else None, self.off_topic_acted, -1),
            *((f"The recall of {name}", recalls.get(label_key(name)), least, 1) for name, least in self.recall.items()),
        ]
        for name, share, limit, sign in checks:
            if limit is not None and share is None:
                yield f"{name} cannot be measured, since the file has no such rows."
            elif limit is not None and share is not None and round(sign * (share - limit), 10) < 0:
                yield f"{name}, {share:.2%}, is {'under' if sign > 0 else 'over'} {limit:.2%}."


def recall_by_intent(result: Evaluation) -> dict[str, float]:
    """The share of each intent's rows that reach it, at once or after one question."""
    reached = dict.fromkeys(result.by_intent, 0)
    for outcome in result.outcomes:
        reached[outcome.truth] += _reaches(outcome)
    return {name: count / result.by_intent[name].rows for name, count in reached.items()}


def _reaches(outcome: ScoredExample) -> bool:
    guess = outcome.prediction
    if not guess or guess.priority_is_sure:
        return guess.priority == outcome.truth if guess else outcome.right
    if guess.decision is Decision.REJECT:
        return outcome.truth == guess.priority or (outcome.right and outcome.truth != guess.intent)
    return outcome.truth in (guess.intent, guess.priority, *guess.choices)
