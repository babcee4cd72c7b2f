"""What stands beside a number in a sentence: a currency's sign, the name of a unit, or a word for the hour."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import babel
from babel import numbers
from babel.core import get_global

from nlu.languages import language_table
from nlu.values.decimals import babel_locale

UNITS = "units.toml"
# As in "ALL {count} of them". These count only where they are the region's own.
_CODES_THAT_ARE_WORDS = {"ALL", "CUP", "TOP", "TRY"}


@dataclass(frozen=True)
class Sign:
    currency: str
    # The texts on each side of the number, without the sign.
    before: str
    after: str


def is_currency(code: str) -> bool:
    return code in get_global("all_currencies")


@cache
def currencies(language: str, home: str) -> Mapping[str, str]:
    """The currency that each sign or code means here: "$" is not the same in Australia as in the United States."""
    regions = get_global("territory_currencies").values()
    codes = {code for each in regions for code, _, end, is_tender in each if is_tender and not end}
    codes -= _CODES_THAT_ARE_WORDS
    signs = {code: code for code in codes}
    for locale in (babel_locale("en"), babel_locale(language)):
        signs |= {sign: code for code, sign in locale.currency_symbols.items() if code in codes}
    return signs | {home: home, numbers.get_currency_symbol(home, babel_locale(language)): home}


def currency_beside(before: str, after: str, language: str, home: str) -> Sign | None:
    leading, trailing, scale = _sign_patterns(language, home)
    if scale.match(after):
        return None
    if found := leading.search(before):
        return Sign(currencies(language, home)[found[1]], before[: found.start()], after)
    if found := trailing.match(after):
        return Sign(currencies(language, home)[found[1]], before, after[found.end() :])
    return None


def with_singular(after: str, language: str) -> str:
    """The text that follows a 1, with the unit that opens it in the singular."""
    singulars, modifiers = _singulars(language), language_table(language, UNITS).get("modifiers", ())
    parts = re.split(r"(\w+)", after, maxsplit=3)
    for place in range(1, len(parts), 2):
        word = parts[place]
        if not parts[place - 1].isspace() or (word not in singulars and word not in modifiers):
            break
        parts[place] = singulars.get(word, word)
        # Only where the adjective agrees does a further word change: "1 złoty polski".
        if word in singulars and modifiers:
            break
    return "".join(parts)


def without_hour_words(before: str, after: str, language: str) -> tuple[str, str]:
    """The texts on each side of a spoken time, which has its own "Uhr" or "las"."""
    table = language_table(language, UNITS)
    if pattern := table.get("before_time"):
        before = re.sub(rf"(?i)\b(?:{pattern})\s\Z", "", before)
    if pattern := table.get("after_time"):
        after = re.sub(rf"\A\s?(?:{pattern})(?!\w)", "", after)
    return before, after


def opens_with_half_of_day(after: str, language: str) -> bool:
    pattern = language_table(language, UNITS).get("half_of_day")
    return bool(pattern and re.match(rf"(?i)\s?(?:{pattern})(?!\w)", after))


@cache
def _sign_patterns(language: str, home: str) -> tuple[re.Pattern[str], ...]:
    """A sign before a number; one after it; and a multiplier after it, as in "£{n} million" and "${n}k"."""
    signs = "|".join(map(re.escape, sorted(currencies(language, home), key=len, reverse=True)))
    compact = babel_locale(language).compact_decimal_formats["long"].values()
    scales = {re.escape(word) for each in compact for form in each.values() for word in _words(form.pattern)}
    return (
        re.compile(rf"(?<![A-Za-z0-9])(?<![0-9]\s)({signs})\s?\Z"),
        re.compile(rf"\s?({signs})(?![A-Za-z{{]|\s?[0-9])"),
        re.compile("|".join([r"(?:[kKmM]|bn)\b", *(rf"\s?{scale}(?![a-z])" for scale in scales)])),
    )


@cache
def _singulars(language: str) -> Mapping[str, str]:
    singulars: dict[str, str] = {}
    for forms in _plural_forms(babel_locale(language)):
        one = _words(forms.get("one", ""))
        for words in map(_words, forms.values()):
            if len(words) == len(one):
                singulars = {
                    word: single for word, single in zip(words, one, strict=True) if word != single
                } | singulars
    table = language_table(language, UNITS)
    for noun in table.get("nouns", ()):
        ending, plural = next(rule for rule in table["plural"] if re.search(rule[0], noun))
        singulars[re.sub(ending, plural, noun, count=1)] = noun
    return singulars


def _plural_forms(locale: babel.Locale) -> Iterator[Mapping[str, str]]:
    """CLDR's names by plural category. Babel has no public way to list them."""
    data = locale._data
    for _, lengths in sorted(data["unit_patterns"].items(), key=lambda unit: not unit[0].startswith("duration")):
        yield lengths.get("long", {})
    # These add the case that follows a preposition: "in 3 Tagen".
    yield from (field.get("future", {}) for name, field in data["date_fields"].items() if "-" not in name)
    yield from data["currency_names_plural"].values()


def _words(pattern: str) -> list[str]:
    return re.findall(r"[^\s0{}']+", pattern)
