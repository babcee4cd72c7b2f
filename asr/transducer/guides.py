"""What steers the search towards the words that are expected. A guide reads text as `words_of` gives it."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from asr.transducer.vocabulary import Vocabulary, words_of

Tokens = NDArray[np.int64]

_NO_TOKENS = np.zeros(0, np.int64)

# In log-probability. They are set by judgement, to settle close calls without overruling what is clearly heard.
_LETTER_BONUS, _MOST_BONUS = 0.6, 6.0
_STRAY_WORD, _WRONG_LENGTH = 1.0, 4.0


class Guide:
    """This one leaves the search alone."""

    # Whether no token but `next_tokens` may follow.
    is_closed = False
    # The most that one of `next_tokens` can gain.
    largest_step = 0.0

    def bonus(self, words: str, ended: bool = False) -> float:
        """Added to a text's log-probability. Until it has `ended`, a text may be credited with what it has begun."""
        return 0

    def next_tokens(self, words: str) -> Tokens:
        """Those that are worth trying even if the model finds them unlikely."""
        return _NO_TOKENS


class _Phrases(Guide):
    def __init__(self, vocabulary: Vocabulary, phrases: Iterable[str]) -> None:
        self._whole = set(filter(None, map(words_of, phrases)))
        following = defaultdict(set)
        for phrase in self._whole:
            for at in range(len(phrase) + 1):
                following[phrase[:at]].update(vocabulary.spelling(phrase[at:]))
        # By each beginning of a phrase.
        self._following = {begun: np.array(sorted(tokens), np.int64) for begun, tokens in following.items()}


class OneOf(_Phrases):
    """The text is one of the phrases, and nothing else."""

    is_closed = True

    def bonus(self, words: str, ended: bool = False) -> float:
        return 0 if not ended or words.rstrip() in self._whole else -math.inf

    def next_tokens(self, words: str) -> Tokens:
        return self._following.get(words, _NO_TOKENS)


class Boosting(_Phrases):
    """The phrases may come anywhere. One gains by the letter, and loses that again unless it is completed."""

    largest_step = _MOST_BONUS

    def __init__(self, vocabulary: Vocabulary, phrases: Iterable[str]) -> None:
        super().__init__(vocabulary, phrases)
        self._longest = max((phrase.count(" ") for phrase in self._whole), default=0)

    def bonus(self, words: str, ended: bool = False) -> float:
        split, at, total = words.split(), 0, 0.0
        while at < len(split):
            if not ended and len(split) - at <= self._longest and (begun := _joined(split[at:])) in self._following:
                return total + _credit(begun)
            runs = (_joined(split[at : at + size]) for size in range(self._longest, 0, -1))
            found = next((run for run in runs if run in self._whole), "")
            total, at = total + _credit(found), at + (found.count(" ") or 1)
        return total

    def next_tokens(self, words: str) -> Tokens:
        """Only those that go on with a phrase. The model must find its first token likely by itself."""
        split = words.split()
        tails = (_joined(split[-size:]) for size in range(self._longest, 0, -1))
        return next((self._following[tail] for tail in tails if tail and tail in self._following), _NO_TOKENS)


class Dictation(_Phrases):
    """The text should be numerals, or words that each stand for one symbol, and come to a length within limits."""

    def __init__(self, vocabulary: Vocabulary, symbols: Iterable[str], length: tuple[int, int] | None) -> None:
        super().__init__(vocabulary, symbols)
        self._length = length

    def bonus(self, words: str, ended: bool = False) -> float:
        split = words.split()
        if split and not ended and f" {split[-1]}" in self._following:
            split.pop()
        counts = [len(word) if word.isdecimal() else int(f" {word}" in self._whole) for word in split]
        shortest, longest = self._length or (0, math.inf)
        # A word such as "twenty" may well belong to the number, whose length is then not known here.
        is_wrong = sum(counts) > longest or (ended and all(counts) and sum(counts) < shortest)
        return -_STRAY_WORD * counts.count(0) - _WRONG_LENGTH * is_wrong


def _joined(words: list[str]) -> str:
    return "".join(f" {word}" for word in words)


def _credit(begun: str) -> float:
    return min(_LETTER_BONUS * max(0, len(begun) - 1), _MOST_BONUS)
