"""Weighted n-best lists."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MOST_HYPOTHESES = 5
# Only experiments ask for more than the usual.
WIDEST_BEAM = 10

# A word with its punctuation, or one character of a script written without spaces.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"(?:[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:['’][^\W{_UNSPACED}]+)*)\W*")


@dataclass(frozen=True)
class Hypothesis:
    text: str
    weight: float


# Best first, with weights that sum to one. Empty when nothing was said.
NBest = tuple[Hypothesis, ...]


def as_fields(hypotheses: NBest) -> list[dict[str, object]]:
    """As they are printed and stored."""
    return [{"text": h.text, "weight": round(h.weight, 6)} for h in hypotheses]


def bare(text: str) -> str:
    """The letters and digits of a text, by which two hypotheses count as one."""
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if unicodedata.category(c)[0] in "LNM")


def from_scores(scored: Sequence[tuple[str, float]]) -> NBest:
    """Weigh texts by log-likelihoods that are comparable only among themselves."""
    best_text, best = max(scored, key=lambda pair: pair[1], default=("", 0.0))
    if not bare(best_text):
        return ()
    return merge(Hypothesis(text, math.exp(score - best)) for text, score in scored)


def merge(hypotheses: Iterable[Hypothesis], most: int = WIDEST_BEAM) -> NBest:
    """Pool the weight of texts that differ only in case, spacing and punctuation, under the likeliest spelling."""
    pooled: dict[str, Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda h: -h.weight):
        if key := bare(hypothesis.text):
            first = pooled.get(key, Hypothesis(hypothesis.text.strip(), 0))
            pooled[key] = Hypothesis(first.text, first.weight + hypothesis.weight)
    best = sorted(pooled.values(), key=lambda h: -h.weight)[:most]
    total = sum(h.weight for h in best)
    return tuple(Hypothesis(h.text, h.weight / total) for h in best)


def join(first: NBest, second: NBest, most: int = MOST_HYPOTHESES) -> NBest:
    """The likeliest readings of one segment of speech followed by another."""
    if not first or not second:
        return merge(first or second, most)
    return merge((Hypothesis(f"{a.text} {b.text}", a.weight * b.weight) for a in first for b in second), most)


def ranked(texts: Sequence[str]) -> NBest:
    """From texts that have no weights, best first. Each weighs half as much as the one before."""
    return merge(Hypothesis(text, 0.5**rank) for rank, text in enumerate(texts[:WIDEST_BEAM]))
