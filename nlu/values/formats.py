"""One value in one format, to be spoken or written. A service's values are first put into a type's own form."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal

import phonenumbers
from babel import dates, numbers

from nlu.languages import language_settings, language_table
from nlu.values import TYPE_NAMES, type_named, units
from nlu.values.base import Locale
from nlu.values.currencies import local_currency, region
from nlu.values.decimals import babel_locale

# With a leading zero or more digits than these, it is a reference and not a quantity.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]{1,9})?)?(Z|[+-][0-9]{2}:?[0-9]{2})?")
_DATE_AND_TIME = re.compile(f"{_DATE.pattern}[T ]{_TIME.pattern}")
_E164 = re.compile(r"\+[1-9][0-9]{6,14}")
_DICTATED = {
    "digits": re.compile(r"[0-9]{1,64}"),
    "code": re.compile(r"\w[\w -]{0,63}"),
    "postcode": re.compile(r"[A-Z0-9][A-Z0-9 -]{0,11}"),
}
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


def formatted(text: str, format: str, locale: Locale, spoken: bool) -> str:
    """A value that does not suit the format is left as it is."""
    name, _, style = format.partition(" ")
    language, value = locale.language, text.strip()
    words: str | None
    if "|" in format:
        words = _counted(value, [word.strip() for word in format.split("|")], language)
    elif name == "ordinal" or format == "number ordinal":
        words = _ordinal(value, locale, spoken)
    elif name == "amount" or units.is_currency(name):
        money = amount(value, local_currency(locale) if name == "amount" else name, language)
        words = _typed("amount", money, style, locale, spoken) if money else None
    elif name in TYPE_NAMES:
        own = _own_form(name, text if name == "text" else value, locale)
        words = own and _typed(name, own, style.strip(), locale, spoken)
    else:
        words = _by_shape(value, locale, spoken)
    return words or text


def as_text(value: object, kind: str, language: str) -> str:
    """What is known to be a number gets the language's separator, so that its point cannot be taken for a group's."""
    # Fifteen digits leave out the error of binary arithmetic.
    text = f"{Decimal(f'{value:.15g}') + 0:f}" if isinstance(value, float) else str(value)
    is_number = isinstance(value, float) or kind in ("number", "amount")
    return text.replace(".", numbers.get_decimal_symbol(babel_locale(language))) if is_number else text


def amount(text: str, currency: str, language: str) -> str | None:
    """In the type's own form. A currency that the value names is never changed."""
    figure, _, code = text.strip().rpartition(" ")
    if units.is_currency(code):
        text, currency = figure, code
    number = _number(text.strip(), language)
    if number is None:
        return None
    # The price of a unit may have more places than the currency, and must not be rounded.
    places = max(numbers.get_currency_precision(currency), len(f"{number:f}".partition(".")[2].rstrip("0")))
    return f"{number:.{places}f} {currency}"


def is_time(text: str, format: str, locale: Locale) -> bool:
    return (format == "time" or (not format and bool(_TIME.fullmatch(text)))) and bool(_own_form("time", text, locale))


def _by_shape(value: str, locale: Locale, spoken: bool) -> str | None:
    if _DATE_AND_TIME.fullmatch(value) and _moment(value, locale):
        written = str(dates.get_datetime_format("long", babel_locale(locale.language))).replace("'", "")
        pattern = language_table(locale.language, units.UNITS).get("date_and_time", written) if spoken else written
        return str(pattern).format(formatted(value, "time", locale, spoken), formatted(value, "date", locale, spoken))
    for shape, name in ((_DATE, "date"), (_TIME, "time"), (_E164, "phone")):
        if shape.fullmatch(value):
            return formatted(value, name, locale, spoken)
    return _decimal(value, locale.language)


