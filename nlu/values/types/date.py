"""A day, by the calendar or counted from today."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.date_grammar import parser_of, shortfall
from nlu.values.date_phrases import phrases
from nlu.values.date_speech import spoken_date, spoken_weekday
from nlu.values.days import JUST_PAST, days_meant, is_within, key_order, splits
from nlu.values.grammar import Fields, Parser

__all__ = ["TYPE", "key_order"]

# Further ahead than this, a date is spoken with its year.
_NEAR = timedelta(days=182)
_RUN_TOGETHER = 0.7


def _find(text: str, context: Context) -> list[Mention]:
    parser = parser_of(text, context.locale.language)
    # An impossible date keeps its words, so that no part of "Monday the 31st of June" is taken for the whole.
    found = phrases(parser, "date", context.asked, lambda fields: "first" not in fields or days_meant(fields, context))
    mentions = [
        Mention(readings, *phrase.span(parser), phrase.likelihood)
        for phrase in found
        if (readings := _values(days_meant(phrase.fields, context)))
    ]
    return (_run_together(parser, context) if context.asked else []) or mentions


def _run_together(parser: Parser, context: Context) -> list[Mention]:
    """An answer that is one string of digits, however the recogniser has grouped them."""
    numbers = [token for token in parser.tokens if token.number is not None]
    digits = "".join(token.digits for token in numbers)
    is_grouped = len(numbers) <= 3 and all(len(token.digits) <= 2 for token in numbers[:2])
    if not 3 <= len(digits) <= 8 or is_grouped or any(token.is_ordinal for token in numbers):
        return []
    between = parser.tokens[parser.tokens.index(numbers[0]) : parser.tokens.index(numbers[-1])]
    if any(token.number is None and token.text.isalpha() for token in between):
        return []
    if any(next(parser.everywhere(rule), None) for rule in ("month", "named_day")):
        return []
    if len(digits) > 4:
        ways = list(splits(digits, context.locale.language))
    else:
        ways = [{"first": int(digits[:-2]), "second": int(digits[-2:])}]
    days = next(filter(None, (days_meant(fields, context) for fields in ways)), [])
    return [Mention(_values(days), numbers[0].start, numbers[-1].end, _RUN_TOGETHER)] if days else []


def keyed(keys: str, context: Context) -> tuple[str, ...]:
    order = key_order(context.locale.language)
    groups = keys.strip("*").split("*")
    if len(groups) == 1 and len(digits := groups[0]) in (6, 8):
        groups = [digits[:-4], digits[-4:-2], digits[-2:]] if order == "ymd" else [digits[:2], digits[2:4], digits[4:]]
    if len(groups) != 3 or not all(re.fullmatch(r"[0-9]{1,2}|[12][0-9]{3}", group) for group in groups):
        return ()
    names = {"d": "day", "m": "month", "y": "year"}
    return _values(
        days_meant({names[letter]: int(group) for letter, group in zip(order, groups, strict=True)}, context)
    )


def _correct(text: str, before: str, context: Context) -> tuple[str, ...]:
    """Nothing for a whole new date, which is read as any answer is."""
    old, today = date.fromisoformat(before), context.locale.now.date()
    changes = changed_parts(text, old, context)
    if {"first", "shift", "days", "months", "which"} & changes.keys() or {"day", "month", "year"} <= changes.keys():
        return ()
    if "weekday" in changes and len(changes) == 1:
        day = old + timedelta(changes["weekday"] - old.weekday())
        return _values([day]) if (day > today) == (old > today) and day != old else ()
    if "weeks_on" in changes:
        return _values(days_meant({"weekday": old.weekday(), **changes}, context))
    if not changes:
        return ()
    kept = {"day": old.day} if "months_on" in changes else {"day": old.day, "month": old.month}
    # A year that went without saying is worked out afresh.
    is_implied = "month" in changes and days_meant(kept, context) == [old]
    if not (is_implied or {"years_on", "months_on"} & changes.keys()):
        kept["year"] = old.year
    days = days_meant({**kept, **changes}, context)
    return _values(day for day in days if is_within(day.isoformat(), context) or "day" not in changes)


def changed_parts(text: str, old: date, context: Context) -> Fields:
    """What a text says of a date, leaving out phrases that repeat the old one, as in "the fifteenth, not the fifth"."""
    same = {"day": old.day, "month": old.month, "year": old.year, "weekday": old.weekday()}
    parser = parser_of(text, context.locale.language)
    changes: dict[str, int] = {}
    for phrase in phrases(parser, "date", True, lambda fields: True, with_parts=True):
        said = {name: value for name, value in phrase.fields.items() if name not in ("asked", "cued", "closed", "zero")}
        if not said.items() <= same.items():
            changes |= said
    return changes


def _speak(value: str, locale: Locale, style: str) -> str:
    day, today = date.fromisoformat(value), locale.now.date()
    if style == "weekday":
        return spoken_weekday(day, locale.language)
    is_near = today - JUST_PAST <= day <= today + _NEAR
    return spoken_date(day, locale.language, style != "short", style == "long" or not is_near)


def _values(days: Iterable[date]) -> tuple[str, ...]:
    return tuple(day.isoformat() for day in days)


TYPE = ValueType(_find, _speak, keyed, _correct, is_within, shortfall)
