"""From the fields of a phrase to the days that it may mean."""

import calendar
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Literal, cast

from nlu.data.labels import primary
from nlu.values.base import Context
from nlu.values.date_grammar import babel_locale, dates_table
from nlu.values.grammar import Fields

Order = Literal["dmy", "mdy", "ymd"]

# With no year and no limit, a date is the next such date, unless it has only just gone by.
JUST_PAST = timedelta(days=14)
_WEEK = timedelta(days=7)
# Any year from here on is Buddhist.
_BUDDHIST_FROM, _BUDDHIST_LEAD = 2400, 543


def key_order(language: str) -> Order:
    locale = babel_locale(language)
    order = "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower()))) if locale else ""
    return cast(Order, order) if order in ("mdy", "ymd") else "dmy"


def is_within(value: str, context: Context) -> bool:
    limits, today = context.limits, context.locale.now.date().isoformat()
    if (limits.when == "future" and value < today) or (limits.when == "past" and value > today):
        return False
    return (limits.least or value) <= value <= (limits.most or value)


def days_meant(fields: Fields, context: Context) -> list[date]:
    """Likeliest first. None if there is no such day."""
    if "first" in fields:
        return _of_pair(fields, context)
    if "day" in fields:
        return _of_calendar(fields, context)
    today = context.locale.now.date()
    count = fields.get("count", 1) * fields.get("sign", 1)
    if "weekday" in fields and "shift" not in fields:
        days = _of_weekday(fields, context)
    elif {"shift", "days", "months"} & fields.keys():
        days = [today + timedelta(fields.get("shift", 0))]
    else:
        return []
    return [_months_on(day, count * fields.get("months", 0)) + timedelta(count * fields.get("days", 0)) for day in days]


def splits(digits: str, language: str) -> Iterator[Fields]:
    """The ways to read digits that were run together as a day, a month and a year."""
    year_first = key_order(language) == "ymd"
    if len(digits) == 8 or (year_first and len(digits) == 6):
        yield {"year": int(digits[:-4]), "month": int(digits[-4:-2]), "day": int(digits[-2:])}
    for year_length in (4, 2):
        pair, year = digits[:-year_length], digits[-year_length:]
        if not pair or (year_length == 4 and not 1900 <= int(year) < 2700):
            continue
        for cut in (2, 1):
            if 1 <= len(pair) - cut <= 2 and not (year_first and len(digits) == 6):
                yield {"first": int(pair[:cut]), "second": int(pair[cut:]), "year": int(year)}


def _of_pair(fields: Fields, context: Context) -> list[date]:
    language = context.locale.language
    order = key_order(language)
    rest = {name: value for name, value in fields.items() if name not in ("first", "second")}
    day_first = _of_calendar({**rest, "day": fields["first"], "month": fields["second"]}, context)
    month_first = _of_calendar({**rest, "day": fields["second"], "month": fields["first"]}, context)
    usual, other = (day_first, month_first) if order == "dmy" else (month_first, day_first)
    has_region = any(len(part) == 2 or part.isdigit() for part in language.split("-")[1:])
    # Where a language always puts the day first, only a slash suggests that the date may be in the American order.
    is_open = not has_region and ("slash" in fields or key_order(primary(language)) == "mdy")
    if is_open or (order == "ymd" and "year" in fields):
        both = list(dict.fromkeys(usual + other))
        return [day for day in both if day.weekday() == fields.get("weekday")][:1] or both
    return usual or other


def _of_calendar(fields: Fields, context: Context) -> list[date]:
    today = context.locale.now.date()
    if "year" in fields:
        months = [(year, fields["month"]) for year in _years(fields["year"], context)]
    elif "years_on" in fields:
        months = [(today.year + fields["years_on"], fields["month"])]
    elif "month" in fields:
        # Far enough to reach a leap year.
        months = [(today.year + step, fields["month"]) for step in range(-4, 5)]
    else:
        near = today + timedelta(fields.get("shift", 0))
        steps = [fields["months_on"]] if "months_on" in fields else [0] if "shift" in fields else range(-12, 13)
        months = [(day.year, day.month) for day in (_months_on(near.replace(day=1), step) for step in steps)]
    days = list(_real_days(months, fields["day"]))
    days = [day for day in days if is_within(day.isoformat(), context)] or days
    if not days:
        return []
    nearest = sorted(days, key=lambda day: abs(day - today))
    earliest = today - JUST_PAST if "month" in fields else today
    coming = [day for day in days if day >= earliest and "year" not in fields and fields.get("which") != -1]
    gone = [day for day in nearest if day < today and fields.get("which") == -1]
    meant = (coming or gone or nearest)[0]
    if "weekday" not in fields:
        return [meant]
    fitting = [day for day in (meant, *nearest[:2]) if day.weekday() == fields["weekday"]]
    # If the weekday and the number disagree, either may be the slip.
    return fitting[:1] or [meant, meant + timedelta((fields["weekday"] - meant.weekday() + 3) % 7 - 3)]


def _years(year: int, context: Context) -> list[int]:
    if year >= 100:
        return [year - _BUDDHIST_LEAD if year >= _BUDDHIST_FROM else year] if 1900 <= year < 2700 else []
    years = [1900 + year, 2000 + year]
    if dates_table(context.locale.language).get("buddhist_years"):
        return [each + 500 - _BUDDHIST_LEAD for each in years]
    return years


def _real_days(months: Iterable[tuple[int, int]], day: int) -> Iterator[date]:
    for year, month in months:
        if 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]:
            yield date(year, month, day)


def _of_weekday(fields: Fields, context: Context) -> list[date]:
    today = context.locale.now.date()
    this_weeks = today + timedelta(fields["weekday"] - today.weekday())
    coming = this_weeks if this_weeks > today else this_weeks + _WEEK
    gone = this_weeks if this_weeks < today else this_weeks - _WEEK
    which = fields.get("which")
    if "weeks_on" in fields:
        return [this_weeks + fields["weeks_on"] * _WEEK]
    # People disagree on whether "next Friday" is the first to come or next week's, and likewise on "last Friday".
    if which == 1:
        return list(dict.fromkeys([this_weeks + _WEEK, coming]))
    if which == -1:
        return list(dict.fromkeys([gone, this_weeks - _WEEK]))
    if this_weeks == today and "days" in fields:
        return [today]
    if this_weeks == today and which == 0:
        return [coming, today]
    return [gone if context.limits.when == "past" and "days" not in fields else coming]


def _months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
