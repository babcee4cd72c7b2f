"""The digits in a transcript, whether it has numerals, number words or "double five"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from asr.hypotheses import NBest
from bot.config.schema import WordLists
from bot.dialogue.words import Phrase, longest_matches
from nlu.data.labels import primary
from nlu.languages import language_settings
from nlu.text import folded, unaccented

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_LONGEST_PHRASE = 24
_MOST_STRAY_DIGITS = 2
# A word such as "oh" is 0 only beside other digits.
_LISTS = {"double": "x2", "triple": "x3", "digit_0": "o", "digit_1": "1", "digit_2": "2"}
# After "double", a recogniser may write the digit once or already twice.
_REPEATED = re.compile(r"x([23]) ([\do])(\2*)")
_AFTER_HUNDRED = re.compile(r"h(\d)00 (?:\? )?([1-9]\d?)\b")


class DigitReader:
    def __init__(self, language: str, lists: Iterable[WordLists]) -> None:
        self._unspaced = language_settings(language).unspaced
        self._meanings = {self._key(word): digits for word, digits in _number_words(primary(language)).items()}
        spoken = [word for words in digit_words(language).values() for word in words]
        for words in lists:
            spoken += [*words.digit_0, *words.digit_1, *words.digit_2, *words.double]
            for name, meaning in _LISTS.items():
                self._meanings |= dict.fromkeys(map(self._key, getattr(words, name)), meaning)
        # The words that each add one digit.
        self.symbols = tuple(dict.fromkeys(spoken))

    def readings(self, text: str) -> list[str]:
        """All the digits, and then only the longest run of them, in case a word such as "one" was no digit."""
        marked = " ".join(self._pieces(text))
        marked = _AFTER_HUNDRED.sub(lambda found: f"{found[1]}{found[2]:0>2}", marked).replace("h", "")
        marked = _REPEATED.sub(lambda found: found[2] * max(int(found[1]), 1 + len(found[3])), marked)
        runs = ["".join(run) for is_number, run in groupby(marked.split(), _is_number) if is_number]
        if not (runs := [run.replace("o", "0") for run in runs if run.strip("o")]):
            return []
        whole, longest = "".join(runs), max(runs, key=len)
        return [whole, longest] if 0 < len(whole) - len(longest) <= _MOST_STRAY_DIGITS else [whole]

    def candidates(self, hypotheses: NBest) -> list[str]:
        """Likeliest first. Hypotheses that spell one number differently pool their weight."""
        weights: dict[str, float] = defaultdict(float)
        for hypothesis in hypotheses:
            for rank, digits in enumerate(self.readings(hypothesis.text)):
                weights[digits] += hypothesis.weight / (1 + 9 * rank)
        return sorted(weights, key=lambda digits: -weights[digits])

    def _pieces(self, text: str) -> Iterable[str]:
        """Digits, x2 or x3, or ? for any other word. Longest match first, within what punctuation sets apart."""
        for clause in re.split(r"[,.;:!?，。、،]", text):
            for phrase in longest_matches(self._key(clause), self._meanings, _LONGEST_PHRASE):
                numeral = "".join(str(int(digit)) for digit in phrase[0]) if phrase[0].isdecimal() else "?"
                yield self._meanings.get(phrase, numeral)

    def _key(self, text: str) -> Phrase:
        text = folded(text).replace("\u00ad", "").replace("\u200b", "")
        if self._unspaced:
            return tuple(re.findall(r"\d+|[^\s\d-]", text))
        return tuple(re.findall(r"\d+|[^\W\d]+", unaccented(text)))


def _is_number(segment: str) -> bool:
    return segment.replace("o", "0").isdecimal()


@cache
def digit_words(language: str) -> dict[str, list[str]]:
    """Each digit's spellings, beginning with the one that is used in counting."""
    return {str(digit): _spellings(primary(language), digit) for digit in range(10)}


@cache
def _number_words(language: str) -> dict[str, str]:
    """Every spelling of 0 to 999. A round hundred is marked, since more may belong to it."""
    return {
        word: f"h{number}" if number and not number % 100 else str(number)
        for number in range(999, -1, -1)
        for word in _spellings(language, number)
    }


def _spellings(language: str, number: int) -> list[str]:
    if not (engine := _engine(language)):
        return []
    spelt = engine.format_number(number)
    return list(dict.fromkeys([spelt.text, *spelt.text_by_ruleset.values()]))


@cache
def _engine(language: str) -> "RbnfEngine | None":
    """Unicode's locale data."""
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
