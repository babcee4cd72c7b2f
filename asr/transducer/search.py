"""Beam search over a token-and-duration transducer.

At each step the model gives a token or the blank, and how many frames to move on. A text can be aligned to the audio in
many ways, and its probability is their sum. So paths wait at the frame that they have reached, and those that have
written the same are added together there. With no limits, the result is each text's exact probability.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from asr.transducer.guides import Guide
from asr.transducer.vocabulary import Vocabulary
from telephony.audio import Samples

# At one frame.
_MOST_TOKENS = 10
_NEVER = -1000


class Network(Protocol):
    blank: int
    durations: Sequence[int]
    first_state: Samples

    def predict(self, tokens: Sequence[int], states: Samples) -> tuple[Samples, Samples]:
        """For each text's last token and the state before it: the prediction, and the state after it."""

    def join(self, summed: Samples, penalties: Samples) -> tuple[Samples, Samples]:
        """For each sum of a frame and a prediction: the log-probabilities of the tokens, and of the durations."""


@dataclass(frozen=True)
class Limits:
    # Paths that go on from one frame.
    beam: int
    # A path is dropped if another, at least as far on, has a log-probability higher by this much.
    margin: float
    most_tokens: int = _MOST_TOKENS


@dataclass(frozen=True)
class Transcript:
    text: str
    log_probability: float
    # What the guide adds to that.
    bonus: float
    tokens: tuple[int, ...]
    # The predictor's, after the last word. None if the search had no need of it.
    after_words: Samples | None = field(compare=False)

    @property
    def score(self) -> float:
        return self.log_probability + self.bonus


@dataclass(eq=False, slots=True)
class _Prefix:
    """A sequence of tokens. The predictor is run for it once, and only if a path goes on from it."""

    # They begin with the blank.
    tokens: tuple[int, ...]
    text: str
    # Without case or punctuation. Prefixes with the same words and last token count as one, or their likes would
    # fill the beam.
    words: str
    bonus: float
    # From before the token, until `prediction` is set.
    state: Samples
    prediction: Samples | None = None
    longer: dict[int, "_Prefix"] = field(default_factory=dict)
    after_words: Samples | None = None
    # By frame, the log-probabilities of what follows: each token, and each duration.
    outlooks: dict[int, tuple[Samples, list[float]]] = field(default_factory=dict)


@dataclass(slots=True)
class _Path:
    prefix: _Prefix
    # With the prefix's bonus.
    score: float


_Paths = dict[tuple[str, int], _Path]


def prior_of(network: Network, tokens: Sequence[int], penalties: Samples) -> float:
    """The log-probability of tokens by the model's own sense of the language."""
    state, predictions = network.first_state[None], []
    for token in (network.blank, *tokens[:-1]):
        prediction, state = network.predict([token], state)
        predictions.append(prediction[0])
    return float(unheard(network, np.array(predictions), penalties)[np.arange(len(tokens)), tokens].sum())


def unheard(network: Network, predictions: Samples, penalties: Samples) -> Samples:
    """The log-probabilities of the next token after each prediction, with no frame to go by."""
    return network.join(predictions, np.append(penalties[:-1], np.float32(_NEVER)))[0]


