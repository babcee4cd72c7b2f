"""Weighing the answers that a question expects against whatever else the audio may say.

A model favours short and common words, whatever it hears. So an answer's log-probability given the audio is set
against its log-probability given nothing, and what counts is how much the audio has raised it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from asr.hypotheses import WORD, Hypothesis, NBest, bare, merge

_NEGLIGIBLE = 0.01
_MOST_WORDS_OF_A_MISHEARING = 2


@dataclass(frozen=True)
class ScoredAnswer:
    text: str
    # Its log-probability given the audio, less the likeliest transcript's if the model reports that.
    heard: float
    # Its log-probability given no audio.
    prior: float


@dataclass(frozen=True)
class Calibration:
    """The log-odds of an answer against "something else". benchmarks/fit_answers.py fits it for each recogniser."""

    heard: float
    prior: float
    # For the weight that it had among the transcripts, before anything was expected.
    transcribed: float
    offset: float

    def log_odds(self, answer: ScoredAnswer, transcribed: NBest) -> float:
        weight = sum(each.weight for each in transcribed if bare(each.text) == bare(answer.text))
        return self.heard * answer.heard + self.prior * answer.prior + self.transcribed * weight + self.offset

    def weigh(self, answers: Sequence[ScoredAnswer], transcribed: NBest) -> NBest:
        """The transcripts that are no answer share the weight of "something else".

        If there are none, the answers share it equally. A dialogue takes a divided list as unclear.
        """
        keys = {bare(answer.text) for answer in answers}
        others = merge(each for each in transcribed if bare(each.text) not in keys)
        others = others or merge(Hypothesis(answer.text, 1) for answer in answers)
        odds = [Hypothesis(answer.text, math.exp(min(self.log_odds(answer, transcribed), 50))) for answer in answers]
        return merge(each for each in merge([*odds, *others]) if each.weight >= _NEGLIGIBLE)


def says_more(transcribed: NBest, answers: Sequence[str]) -> bool:
    """Whether the likeliest transcript is more than an answer, as "yes, but" is. It must then stand as it is."""
    keys, text = set(map(bare, answers)), transcribed[0].text
    words = [bare(word) for word in WORD.findall(text)]
    if bare(text) in keys or keys.issuperset(words):
        return False
    beginnings = ("".join(words[:count]) for count in range(1, len(words)))
    return not keys.isdisjoint((*words, *beginnings)) or len(text.split()) > _MOST_WORDS_OF_A_MISHEARING
