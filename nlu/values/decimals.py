"""Numbers with signs, fractions and groups of thousands: "minus twelve point five", "1,234.50", "1.5 million"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from babel import Locale as BabelLocale
from babel import UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from nlu.values.base import Limits
from nlu.values.number_phrases import phrases, spoken
from nlu.values.number_words import phrase_of, table
from nlu.values.numerals import Token

DECIMAL = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,9})?")
_SEPARATORS = {".": ".", ",": ",", "'": "'", "٫": ".", "٬": "'"}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,' ])\d{2,3})?(?:\1\d{2,3})*(?<=\D\d{3})")


@dataclass(frozen=True)
class Figure:
    value: Decimal
    # Indices of tokens.
    first: int
    end: int


def figures(found: Sequence[Token], language: str, most_decimals: int = 9) -> Iterator[Figure]:
    """What is written as a time or a date, such as 12:30 or 1.2.2020, is left out."""
    index = 0
    while index < len(found):
        first = index
        if found[index].digits:
            text, index = _written(found, index, language, most_decimals)
        elif phrases(language, "point").at(found, index)[1] and not (index and found[index - 1].digits):
            text = "0"
        else:
            index += 1
            continue
        scale = 1
        if "." not in text:
            fraction, scale, index = _fraction(found, index, language)
            text += fraction
        if index == first or not DECIMAL.fullmatch(text):
            index = max(index, first + 1)
            continue
        if size := phrases(language, "thousands").at(found, index)[1]:
            scale, index = 1000, index + size
        elif index < len(found) and found[index].text in _scales(language) and scale == 1:
            scale, index = _scales(language)[found[index].text], index + 1
        half = phrases(language, "half_of").before(found, first)[1] if found[first].text in _scales(language) else 0
        first -= half
        sign = sign_before(found, first, language)
        value = Decimal(text) * scale * (-1 if sign else 1) * (Decimal("0.5") if half else 1)
        if DECIMAL.fullmatch(plainly(value)):
            yield Figure(value, first - sign, index)


def sign_before(found: Sequence[Token], index: int, language: str) -> int:
    """How many tokens make a minus sign. The hyphen of "3-4" is none."""
    if index and found[index - 1].text in ("-", "\u2212") and _touches(found, index):
        return int(not _touches(found, index - 1))
    return phrases(language, "minus").before(found, index)[1]


def plainly(value: Decimal) -> str:
    return f"{value.normalize() + 0:f}"


def keyed_decimal(keys: str) -> Decimal | None:
    text = re.sub(r"^\.(?=\d)", "0.", keys.replace("*", ".", 1)).removesuffix(".")
    return Decimal(text) if DECIMAL.fullmatch(text) else None


def speak_decimal(text: str, language: str) -> str:
    whole, _, fraction = text.removeprefix("-").partition(".")
    point = spoken(language, "point", "")
    if fraction:
        whole += f" {point} {' '.join(fraction)}" if point else _symbols(language)[0] + fraction
    return signed(whole, text.startswith("-"), language)


def signed(text: str, is_negative: bool, language: str) -> str:
    minus = spoken(language, "minus", "")
    return (f"{minus} {text}" if minus else f"-{text}") if is_negative else text


def is_in_range(number: str, limits: Limits) -> bool:
    if not DECIMAL.fullmatch(number):
        return False
    return Decimal(limits.least or number) <= Decimal(number) <= Decimal(limits.most or number)


def mistaken_for(number: Decimal | int) -> int | None:
    """Fifteen for fifty, and the reverse. They sound alike in most languages."""
    if number in range(13, 20):
        return int(number) % 10 * 10
    return int(number) // 10 + 10 if number in range(30, 100, 10) else None


@cache
def babel_locale(language: str) -> BabelLocale:
    for tag in (language, language.split("-")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return BabelLocale.parse(tag, sep="-")
    return BabelLocale("en")


def _touches(found: Sequence[Token], index: int) -> bool:
    return 0 < index < len(found) and found[index - 1].end == found[index].start


def _written(found: Sequence[Token], index: int, language: str, most_decimals: int) -> tuple[str, int]:
    """With a stop for its decimal mark and no other, and the index after it."""
    point, group = _symbols(language)
    text, end = found[index].digits, index + 1
    while end < len(found) and found[end - 1].text.isdecimal():
        after = found[end]
        if group.isspace() and after.text.isdecimal() and len(after.text) == 3 >= len(found[end - 1].text):
            text, end = f"{text} {after.text}", end + 1
        elif _touches(found, end) and _touches(found, end + 1) and found[end + 1].text.isdecimal():
            if after.text not in (*_SEPARATORS, ":", "/"):
                break
            text, end = text + _SEPARATORS.get(after.text, after.text) + found[end + 1].text, end + 2
        else:
            break
    if not (parts := re.fullmatch(r"(.*)([.,])(\d+)", text)):
        return _ungrouped(text), end
    whole, mark, fraction = parts.groups()
    is_decimal = whole.isdecimal() and mark == point and len(fraction) <= most_decimals
    if _GROUPED.fullmatch(text) and not is_decimal:
        return _ungrouped(text), end
    return ("" if mark in whole else f"{_ungrouped(whole)}.{fraction}"), end


def _ungrouped(text: str) -> str:
    return re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text


def _fraction(found: Sequence[Token], index: int, language: str) -> tuple[str, int, int]:
    """One that is said in words, what multiplies the whole number, and the index after it."""
    meaning, size = phrases(language, "point", "half").at(found, index)
    if meaning == "half":
        return ".5", 1, index + size
    digits, end = "", index + size
    while size and end < len(found) and not found[end].is_ordinal:
        token = found[end]
        # In "one point five million", the last two words are one token.
        scale = next((each for word, each in _scales(language).items() if token.text.endswith(word)), 0)
        if digits + token.digits and scale and token.number:
            return f".{digits}{'' if token.text in _scales(language) else token.number // scale}", scale, end + 1
        zero = 0 if token.digits else phrases(language, "digit_0").at(found, end)[1]
        if not (token.digits or zero):
            break
        digits, end = digits + (token.digits or "0"), end + (zero or 1)
    return (f".{digits}", 1, end) if digits else ("", 1, index)


@cache
def _scales(language: str) -> dict[str, int]:
    scales = table(language).get("scales", {})
    return {phrase_of(word): int(scale) for scale, words in scales.items() for word in words if int(scale) >= 1000}


@cache
def _symbols(language: str) -> tuple[str, str]:
    return get_decimal_symbol(babel_locale(language)), get_group_symbol(babel_locale(language))
