"""A time of day."""

from datetime import time

from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.date_grammar import parser_of, shortfall
from nlu.values.date_phrases import phrases
from nlu.values.date_speech import spoken_time
from nlu.values.grammar import Fields

# Times are counted in minutes from midnight.
_HALF_DAY, _DAY = 12 * 60, 24 * 60
# Of the two readings of "at three", the first is the one in the twelve hours from here.
_DAYTIME_HOUR = 7


def _find(text: str, context: Context) -> list[Mention]:
    parser = parser_of(text, context.locale.language)
    return [
        Mention(_values(_times(phrase.fields, context)), *phrase.span(parser), phrase.likelihood)
        for phrase in phrases(parser, "time", context.asked, lambda fields: _times(fields, context))
    ]


def _times(fields: Fields, context: Context) -> list[int]:
    if "minutes" in fields:
        now = context.locale.now
        return [now.hour * 60 + now.minute + fields.get("count", 1) * fields["minutes"]]
    hour, minute = divmod(fields["run"], 100) if "run" in fields else (fields["hour"], fields.get("minute", 0))
    if minute > 59:
        return []
    minutes = hour * 60 + minute * fields.get("sign", 1) + fields.get("plus", 0)
    if "exact" in fields or not 1 <= hour <= 12:
        return [minutes]
    if "meridiem" in fields or "part" in fields:
        return [_from_hour(fields.get("meridiem", fields.get("part", 0)), minutes)]
    if "padded" in fields:
        return [minutes]
    daytime = _from_hour(_DAYTIME_HOUR, minutes)
    return [daytime, daytime + _HALF_DAY]


def _from_hour(hour: int, minutes: int) -> int:
    """The first time from that hour on at which a twelve-hour clock looks the same."""
    return hour * 60 + (minutes - hour * 60) % _HALF_DAY


def _keyed(keys: str, context: Context) -> tuple[str, ...]:
    """Four keys are by the 24-hour clock, and three are as ambiguous as they are in speech."""
    digits = keys.replace("*", "")
    if len(digits) not in (3, 4) or not digits.isdecimal() or int(digits) > 2400:
        return ()
    return _values(_times({"run": int(digits), **({"exact": 1} if len(digits) == 4 else {})}, context))


def _correct(text: str, before: str, context: Context) -> tuple[str, ...]:
    old = time.fromisoformat(before)
    old_minutes = old.hour * 60 + old.minute
    parser = parser_of(text, context.locale.language)
    changed = []
    for phrase in phrases(parser, "time", True, lambda fields: True, with_parts=True):
        fields = phrase.fields
        if phrase.rule == "time":
            # "No, four" stays in the same part of the day.
            times = sorted(_times(fields, context), key=lambda minutes: abs(minutes % _DAY - old_minutes))
        elif "part" in fields or "meridiem" in fields:
            times = _times({"hour": old.hour % 12 or 12, "minute": old.minute, **fields}, context)
        else:
            # What is counted back, as "quarter to" is, is counted from the hour that the old time was nearest to.
            counts_back = fields.get("plus", 0) < 0 or "sign" in fields
            hour = old.hour + (counts_back and old.minute >= 30)
            times = _times({"hour": hour, "exact": 1, **fields}, context)
        changed += [value for value in _values(times[:1]) if value != before]
    return tuple(changed[-1:])


def _is_within(value: str, context: Context) -> bool:
    least, most = context.limits.least or "00:00", context.limits.most or "23:59"
    # Hours may run past midnight.
    return least <= value <= most if least <= most else value >= least or value <= most


def _speak(value: str, locale: Locale, style: str) -> str:
    return spoken_time(time.fromisoformat(value), locale.language)


def _values(times: list[int]) -> tuple[str, ...]:
    return tuple(f"{minutes % _DAY // 60:02}:{minutes % 60:02}" for minutes in times)


TYPE = ValueType(_find, _speak, _keyed, _correct, _is_within, shortfall)
