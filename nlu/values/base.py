"""What every type of value does: it is found in a text, keyed, corrected and spoken.

A value is always a string in its type's own form:

    digits "004711"   code "AB12CD"   postcode "W2 0AB"   number "-12.5"   amount "12.50 GBP"   phone "+442079460000"
    date and birth_date "2026-03-04"   time "15:30"   choice, its key   name "Anna Meyer"   text, as it was said
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Locale:
    # A tag. Its region, if it has one, gives the order of day and month, the currency and the shape of a postcode.
    language: str
    # In the bot's time zone.
    now: datetime


@dataclass(frozen=True)
class Limits:
    """What a value must keep to. A type may also use these to choose among readings."""

    length: tuple[int, int] | None = None
    pattern: str | None = None
    luhn: bool = False
    # In the type's own form, or for an amount a bare number. Both are included.
    least: str | None = None
    most: str | None = None
    # Today is both.
    when: Literal["future", "past"] | None = None
    # Each value that is allowed, with the other ways to say it. Empty if any will do.
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Of an amount that is said with none. Without it, the region's.
    currency: str | None = None

    def has_shape(self, value: str) -> bool:
        fits = not self.length or self.length[0] <= len(value.replace(" ", "")) <= self.length[1]
        if not (fits and re.fullmatch(self.pattern or "(?s).*", value)):
            return False
        if not self.luhn:
            return True
        from stdnum import luhn  # It loads ssl and pydoc, which every importer of bot.api would wait for.

        return luhn.is_valid(value)


@dataclass(frozen=True)
class Mention:
    """One place in a text that gives a value."""

    # Several, likeliest first, only if the words themselves are ambiguous, as "at three" is. Those are asked about.
    readings: tuple[str, ...]
    # Positions in the text.
    start: int
    end: int
    # Below 1 if it took a guess at a mishearing, or left words unexplained.
    likelihood: float = 1


@dataclass(frozen=True)
class Context:
    locale: Locale
    limits: Limits = field(default_factory=Limits)
    # False if the text is a request, where only what is plainly such a value counts. True if it answers the question.
    asked: bool = True


@dataclass(frozen=True)
class ValueType:
    # In the order of the text. They need not keep to the limits, and rival guesses may overlap.
    find: Callable[[str, Context], Sequence[Mention]]
    # Text that a synthesiser reads as a person would say it. The last argument is a placeholder's format, or empty.
    speak: Callable[[str, Locale, str], str]
    # The readings of keys, which are digits and `*`. None if it cannot be keyed.
    keyed: Callable[[str, Context], Sequence[str]] | None = None
    # What a text such as "no, the fifteenth" makes of the value before it, likeliest first.
    correct: Callable[[str, str, Context], Sequence[str]] = lambda text, before, context: ()
    # Whether it is in range, and in the future or the past. Shape and choices are checked apart from this.
    is_within: Callable[[str, Context], bool] = lambda value, context: True
    # What a language lacks, in a sentence, or None if it has the whole grammar.
    shortfall: Callable[[str], str | None] = lambda language: None
