"""Dates and times in words, by the `speech` table of a language's dates.toml."""

import re
from collections.abc import Mapping
from datetime import date, time
from functools import cache
from typing import Any

from babel.dates import format_date, format_skeleton, format_time
from unicode_rbnf import RbnfEngine

from nlu.data.labels import primary
from nlu.values.date_grammar import babel_locale, dates_table


def spoken_weekday(day: date, language: str) -> str:
    return format_date(day, "EEEE", babel_locale(language) or "en")


def spoken_date(day: date, language: str, with_weekday: bool, with_year: bool) -> str:
    table, locale = dates_table(language), babel_locale(language)
    if not locale:
        return day.isoformat()
    if not table:
        if with_year:
            return format_date(day, "full" if with_weekday else "long", locale)
        text = format_skeleton("MMMMd", day, locale=locale)
        return f"{spoken_weekday(day, language)}, {text}" if with_weekday else text
    speech = table["speech"]
    text = speech.get(f"date_{locale.territory}", speech["date"]).format(
        day=_spelt(day.day, speech["day"], language),
        month=speech["months"][day.month - 1] if "months" in speech else format_date(day, "MMMM", locale),
    )
    if with_year:
        year = day.year + 543 if table.get("buddhist_years") else day.year
        text = speech["with_year"].format(date=text, year=_spelt(year, speech.get("year", speech["day"]), language))
    if with_weekday:
        text = speech["with_weekday"].format(date=text, weekday=spoken_weekday(day, language))
    return _respelt(text, speech)


def spoken_time(clock: time, language: str) -> str:
    speech = dates_table(language).get("speech")
    if not speech:
        locale = babel_locale(language)
        return format_time(clock, "short", locale=locale) if locale else f"{clock:%H:%M}"
    if name := speech.get("named_times", {}).get(f"{clock:%H:%M}"):
        return str(name)
    hour = (clock.hour % 12 or 12) if speech.get("twelve_hour") else clock.hour
    text = speech["clock"][0 if clock.minute == 0 else 1 if clock.minute < 10 else -1].format(
        hour=_spelt(hour, speech["hour"], language), minute=_spelt(clock.minute, speech["minute"], language)
    )
    parts = speech["parts"]
    return _respelt(parts[max((start for start in parts if int(start) <= clock.hour), key=int)].format(text), speech)


def _spelt(number: int, way: str | list[str] | Mapping[str, str], language: str) -> str:
    if isinstance(way, list):
        return "".join(way[int(digit)] for digit in str(number))
    if isinstance(way, Mapping):
        most = max(int(each) for each in way if int(each) <= number)
        return way[str(most)] + (f" {_spelt(number - most, way, language)}" if number > most else "")
    if way == "numerals":
        return str(number)
    text = _engine(primary(language)).format_number(number, ruleset_names=[f"spellout-{way}"]).text
    return re.sub("[\u00ad\u200b]", "", text)


def _respelt(text: str, speech: Mapping[str, Any]) -> str:
    for pattern, replacement in speech.get("respell", {}).items():
        text = re.sub(pattern, replacement, text)
    return text


@cache
def _engine(language: str) -> RbnfEngine:
    return RbnfEngine.for_language(language)
