"""The digits in a transcript, whether it has numerals, number words or "double five"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from nlu.values.base import Mention
from nlu.values.decimals import mistaken_for
from nlu.values.number_phrases import Phrases, phrases, words
from nlu.values.number_words import listed
from nlu.values.numerals import Token, tokens

# Further words, as pairs of a list's name and a word.
Extra = tuple[tuple[str, str], ...]
_REPEATS = {"double": 2, "triple": 3}
# The likelihood that an unknown word among digits was not itself a digit, misheard.
_UNKNOWN_WORD = 0.6
# Of the usual sense of a caller's own correction, and of any less usual reading.
_RETRACTED, _UNUSUAL = 0.8, 0.3
_SPACERS = frozenset(",.-()、。،")


@dataclass
class Run:
    """Digits with no word among them."""

    start: int
    end: int
    # Since the run before: the number of unknown words, and whether the caller took something back or denied this.
    unknown: int
    retracts: bool
    is_denied: bool
    groups: list[str] = field(default_factory=list)
    # The same, but with "eight hundred five" as 800 and 5, and with no "Oh," at the start.
    other_groups: list[str] = field(default_factory=list)
    # A word such as "oh" is 0 only beside other digits.
    is_sure: bool = False

    @property
    def digits(self) -> str:
        return "".join(self.groups)


@cache
def _cues(language: str, extra: Extra) -> Phrases:
    names = ("fillers", "doubtful_digits", "retractions", *_REPEATS, *(f"digit_{digit}" for digit in range(10)))
    pairs = [*((name, word) for name in names for word in words(language, name)), *extra]
    return Phrases(((word, name) for name, word in pairs), language)


def runs(found: Sequence[Token], language: str, extra: Extra = (), *, asked: bool = True) -> list[Run]:
    """In an answer, a run goes on over any mark and over words such as "um"."""
    done: list[Run] = []
    run, unknown, retracts = None, 0, False
    for index, end, meaning, digits in _items(found, _cues(language, extra)):
        token = found[index]
        if digits:
            if not run:
                is_denied = bool(phrases(language, "not").before(found, index)[1])
                done.append(run := Run(token.start, token.end, unknown, retracts, is_denied))
                unknown, retracts = 0, False
            is_exclamation = meaning == "digit_0" and not run.groups and end < len(found) and found[end].text == ","
            run.groups.append(digits)
            run.other_groups.append("" if is_exclamation else digits if meaning else _apart(token, language))
            run.end, run.is_sure = found[end - 1].end, run.is_sure or meaning != "digit_0"
        elif not (token.text in _SPACERS or (asked and (meaning == "fillers" or not token.text[0].isalnum()))):
            if run and not run.is_sure:
                unknown, retracts = done.pop().unknown + len(run.groups), run.retracts
            run, unknown, retracts = None, unknown + (meaning != "retractions"), retracts or meaning == "retractions"
    return [run for run in done if run.is_sure]


def _items(found: Sequence[Token], cues: Phrases) -> Iterator[tuple[int, int, str, str]]:
    """Each word or phrase: the indices of its tokens, the list that it is in, and its digits."""
    index = 0
    while index < len(found):
        meaning, digits, end = _item(found, index, cues)
        if meaning in _REPEATS:
            if end < len(found) and (then := _item(found, end, cues))[1]:
                # After "double", a recogniser may write the digit once or already twice.
                digits, end = then[1][0] * _REPEATS[meaning] + then[1][1:], then[2]
                digits = then[1] if then[1].startswith(digits[: _REPEATS[meaning]]) else digits
            else:
                meaning, digits, end = "", found[index].digits, index + 1
        yield index, end, meaning, digits
        index = end


def _item(found: Sequence[Token], index: int, cues: Phrases) -> tuple[str, str, int]:
    meaning, size = cues.at(found, index)
    token = found[index]
    if not meaning or (meaning.startswith("digit_") and size == 1 and token.digits == meaning[-1]):
        return "", "" if token.is_ordinal else token.digits, index + 1
    return meaning, meaning[-1] if meaning.startswith("digit_") else "", index + size


def _apart(token: Token, language: str) -> str:
    number, said = token.number or 0, token.text.split()
    if 100 < number < 1000 and number % 100 and len(said) > 1 and listed(language, "joiners").isdisjoint(said):
        return f"{number - number % 100}{number % 100}"
    return token.digits


def dictated(found: Sequence[Run]) -> list[Mention]:
    """All the digits of an answer, and each run alone, in case a word such as "one" was no digit."""
    if not (found := [run for run in found if not run.is_denied] or found):
        return []
    likelihood = _UNKNOWN_WORD ** sum(run.unknown for run in found[1:] if not run.retracts)
    is_corrected = any(run.retracts for run in found[1:])
    guesses = {
        _joined(found, [run.digits for run in found], only_last=True): _UNUSUAL,
        _joined(found, ["".join(run.other_groups) for run in found]): _UNUSUAL,
        _joined(found, [run.digits for run in found]): _RETRACTED if is_corrected else 1,
    }
    mentions = [
        Mention((digits,), found[0].start, found[-1].end, share * likelihood)
        for digits, share in reversed(guesses.items())
    ]
    total = sum(len(run.digits) for run in found)
    # What was taken back is not offered.
    kept = max((index for index, run in enumerate(found) if run.retracts), default=0)
    for run in found[kept:]:
        if run.digits not in guesses:
            mentions.append(Mention((run.digits,), run.start, run.end, _RETRACTED * (len(run.digits) / total) ** 2))
    return mentions


def _joined(found: Sequence[Run], parts: Sequence[str], *, only_last: bool = False) -> str:
    """What follows "sorry" replaces as many digits before it, or all of them if it begins as they did."""
    digits = ""
    for run, part in zip(found, parts, strict=True):
        if run.retracts:
            starts_again = len(part) > 1 and digits.startswith(part[:2])
            digits = digits[:-1] if only_last else "" if starts_again else digits[: -len(part)]
        digits += part
    return digits


def corrected(text: str, before: str, language: str, extra: Extra = ()) -> list[str]:
    """By place, as in "the last digit is six", or by what was wrong, as in "six, not five"."""
    found = tokens(text, language)
    articles = phrases(language, "no_digit")
    found = [
        token
        for after, token in enumerate(found, 1)
        if not (after < len(found) and found[after].digits and articles.before(found, after)[1])
    ]
    said = runs(found, language, extra)
    places = phrases(language, "first", "last", "before_last").anywhere(found)
    ordinal = next((token.number for token in found if token.is_ordinal), None)
    meant = [run.digits for run in said if not run.is_denied]
    if not meant or len(new := meant[-1]) >= len(before):
        return []
    if "last" in places or "before_last" in places:
        start = len(before) - len(new) - (1 if "before_last" in places else (ordinal or 1) - 1)
    elif places or ordinal:
        start = (ordinal or 1) - 1
    else:
        old = next((run.digits for run in said if run.is_denied), str(mistaken_for(int(new[:3]))))
        # If it is there twice, which of them was wrong is not known.
        return [before.replace(old, new)] if old in before and before.find(old) == before.rfind(old) else []
    return [before[:start] + new + before[start + len(new) :]] if 0 <= start <= len(before) - len(new) else []
