"""A date of birth. It needs its day, month and year, and is pieced together when the recogniser has mangled it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rapidfuzz import fuzz, process

from nlu.values import days
from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.date_grammar import calendar_names, dates_table, parser_of, shortfall
from nlu.values.date_phrases import phrases
from nlu.values.date_speech import spoken_date, spoken_weekday
from nlu.values.grammar import Fields, Parser
from nlu.values.numerals import Token
from nlu.values.types import date as any_date

# The likelihoods of a date that is pieced together, and of one that needs a digit or a number to be left out.
_PIECED, _STRAY = 0.6, 0.2
_LEAST_MONTH_SIMILARITY = 75
_MOST_DIGITS = 12


def _find(text: str, context: Context) -> list[Mention]:
    context, language = _in_the_past(context), context.locale.language
    parser = parser_of(text, language)
    whole = phrases(parser, "date", context.asked, lambda fields: "year" in fields)
    mentions = [
        Mention(readings, *phrase.span(parser)) for phrase in whole if (readings := _readings(phrase.fields, context))
    ]
    if not context.asked:
        return mentions
    tokens = _repaired(parser.tokens, language)
    numbers = [token for token in tokens if token.number is not None]
    if mentions and all(
        any(each.start <= token.start and token.end <= each.end for each in mentions) for token in numbers
    ):
        return mentions
    guesses: dict[tuple[str, ...], float] = {}
    if 0 < len(_digits(numbers)) <= _MOST_DIGITS:
        month = _month(parser, language)
        for fields, likelihood in _around_month(numbers, month) if month else _from_digits(numbers, language):
            if readings := _readings(fields, context):
                guesses[readings] = max(likelihood, guesses.get(readings, 0))
    # A whole date stands, unless a better guess explains the numbers that it leaves over.
    for mention in mentions:
        guesses.pop(mention.readings, None)
    if mentions and max(guesses.values(), default=0) < _PIECED:
        return mentions
    rivals = [replace(mention, likelihood=_STRAY) for mention in mentions]
    return rivals + [Mention(each, numbers[0].start, numbers[-1].end, weight) for each, weight in guesses.items()]


def _repaired(tokens: Sequence[Token], language: str) -> list[Token]:
    """Joins a year whose last digit was written apart, as in "1950 8th" and "1980 to"."""
    misheard = dates_table(language).get("misheard", {})
    repaired = list(tokens)
    for index in range(len(tokens) - 1, 0, -1):
        decade, last = tokens[index - 1], tokens[index]
        units = last.number or (misheard.get(last.text, 0) if index == len(tokens) - 1 else 0)
        if re.fullmatch(r"(19|20)\d0", decade.digits) and 0 < units < 10:
            year = int(decade.digits) + units
            repaired[index - 1 : index + 1] = [Token(str(year), decade.start, last.end, year, False, str(year))]
            break
        if last.number is not None:
            break
    return repaired


def _month(parser: Parser, language: str) -> int | None:
    """The last that is named, or else one that a word resembles. Recognisers slip into English."""
    named = [fields["month"] for _, _, fields in parser.everywhere("month")]
    if named:
        return named[-1]
    names = {**calendar_names("en", "months"), **calendar_names(language, "months")}
    words = (token.text for token in parser.tokens if token.number is None and len(token.text) > 2)
    near = (
        process.extractOne(word, list(names), scorer=fuzz.ratio, score_cutoff=_LEAST_MONTH_SIMILARITY) for word in words
    )
    best = max(filter(None, near), key=lambda found: found[1], default=None)
    return names[best[0]] if best else None


def _around_month(numbers: Sequence[Token], month: int) -> Iterator[tuple[Fields, float]]:
    for at in range(1, len(numbers)):
        day, year = _digits(numbers[:at]), _digits(numbers[at:])
        if len(day) <= 2 and len(year) in (2, 4) and not any(token.is_ordinal for token in numbers[: at - 1]):
            yield {"day": int(day), "month": month, "year": int(year)}, _PIECED
        elif len(year) == 4:
            yield {"day": int(numbers[0].digits), "month": month, "year": int(year)}, _STRAY


def _from_digits(numbers: Sequence[Token], language: str) -> Iterator[tuple[Fields, float]]:
    digits = _digits(numbers)
    has_long_year = re.search(r"(19|20)\d\d$", digits)
    # In "18 1941" the month was lost. It is not the first of August.
    is_day = len(numbers[0].digits) == 2 and int(numbers[0].digits) <= 31
    for fields in days.splits(digits, language):
        if is_day and fields.get("first") not in (None, numbers[0].number):
            continue
        if fields["year"] >= 100 or not has_long_year:
            yield fields, _PIECED if len(digits) >= 6 else _STRAY
        elif len(numbers) == 1 and len(digits) > 4:
            yield fields, _STRAY
    if has_long_year and len(digits) == 9:
        for at in range(5):
            # A zero, or a digit that is written twice, is the likeliest to be the stray one.
            weight = _STRAY if digits[at] in ("0", digits[at + 1]) else _STRAY / 2
            yield from ((fields, weight) for fields in days.splits(digits[:at] + digits[at + 1 :], language))


def _digits(numbers: Sequence[Token]) -> str:
    return "".join(token.digits for token in numbers)


def _readings(fields: Fields, context: Context) -> tuple[str, ...]:
    return tuple(day.isoformat() for day in days.days_meant(fields, context))


def _correct(text: str, before: str, context: Context) -> tuple[str, ...]:
    old = date.fromisoformat(before)
    changes = any_date.changed_parts(text, old, context)
    if "first" in changes and "year" not in changes:
        return _readings({**changes, "year": old.year}, _in_the_past(context))
    parts = {name: changes[name] for name in ("day", "month", "year") if name in changes}
    if not parts or "first" in changes or len(parts) == 3 or _find(text, context):
        return ()
    return _readings({"day": old.day, "month": old.month, "year": old.year, **parts}, _in_the_past(context))


def _keyed(keys: str, context: Context) -> Sequence[str]:
    return any_date.keyed(keys, _in_the_past(context))


def _is_within(value: str, context: Context) -> bool:
    return days.is_within(value, _in_the_past(context))


def _speak(value: str, locale: Locale, style: str) -> str:
    day = date.fromisoformat(value)
    if style == "weekday":
        return spoken_weekday(day, locale.language)
    return spoken_date(day, locale.language, with_weekday=False, with_year=True)


def _in_the_past(context: Context) -> Context:
    return replace(context, limits=replace(context.limits, when="past"))


TYPE = ValueType(_find, _speak, _keyed, _correct, _is_within, shortfall)
