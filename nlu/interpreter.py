"""All that is made of a turn: the bot's own intents, clause by clause, and the built-in dialogue acts."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nlu.classifiers.mlp import MlpWithNgrams
from nlu.data.examples import Request
from nlu.data.labels import OUT_OF_SCOPE
from nlu.encoders.encoder import Encode, Matrix
from nlu.model import IntentModel
from nlu.prediction.acts import ANSWERS, DialogueAct
from nlu.prediction.aggregation import combined
from nlu.prediction.classifier import Runtime
from nlu.prediction.clauses import announces_more, clauses
from nlu.prediction.decision import Decision, Prediction, Thresholds
from nlu.prediction.hierarchy import Probabilities
from nlu.prediction.mlp import softmax
from nlu.prediction.refusals import refuses
from nlu.values.removal import without_number

# In the order of the built-in classifier's outputs.
ACT_LABELS = sorted([*DialogueAct, OUT_OF_SCOPE])
_LEAST_REPORTED = 0.01
# For a clause to be a request of its own. Chosen so that under 1% of MInDS-14's training requests are split.
_EVIDENCE, _EVIDENCE_IF_ANNOUNCED = -1, -6
# Out of its context a clause is often ambiguous, so it raises a priority intent only from here up.
_PRIORITY_IN_CLAUSE = 0.6
# What is plainly an answer or a repair raises one only from the first of these. Someone in danger may well ask for help
# or for a person, or give up, so such remarks need only the second.
_PRIORITY_IF_HARMLESS, _PRIORITY_IN_REMARK = 0.5, 0.12
_SAID_IN_DANGER = (
    DialogueAct.HELP,
    DialogueAct.AGENT,
    DialogueAct.GOODBYE,
    DialogueAct.CANCEL,
    DialogueAct.CANNOT_ANSWER,
)
_PLAIN = 0.7


@dataclass(frozen=True)
class Turn:
    request: Request
    language: str


@dataclass(frozen=True)
class Scores:
    """Of a whole turn, or of one clause."""

    request: Request
    intents: Probabilities
    acts: dict[DialogueAct, float]


class Interpreter:
    """Safe to call from several threads. With no folder of `acts`, it tells none."""

    def __init__(self, model: IntentModel, runtime: Runtime, acts: Path | None) -> None:
        shared = replace(runtime, encode=_SharedEncoder(runtime.encode))
        self._predictor = model.start(shared)
        self._acts = MlpWithNgrams.load(acts).start(shared) if acts else None

    def interpret(self, turns: Sequence[Turn], thresholds: Thresholds) -> list[Prediction]:
        return [self.decide(*each, thresholds) for each in zip(turns, self.scores(turns), strict=True)]

    def warm_up(self) -> None:
        self.scores([Turn([("hello", 1)], "en")])

    def scores(self, turns: Sequence[Turn]) -> list[list[Scores]]:
        """For each turn: the whole, its clauses, and the whole without its number. They are all one batch."""
        texts = ((turn.request[0][0], turn.language) for turn in turns)
        others = ([[(part, 1.0)] for part in (*clauses(*text), *without_number(*text))] for text in texts)
        split = [[turn.request, *parts] for turn, parts in zip(turns, others, strict=True)]
        requests = [request for parts in split for request in parts]
        made = map(Scores, requests, self._predictor.probabilities(requests), self._acts_of(requests))
        return [[next(made) for _ in parts] for parts in split]

    def decide(self, turn: Turn, scores: Sequence[Scores], thresholds: Thresholds) -> Prediction:
        decided = [self._predictor.decide(each.request, each.intents, thresholds) for each in scores]
        end = 1 + len(clauses(turn.request[0][0], turn.language))
        whole, parts, shortened, scores = decided[0], decided[1:end], decided[end:], scores[:end]
        if not any(map(str.isalpha, turn.request[0][0])):
            return replace(whole, acts={DialogueAct.VALUE: 1}, priority=None, priority_is_sure=False)
        if shortened and whole.decision is not Decision.ACT and not whole.priority:
            whole = max([whole, *shortened], key=lambda each: each.confidence)
        asked: list[Prediction] = []
        for part, each in zip(parts, scores[1:], strict=True):
            # "I lost my card, but don't freeze it" takes back what came before.
            asked = [] if refuses(each.request[0][0]) else asked + [part] * _is_request(part, each)
        least = _EVIDENCE_IF_ANNOUNCED if announces_more(turn.request[0][0], turn.language) else _EVIDENCE
        several = dict.fromkeys(part.intent for part in asked if self._evidence(part, scores[0]) >= least)
        one = [whole] if _is_request(whole, scores[0]) else sorted(asked, key=lambda part: -part.confidence)[:1]
        requests = tuple(several) if len(several) > 1 else tuple(part.intent for part in one)
        chances = [(scores[0], whole.priority, 0.0)] if whole.priority else []
        chances += [(each, name, _PRIORITY_IN_CLAUSE) for each in scores[1:] for name in thresholds.priority]
        priority = next((name for each, name, least in chances if _raises(each, name, least)), None)
        is_sure = whole.priority_is_sure and priority == whole.priority
        return replace(whole, acts=scores[0].acts, requests=requests, priority=priority, priority_is_sure=is_sure)

    def _evidence(self, clause: Prediction, whole: Scores) -> float:
        """A clause that only explains another leaves little mark on the whole turn."""
        in_whole = dict(self._predictor.card.hierarchy.ranked(whole.intents))[clause.intent]
        return math.log(clause.confidence * (in_whole + 1e-9) / (1.0001 - clause.confidence))

    def _acts_of(self, requests: Sequence[Request]) -> list[dict[DialogueAct, float]]:
        if not (logits := self._acts):
            return [{} for _ in requests]
        rows = combined(requests, ACT_LABELS, lambda texts: softmax(logits(texts))).tolist()
        chances = (dict(zip(ACT_LABELS, row, strict=True)) for row in rows)
        return [{act: each[act] for act in DialogueAct if each[act] >= _LEAST_REPORTED} for each in chances]


def _is_request(prediction: Prediction, scores: Scores) -> bool:
    """An answer may sound like a request, as "it's the one that I use for bills" does."""
    return prediction.decision is Decision.ACT and sum(scores.acts.get(act, 0) for act in ANSWERS) < 0.5


def _raises(scores: Scores, intent: str, least: float) -> bool:
    remarks = sum(chance for act, chance in scores.acts.items() if act is not DialogueAct.REQUEST)
    harmless = remarks - sum(scores.acts.get(act, 0) for act in _SAID_IN_DANGER)
    floor = _PRIORITY_IF_HARMLESS if harmless >= _PLAIN else _PRIORITY_IN_REMARK * (remarks >= _PLAIN)
    return scores.intents.get(intent, 0) >= max(least, floor)


class _SharedEncoder(threading.local):
    """Keeps a thread's last batch, which the second classifier then asks for."""

    def __init__(self, encode: Encode) -> None:
        self._encode = encode
        self._last: tuple[list[str], Matrix] = ([], np.zeros(0, np.float32))

    def __call__(self, texts: Sequence[str]) -> Matrix:
        if list(texts) != self._last[0]:
            self._last = list(texts), self._encode(texts)
        return self._last[1]
