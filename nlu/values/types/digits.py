"""A string of digits, such as an account number, as "004711"."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from nlu.data.labels import primary
from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.digit_runs import Extra, corrected, dictated, runs
from nlu.values.number_phrases import shortfall, words
from nlu.values.number_words import spellings
from nlu.values.numerals import tokens
from nlu.values.types import amount


def with_words(extra: Mapping[str, Sequence[str]]) -> ValueType:
    """The type, knowing further words for double, triple, digit_0, digit_1 and digit_2."""
    pairs = tuple((name, word) for name, listed in extra.items() for word in listed)
    return ValueType(partial(_find, pairs), _speak, _keyed, partial(_correct, pairs), _is_within, shortfall)


@cache
def digit_words(language: str) -> dict[str, list[str]]:
    """Each digit's spellings, beginning with the one that is used in counting."""
    return {str(digit): list(spellings(primary(language), digit)) for digit in range(10)}


def symbols(language: str, extra: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """The words that each add one digit."""
    spoken = [word for spelt in digit_words(language).values() for word in spelt]
    for name in ("digit_0", "digit_1", "digit_2", "double"):
        spoken += [*words(language, name), *extra.get(name, ())]
    return tuple(dict.fromkeys(spoken))


def _find(extra: Extra, text: str, context: Context) -> list[Mention]:
    language, length = context.locale.language, context.limits.length
    found = runs(tokens(text, language), language, extra, asked=context.asked)
    if context.asked:
        return dictated(found)
    if not (fitting := [run for run in found if length and length[0] <= len(run.digits) <= length[1]]):
        return []
    money = {at for mention in amount.find(text, context) for at in range(mention.start, mention.end)}
    return [Mention((run.digits,), run.start, run.end) for run in fitting if run.start not in money]


def _speak(value: str, locale: Locale, style: str) -> str:
    return " ".join(value)


def _keyed(keys: str, context: Context) -> list[str]:
    return [keys] if keys.isdecimal() else []


def _correct(extra: Extra, text: str, before: str, context: Context) -> list[str]:
    return corrected(text, before, context.locale.language, extra)


def _is_within(value: str, context: Context) -> bool:
    least, most = context.limits.least or value, context.limits.most or value
    return value.isdecimal() and int(least) <= int(value) <= int(most)


TYPE = with_words({})