def _own_form(name: str, value: str, locale: Locale) -> str | None:
    if name in _DICTATED:
        value = re.sub(r"(?<=.)[ -]", "", value) if name == "digits" else value.upper()
        return value if _DICTATED[name].fullmatch(value) else None
    if name == "number":
        return None if (number := _number(value, locale.language)) is None else f"{number:f}"
    if name in ("date", "birth_date"):
        moment = _moment(value, locale) if _DATE.match(value) else None
        return moment.date().isoformat() if moment else None
    if name == "time":
        moment = None if _DATE.fullmatch(value) else _moment(value.zfill(len("09:30")), locale)
        return f"{moment:%H:%M}" if moment else None
    if name == "phone":
        with suppress(phonenumbers.NumberParseException):
            phone = phonenumbers.parse(value, region(locale.language))
            # The parser would drop an extension, and any words around the number.
            if re.fullmatch(r"[0-9+() ./-]+", value) and phonenumbers.is_possible_number(phone):
                return phonenumbers.format_number(phone, phonenumbers.PhoneNumberFormat.E164)
        return None
    return value


def _typed(name: str, value: str, style: str, locale: Locale, spoken: bool) -> str:
    if spoken or name == "choice":
        return type_named(name).speak(value, locale, style)
    cldr = babel_locale(locale.language)
    if name == "amount":
        figure, currency = value.split()
        return numbers.format_currency(Decimal(figure), currency, locale=cldr, decimal_quantization=False)
    if name == "number":
        return numbers.format_decimal(Decimal(value), locale=cldr, decimal_quantization=False)
    if name in ("date", "birth_date"):
        return dates.format_date(date.fromisoformat(value), "EEEE" if style == "weekday" else "long", cldr)
    if name == "time":
        return dates.format_time(time.fromisoformat(value), "short", locale=cldr)
    if name == "phone":
        return phonenumbers.format_out_of_country_calling_number(phonenumbers.parse(value), "ZZ")
    return value


def _moment(value: str, locale: Locale) -> datetime | None:
    """In the bot's time zone, if it has an offset. A time alone is today's."""
    if _TIME.fullmatch(value):
        value = f"{locale.now.date()}T{value}"
    with suppress(ValueError, OverflowError):
        if _DATE.fullmatch(value) or _DATE_AND_TIME.fullmatch(value):
            moment = datetime.fromisoformat(value)
            return moment.astimezone(locale.now.tzinfo) if moment.tzinfo and locale.now.tzinfo else moment
    return None


def _number(value: str, language: str) -> Decimal | None:
    """As a program writes it, or as the locale does. None if those disagree, as they do on a German "1.234"."""
    readings = {Decimal(value)} if _NUMBER.fullmatch(value) else set()
    symbols = (numbers.get_group_symbol, numbers.get_decimal_symbol)
    group, point = (symbol(babel_locale(language)) for symbol in symbols)
    group = r"\s" if group.isspace() else re.escape(group)
    whole = rf"0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}({group}[0-9]{{3}}){{1,4}}"
    if re.fullmatch(rf"-?({whole})({re.escape(point)}[0-9]{{1,15}})?", value):
        readings.add(Decimal(re.sub(group, "", value).replace(point, ".")))
    return readings.pop() if len(readings) == 1 else None


def _decimal(value: str, language: str) -> str | None:
    if not _NUMBER.fullmatch(value) or _number(value, language) is None:
        return None
    return value.replace(".", numbers.get_decimal_symbol(babel_locale(language)))


def _counted(value: str, words: list[str], language: str) -> str:
    """The last word serves for the categories that have none. Of just two words, the first is the singular."""
    rule, number = babel_locale(language).plural_form, _number(value, language)
    categories = ["one"] if len(words) == 2 else [each for each in _PLURAL_CATEGORIES if each in {*rule.tags, "other"}]
    word = words[-1] if number is None else dict(zip(categories, words, strict=False)).get(rule(number), words[-1])
    return ("" if language_settings(language).unspaced else " ").join([_decimal(value, language) or value, word])


def _ordinal(value: str, locale: Locale, spoken: bool) -> str | None:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", value):
        return None
    if spoken and (words := type_named("number").speak(value, locale, "ordinal")) != value:
        return words
    patterns: Mapping[str, str] = language_table(locale.language, units.UNITS).get("ordinal", {"other": "{}"})
    return patterns.get(babel_locale(locale.language).ordinal_form(int(value)), patterns["other"]).format(value)
