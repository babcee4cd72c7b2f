"""The language of a transcript. The transducer writes in whichever language it hears, and does not say which."""

import math
from collections.abc import Collection
from functools import cache
from typing import Any

from asr.transducer.vocabulary import ALPHABETS, words_of

# Naive Bayes is too sure of itself. This gave the least log loss on the built-in languages' off-topic sentences.
_TEMPERATURE = 2.0
_PER_FOREIGN_LETTER = 3.0


def language_probabilities(text: str, codes: Collection[str]) -> dict[str, float]:
    likelihoods, letters = dict(identifier().rank(f" {text.lower()} ")), [c for c in words_of(text) if c.isalpha()]
    scores = {
        code: likelihoods[code] / _TEMPERATURE - _PER_FOREIGN_LETTER * sum(c not in ALPHABETS[code] for c in letters)
        for code in codes
    }
    odds = {code: math.exp(score - max(scores.values())) for code, score in scores.items()}
    return {code: each / sum(odds.values()) for code, each in odds.items()}


@cache
def identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