class Search:
    """Not for several threads at once."""

    def __init__(
        self, network: Network, vocabulary: Vocabulary, penalties: Samples, limits: Limits, guide: Guide
    ) -> None:
        self._network, self._vocabulary, self._penalties = network, vocabulary, penalties
        self._limits, self._guide = limits, guide

    def run(self, frames: Samples) -> list[Transcript]:
        """Best first."""
        # The last place is for the paths that have ended.
        self._waiting: list[_Paths] = [{} for _ in range(len(frames) + 1)]
        self._best = [-math.inf] * len(self._waiting)
        self._add(0, _Prefix((self._network.blank,), "", "", 0, self._network.first_state), 0)
        for at in range(len(frames)):
            # A token of no duration leaves its path at this frame, unless it is the last that may.
            for tokens_left in reversed(range(self._limits.most_tokens)):
                floor = max(self._best[at:]) - self._limits.margin
                if not (paths := self._leading(at, floor)):
                    break
                if not all(at in path.prefix.outlooks for path in paths):
                    self._look_ahead(frames, at, floor)
                self._waiting[at], self._best[at] = {}, -math.inf
                self._advance(paths, at, floor, may_stay=tokens_left > 0)
        ended = (
            Transcript(
                p.text.strip(),
                path.score - p.bonus,
                self._guide.bonus(p.words, ended=True),
                p.tokens[1:],
                p.after_words,
            )
            for path in self._waiting[-1].values()
            for p in [path.prefix]
        )
        return sorted((each for each in ended if each.score > -math.inf), key=lambda each: -each.score)

    def _leading(self, at: int, floor: float) -> list[_Path]:
        paths = (path for path in self._waiting[at].values() if path.score >= floor)
        return sorted(paths, key=lambda path: -path.score)[: self._limits.beam]

    def _look_ahead(self, frames: Samples, now: int, floor: float) -> None:
        """A call of the network costs much the same for one row as for ten, so later frames' paths go with these."""
        network, reach = self._network, range(now, min(now + 1 + max(self._network.durations), len(frames)))
        wanted = [
            (path.prefix, at) for at in reach for path in self._leading(at, floor) if at not in path.prefix.outlooks
        ]
        if new := list(dict.fromkeys(prefix for prefix, _ in wanted if prefix.prediction is None)):
            made = network.predict([prefix.tokens[-1] for prefix in new], np.array([prefix.state for prefix in new]))
            for prefix, prediction, state in zip(new, *made, strict=True):
                prefix.prediction, prefix.state = prediction, state
                prefix.after_words = prediction if prefix.after_words is None else prefix.after_words
        summed = frames[[at for _, at in wanted]] + np.array([prefix.prediction for prefix, _ in wanted])
        tokens, durations = network.join(summed, self._penalties)
        for (prefix, at), of_token, of_duration in zip(wanted, tokens, durations.tolist(), strict=True):
            prefix.outlooks[at] = of_token, of_duration

    def _advance(self, paths: list[_Path], at: int, floor: float, may_stay: bool) -> None:
        network = self._network
        for path in paths:
            of_token, of_duration = path.prefix.outlooks.pop(at)
            tokens = self._candidates(path.prefix, of_token, floor - path.score)
            if path is paths[0] and not self._guide.is_closed:
                tokens.add(int(of_token.argmax()))
            prefixes = {token: self._extended(path.prefix, token) for token in tokens}
            scores = {
                prefix: path.score + float(of_token[token]) + prefix.bonus - path.prefix.bonus
                for token, prefix in prefixes.items()
            }
            # However unlikely its best step is, the best path takes it. So some path always reaches the end.
            if path is paths[0]:
                floor = min(floor, max(scores.values()) + max(of_duration))
            for prefix, score in scores.items():
                for frames, log_probability in zip(network.durations, of_duration, strict=True):
                    if score + log_probability >= floor:
                        step = max(frames, prefix is path.prefix or not may_stay)
                        self._add(at + step, prefix, score + log_probability)

    def _candidates(self, prefix: _Prefix, of_token: Samples, least: float) -> set[int]:
        wanted = self._guide.next_tokens(prefix.words)
        found = {self._network.blank, *wanted[of_token[wanted] >= least - self._guide.largest_step].tolist()}
        if not self._guide.is_closed:
            likely = np.flatnonzero(of_token >= least)
            found.update(likely[np.argsort(of_token[likely])[-self._limits.beam :]].tolist())
        return found

    def _extended(self, prefix: _Prefix, token: int) -> _Prefix:
        if token == self._network.blank:
            return prefix
        if token not in prefix.longer:
            text, words = prefix.text + self._vocabulary.texts[token], self._vocabulary.extend(prefix.words, token)
            prefix.longer[token] = _Prefix((*prefix.tokens, token), text, words, self._guide.bonus(words), prefix.state)
            prefix.longer[token].after_words = prefix.after_words if words == prefix.words else None
        return prefix.longer[token]

    def _add(self, at: int, prefix: _Prefix, score: float) -> None:
        at = min(at, len(self._waiting) - 1)
        if other := self._waiting[at].get(key := (prefix.words, prefix.tokens[-1])):
            prefix = prefix if score > other.score else other.prefix
            score = max(score, other.score) + math.log1p(math.exp(-abs(score - other.score)))
        self._waiting[at][key] = _Path(prefix, score)
        self._best[at] = max(self._best[at], score)
