"""The grammar of dates and times: the forms that all languages share, joined with one language's words."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any

import babel

from nlu.data.labels import primary
from nlu.languages import language_table
from nlu.values.grammar import Grammar, Parser
from nlu.values.numerals import Token, tokens

_SHARED = {
    "separator": ["/|-|.|,|:"],
    "day": ["{day:1-31} [.] | {day:1-31th} [.] | {zero} {day:1-9}"],
    "zero": ["{zero:0-0}"],
    "the_day": ["[{before_day}] {day} [{after_day}]"],
    "marked_day": ["{before_day} {day} [{after_day}] | {day:1-31th} [{after_day}] | {day} {after_day}"],
    "short_year": ["{year:00-99} | {zero} {year:0-9}"],
    "long_year": [
        "{year:1900-2699} | {year:19-20*100} [-] {short_year}",
        "{year:1-2*1000} {year:0-9*100} {year:0-9*10} {year:0-9}",
    ],
    "year": ["[{before_year}] {long_year} [{after_year}] | {other_year}"],
    "any_year": ["{year} | [{before_year}] {short_year} [{after_year}]"],
    "first": ["{first:1-31} | {first:1-31th} | {zero} {first:1-9}"],
    "second": ["{second:1-31} | {second:1-31th} | {zero} {second:1-9}"],
    "day_and_month": ["{the_day} [{of}|-] {month} | {month} ({the_day} | , {marked_day}) | {the_day} {numbered_month}"],
    "calendar": [
        "{day_and_month} [[,|-|.] {year}] | {year} [,] {day_and_month}",
        "{day_and_month} [,|-] [{before_year}] {short_year} [{after_year}] > asked=1",
        "{short_year} {after_year} {month} {the_day}",
        "{the_day} [{of}] {other_month} | {other_month} [,] {the_day}",
        "{holiday} [{year}]",
        "{year:1900-2699} (-|/|.) {month:1-12} (-|/|.) {day:1-31}",
        "{long_year} [,] {month:1-12} [,] {day:1-31} > asked=1",
        "[{before_day}] ({first:1-31} / {second:1-31} / {any_year} | {first:01-31} / {second:01-31}) > slash=1",
        "[{before_day}] {first:1-31} / {second:1-31} > slash=1 cued=1",
        "[{before_day}] {first} (. {second} . | - {second} -) {any_year}",
        "[{before_day}] {first} . {second} [.] > cued=1",
        "[{before_day}] {first} [-|.|,] {second} [[{separator}] {any_year}] > asked=1",
        "[{before_day}] {first} (/|:) {second} [{separator}] {any_year} > slash=1 asked=1",
    ],
    "weekday_phrase": [
        "{weekday} | {which} {weekday} | {weekday} {which_after}",
        "{weekday} [,|{of}] {week} | {week} [,|{on}] {weekday}",
    ],
    "named_day": ["{relative_day} | {weekday_phrase} | {relative_day} [,] {weekday}"],
    "date": [
        "{calendar} | {named_day} | {offset} | {named_day} [,] {calendar} | {calendar} [,] {weekday}",
        "{named_day} {offset} | {offset} [{on}] {weekday}",
        "{named_day} [,] {marked_day} > closed=1",
        "{marked_day} > cued=1",
        "[{weekday} [,]] {the_day} > asked=1",
    ],
    "date_part": ["{month} [{year}] | {year} | {week} | {other_month} | {year:32-99}"],
    "date_cue": ["{on}"],
    "time_cue": ["{at}"],
    "hour": ["{hour:0-24}"],
    "minute": ["{minute:00-59} | {zero} {minute:0-9}"],
    "clock": ["{hour:00-09} : {minute:00-59} > padded=1", "{hour:0-24} : {minute:00-59} [: {seconds:00-59}]"],
    "loose_clock": [
        "({hour:00-09} [.] | {zero} {hour:1-9}) {minute} | {run:0000-0959} > padded=1",
        "{hour} [[.] {minute}] | {run:100-2359}",
    ],
    "any_clock": ["{clock} | {loose_clock}"],
    "time": [
        "{clock} | {named_time} | {any_clock} {meridiem} [{part}] | {any_clock} [,] {part}",
        "{part} [,] [{at}] {any_clock} > closed=1",
        "{part} [,] [{at}] {clock}",
        "{any_clock} [{on}] {named_day} {part}",
        "{loose_clock} > cued=1",
    ],
    "time_part": ["{part} | {meridiem} | {fraction} | {minute:25-59}"],
}


def dates_table(language: str) -> Mapping[str, Any]:
    return language_table(language, "dates.toml")


def shortfall(language: str) -> str | None:
    if dates_table(language):
        return None
    return "Dates and times are understood only in numerals, or with the names of months and weekdays."


def parser_of(text: str, language: str) -> Parser:
    return Parser(_grammar(primary(language)), _words(text, language))


@cache
def babel_locale(language: str) -> babel.Locale | None:
    for tag in (language, primary(language)):
        try:
            return babel.Locale.parse(tag, sep="-")
        except (ValueError, babel.UnknownLocaleError):
            continue
    return None


@cache
def calendar_names(language: str, kind: str) -> Mapping[str, int]:
    """Of "months" or of "days", in each case that Babel has. January is 1 and Monday is 0."""
    locale = babel_locale(language)
    forms = getattr(locale, kind).values() if locale else ()
    return {name.lower(): number for form in forms for number, name in form["wide"].items()}


@cache
def _grammar(language: str) -> Grammar:
    table = dates_table(language)
    rules = {name: list(lines) for name, lines in _SHARED.items()}
    for name, lines in table.get("rules", {}).items():
        rules.setdefault(name, []).extend([lines] if isinstance(lines, str) else lines)
    for rule, kind, first in (("month", "months", 1), ("weekday", "days", 0)):
        more = ((name, number) for number, name in enumerate(table.get(f"{rule}s", ()), first))
        names = [*calendar_names(language, kind).items(), *more]
        rules.setdefault(rule, []).extend(f"{name} > {rule}={number}" for name, number in names if name)
    return Grammar(rules, cache(lambda phrase: [token.text for token in _words(phrase, language)]))


def _words(text: str, language: str) -> list[Token]:
    """Tokens, less the hyphens and apostrophes of words, which recognisers write as they please."""
    breaks = dates_table(language).get("breaks")
    cuts = [0, *(found.end() for found in re.finditer(breaks, text)), len(text)] if breaks else [0, len(text)]
    return [
        Token(token.text, start + token.start, start + token.end, token.number, token.is_ordinal, token.digits)
        if start
        else token
        for start, end in pairwise(cuts)
        for token in tokens(text[start:end], language)
        if token.text not in ("'", "’")
        and not (token.text == "-" and text[start + token.start - 1 : start + token.start].isalpha())
    ]
