"""Opening hours: when there is someone to put a caller through to."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from bot.config.fields import Section, Targets, as_list

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_MINUTES = 24 * 60
_NOON = 12 * 60


def _zone(name: str) -> str:
    if not (zone := {zone.lower(): zone for zone in available_timezones()}.get(name.strip().lower())):
        raise ValueError("Write a time zone such as Europe/London or America/New_York")
    return zone


def _weekdays(key: object) -> tuple[int, ...]:
    def number(name: str) -> int:
        if not (found := [n for n, day in enumerate(_DAYS) if len(name) >= 3 and day.startswith(name)]):
            raise ValueError("Write days such as mon, mon-fri or sat,sun")
        return found[0]

    days = []
    for part in str(key).lower().split(","):
        first, _, last = (name.strip() for name in part.replace("–", "-").partition("-"))
        days += [(number(first) + step) % 7 for step in range((number(last or first) - number(first)) % 7 + 1)]
    return tuple(days)


def _period(text: object) -> tuple[int, int]:
    """In minutes from the midnight before it starts."""
    time = r"\s*([01]?[0-9]|2[0-4])[:.]([0-5][0-9])\s*"
    if not (found := re.fullmatch(f"{time}[-–]{time}", str(text))):
        raise ValueError('Write a period on the 24-hour clock, such as "09:00-17:30"')
    start, end = (60 * int(found[at]) + int(found[at + 1]) for at in (1, 3))
    if start == end or start >= _DAY_MINUTES or end > _DAY_MINUTES:
        raise ValueError('Write a period with some length, such as "09:00-17:30", or "00:00-24:00" for the whole day')
    return start, end + _DAY_MINUTES * (end < start)


def _on_twelve_hour_clock(start: int, end: int) -> tuple[int, int] | None:
    """What was more likely meant by a period such as 9:00-5:00 or 1:00-5:00."""
    if start < _NOON + 60 and end >= _DAY_MINUTES + 60 and start < end - _NOON < _DAY_MINUTES:
        return start, end - _NOON
    return (start + _NOON, end + _NOON) if 60 <= start < 5 * 60 and end < _NOON else None


def _written(*minutes: int) -> str:
    return "-".join(f"{minute // 60 % 24:02}:{minute % 60:02}" for minute in minutes)


def _region(code: str) -> str:
    try:
        _is_holiday(code := code.strip().upper(), date.today())
    except NotImplementedError:
        raise ValueError("Write a country's code, or a region's, such as DE, GB-ENG or US-NY") from None
    return code


def _is_holiday(region: str, day: date) -> bool:
    from holidays import country_holidays

    country, _, subdivision = region.partition("-")
    return day in country_holidays(country, subdiv=subdivision or None)


TimeZone = Annotated[str, AfterValidator(_zone)]
Days = Annotated[tuple[int, ...], BeforeValidator(_weekdays)]
Periods = Annotated[list[Annotated[tuple[int, int], BeforeValidator(_period)]], BeforeValidator(as_list)]


class Hours(Section):
    timezone: TimeZone
    open: Annotated[dict[Days, Periods], Field(min_length=1)]
    holidays: Annotated[str, AfterValidator(_region)] | None = None
    closed: Annotated[list[date], BeforeValidator(as_list)] = []
    # Where callers go outside these hours.
    otherwise: Targets = []

    def is_open(self, moment: datetime) -> bool:
        """A period that runs past midnight belongs to the day on which it starts."""
        local = moment.astimezone(ZoneInfo(self.timezone))
        for days_ago in (0, 1):
            day, minute = local.date() - timedelta(days_ago), 60 * local.hour + local.minute + days_ago * _DAY_MINUTES
            periods = (period for days, periods in self.open.items() if day.weekday() in days for period in periods)
            if any(start <= minute < end for start, end in periods) and not self._is_day_off(day):
                return True
        return False

    def warnings(self) -> Iterator[str]:
        for days, periods in self.open.items():
            for period in periods:
                if meant := _on_twelve_hour_clock(*period):
                    names = ",".join(_DAYS[day][:3] for day in days)
                    yield (
                        f"The hours {_written(*period)} on {names} end at {_written(period[1])} in the morning. "
                        f'They are on the 24-hour clock: did you mean "{_written(*meant)}"?'
                    )

    def _is_day_off(self, day: date) -> bool:
        return day in self.closed or (self.holidays is not None and _is_holiday(self.holidays, day))
