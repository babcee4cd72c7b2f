"""What a language calls each currency and its hundredth, and which currency a region has."""

from datetime import date
from decimal import Decimal
from functools import cache, lru_cache

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies

from nlu.data.labels import primary
from nlu.values.base import Locale
from nlu.values.decimals import babel_locale
from nlu.values.number_phrases import Phrases
from nlu.values.number_words import table

# Currencies that go by one name. It means the first of them, unless another is the one that is expected.
_NAMESAKES = (
    ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD"), ("GBP", "EGP"), ("MXN", "ARS", "COP", "CLP", "UYU", "PHP"),
    ("CZK", "SEK", "NOK", "DKK"), ("SAR", "QAR", "OMR"), ("AED", "MAD"), ("KWD", "JOD", "IQD", "DZD", "TND", "BHD"),
    ("RUB", "BYN"), ("INR", "PKR"), ("EUR",), ("CHF",), ("JPY",), ("CNY",), ("KRW",), ("THB",), ("IDR",), ("PLN",),
    ("BRL",),
)  # fmt: skip
_SYMBOLS = {"£": "GBP", "€": "EUR", "R$": "BRL", "₽": "RUB", "₩": "KRW", "฿": "THB", "₹": "INR", "US$": "USD"}
# Between them, these take every plural form of the built-in languages.
_COUNTS = (0, 1, 2, 3, 5, 11, 100, 1.5)


@cache
def region(language: str) -> str:
    """The tag's, or else the one where the language is most spoken."""
    likely = get_global("likely_subtags").get(primary(language), "en_US")
    subtags = [*language.split("-")[1:], *likely.split("_")[1:]]
    return next((each.upper() for each in subtags if len(each) == 2), "US")


def local_currency(locale: Locale) -> str:
    return _currency_of(region(locale.language), locale.now.date())


@lru_cache(maxsize=256)
def _currency_of(territory: str, day: date) -> str:
    return next(reversed(get_territory_currencies(territory, day)), "USD")


@cache
def units(language: str, expected: str) -> Phrases:
    """Each name and symbol, meaning its currency's code."""
    codes = [*(code for family in _NAMESAKES for code in family), expected]
    names = [(get_currency_name(code, count, babel_locale(language)), code) for code in codes for count in _COUNTS]
    names += [(code, code) for code in (*(family[0] for family in _NAMESAKES), expected)]
    names += [*_SYMBOLS.items(), ("¥", "CNY" if expected == "CNY" else "JPY")]
    names.append(("$", expected if _family(expected) in ("USD", "MXN") else "USD"))
    for code, words in table(language).get("currencies", {}).items():
        names += [(word, expected if _family(expected) == code else code) for word in words]
    return Phrases(dict.fromkeys(names), language)


@cache
def hundredths(language: str, expected: str) -> Phrases:
    """A name that several currencies share, as they do "cent", means the expected one or else the first."""
    lists = table(language).get("hundredths", {})
    names = [(word, code) for code, words in reversed(lists.items()) for word in words]
    return Phrases([*names, *((word, expected) for word in _names(language, "hundredths", expected))], language)


def unit_name(currency: str, count: Decimal, locale: Locale) -> str:
    """The short name, if that would be understood as this currency."""
    local = local_currency(locale)
    is_plain = currency == (local if _family(local) == _family(currency) else _family(currency))
    short = _form(locale.language, "currencies", currency, count) if is_plain else ""
    return short or get_currency_name(currency, count, babel_locale(locale.language))


def hundredth_name(currency: str, count: int, language: str) -> str:
    return _form(language, "hundredths", currency, Decimal(count))


def _form(language: str, kind: str, currency: str, count: Decimal) -> str:
    if not (forms := _names(language, kind, currency)):
        return ""
    plurals, plural = table(language).get("plurals", ["other"]), babel_locale(language).plural_form(count)
    return forms[min(int(plurals.index(plural if plural in plurals else "other")), len(forms) - 1)]


def _names(language: str, kind: str, currency: str) -> list[str]:
    lists = table(language).get(kind, {})
    return list(lists.get(currency) or lists.get(_family(currency), ()))


def _family(currency: str) -> str:
    return next((family[0] for family in _NAMESAKES if currency in family), currency)
