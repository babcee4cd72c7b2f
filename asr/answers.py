"""Weighing the answers that a question expects against whatever else the audio may say.

A model favours short and common words, whatever it hears. So an answer's log-probability given the audio is set
against its log-probability given nothing, and what counts is how much the audio has raised it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from asr.hypotheses import WORD, Hypothesis, NBest, bare, merge

_NEGLIGIBLE = 0.01
# Of a mishearing of an answer. The second is for scripts without spaces.
_MOST_WORDS, _MOST_CHARACTERS = 2, 4


@dataclass(frozen=True)
class ScoredAnswer:
    text: str
    # Its log-probability given the audio, less the likeliest transcript's if the model reports that.
    heard: float
    # Its log-probability given no audio.
    prior: float
    tokens: int


@dataclass(frozen=True)
class Calibration:
    """The log-odds of an answer against "something else". benchmarks/fit_answers.py fits it for each recogniser."""

    heard: float
    prior: float
    tokens: float
    # For the weight that it had among the transcripts, before anything was expected.
    transcribed: float
    offset: float

    def log_odds(self, answer: ScoredAnswer, transcribed: NBest) -> float:
        weight = sum(each.weight for each in transcribed if bare(each.text) == bare(answer.text))
        scores = self.heard * answer.heard + self.prior * answer.prior + self.tokens * answer.tokens
        return scores + self.transcribed * weight + self.offset

    def weigh(self, scored: Sequence[ScoredAnswer], answers: Sequence[str], transcribed: NBest) -> NBest:
        """The answers that were `scored` if they outweigh "something else", and otherwise the other transcripts.

        If only an answer was transcribed and it is not borne out, all weigh the same. A dialogue takes that as unclear.
        """
        keys = set(map(bare, answers))
        odds = [Hypothesis(each.text, math.exp(min(self.log_odds(each, transcribed), 50))) for each in scored]
        others = [each for each in transcribed if bare(each.text) not in keys]
        if sum(each.weight for each in odds) > 1:
            return merge(each for each in merge([*odds, *others]) if each.weight >= _NEGLIGIBLE)
        if bare(best := transcribed[0].text) not in keys:
            return merge(others)
        # A recogniser may score only the first few answers, and then has no reason to doubt a later one.
        is_doubted = bare(best) in {bare(each.text) for each in scored}
        return merge(Hypothesis(answer, 1) for answer in answers) if is_doubted else transcribed


def says_more(transcribed: NBest, answers: Sequence[str]) -> bool:
    """Whether the likeliest transcript is more than an answer, as "yes, but" is. It must then stand as it is."""
    keys, text = set(map(bare, answers)), transcribed[0].text
    words = [bare(word) for word in WORD.findall(text)]
    if bare(text) in keys or (len(set(words)) == 1 and words[0] in keys):
        return False
    beginnings = ("".join(words[:count]) for count in range(1, len(words)))
    return (
        not keys.isdisjoint((*words, *beginnings)) or len(text.split()) > _MOST_WORDS or len(words) > _MOST_CHARACTERS
    )
