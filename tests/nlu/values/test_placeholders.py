from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu.languages import built_in_languages
from nlu.values import TYPE_NAMES, type_named
from nlu.values.base import Locale
from nlu.values.placeholders import PLACEHOLDER, MissingValue, fill, format_problem

NOW = datetime(2026, 3, 2, 12, tzinfo=ZoneInfo("Europe/London"))
FORMATS = [*TYPE_NAMES, "date long", "date weekday", "name spelt", "number ordinal", "ordinal", "GBP", "day|days"]


def filled(template, value, language="en-GB", kind=None, spoken=True):
    return fill(template, {"x": value}, {"x": kind} if kind else {}, Locale(language, NOW), spoken)


def said(kind, value, language="en-GB", style=""):
    return type_named(kind).speak(value, Locale(language, NOW), style)


def test_a_placeholder_has_a_name_and_may_have_a_format():
    found = PLACEHOLDER.finditer("{a} {b:date long} {c:day|days} { d } {}")
    assert [each.groups() for each in found] == [("a", None), ("b", "date long"), ("c", "day|days")]


@pytest.mark.parametrize("format", FORMATS)
def test_known_formats_have_no_problem(format):
    assert format_problem(format) is None


@pytest.mark.parametrize("format", ["money", "gbp", "ABC", "GBP long", "date lnog", "time long", "day|", ".2f", ""])
def test_an_unknown_format_is_named(format):
    assert f"'{format}'" in format_problem(format)


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        " \n",
        "\x00",
        True,
        {"a": 1},
        float("nan"),
        float("-inf"),
        "None",
        "[object Object]",
        [],
        [1, None],
        [[1]],
    ],
)
def test_what_stands_in_for_a_value_is_missing(value):
    with pytest.raises(MissingValue) as raised:
        filled("You have {x:amount}.", value)
    assert raised.value.placeholder == "{x}"
    assert raised.value.args == ("{x}",)


def test_an_absent_value_is_missing():
    with pytest.raises(MissingValue, match="other"):
        filled("{other}", 1)


@pytest.mark.parametrize("language", built_in_languages())
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("digits", "004711"), ("code", "AB12CD"), ("postcode", "W2 0AB"), ("number", "-12.5"), ("number", "1.234"),
        ("amount", "12.50 GBP"), ("amount", "1.234 KWD"), ("phone", "+442079460000"), ("date", "2026-03-04"),
        ("birth_date", "1984-05-15"), ("time", "15:30"), ("choice", "check_up"), ("name", "Anna Meyer"),
        ("text", "2026-03-04"),
    ],
)  # fmt: skip
def test_a_callers_value_is_spoken_by_its_type(language, kind, value):
    assert filled("{x}", value, language, kind) == said(kind, value, language)


@pytest.mark.parametrize(
    ("template", "value", "kind", "own_form"),
    [
        ("{x:amount}", 12.5, "amount", "12.50 GBP"),
        ("{x:EUR}", "12", "amount", "12.00 EUR"),
        ("{x:EUR}", "12 USD", "amount", "12.00 USD"),
        ("£{x}", 1234.5, "amount", "1234.50 GBP"),
        ("£{x}", "1,234.50", "amount", "1234.50 GBP"),
        ("£{x}", -3, "amount", "-3.00 GBP"),
        ("£{x}", 0.345, "amount", "0.345 GBP"),
        ("£{x:amount}", 5, "amount", "5.00 GBP"),
        ("{x} €", 0.1 + 0.2, "amount", "0.30 EUR"),
        ("USD {x}", 7, "amount", "7.00 USD"),
        ("{x:code}", "ab12", "code", "AB12"),
        ("{x:digits}", 4711, "digits", "4711"),
        ("{x:phone}", "020 7946 0000", "phone", "+442079460000"),
        ("{x}", "+442079460000", "phone", "+442079460000"),
        ("{x}", "2026-03-04", "date", "2026-03-04"),
        ("{x}", "15:30:00", "time", "15:30"),
        ("{x:time}", "9:30", "time", "09:30"),
        ("{x:time}", "2026-07-04T14:30:00Z", "time", "15:30"),
        ("{x:date}", "2026-07-04T23:30:00Z", "date", "2026-07-05"),
    ],
)
def test_a_services_value_is_spoken_as_the_type_that_is_named_or_implied(template, value, kind, own_form):
    assert filled(template, value) == said(kind, own_form)


@pytest.mark.parametrize(
    ("language", "template", "value", "expected"),
    [
        ("en", "You have {x} pounds.", 250.75, "You have 250.75 pounds."),
        ("en", "You have {x} pounds.", "1", "You have 1 pound."),
        ("en", "In {x} days.", 1.0, "In 1 day."),
        ("en", "In {x} working days.", 1, "In 1 working day."),
        ("en", "{x} parcels, 2 boxes", 1, "1 parcel, 2 boxes"),
        ("en", "{x} deliveries", 1, "1 delivery"),
        ("en", "{x} boxes", 1, "1 box"),
        ("en", "{x} days", 21, "21 days"),
        ("en", "Gate {x} closes soon.", 1, "Gate 1 closes soon."),
        ("en", "Press {x}. Days vary.", 1, "Press 1. Days vary."),
        ("de", "In {x} Tagen.", 1, "In 1 Tag."),
        ("fr", "{x} semaines", 1, "1 semaine"),
        ("ru", "{x} дней", 1, "1 день"),
        ("de", "{x} Prozent", 12.5, "12,5 Prozent"),
        ("de", "{x} Euro", "1.234", "1.234 Euro"),
        ("de", "{x} Meter", 1.234, "1,234 Meter"),
        ("en", "{x:day|days}", 1, "1 day"),
        ("en", "{x:day|days}", 0, "0 days"),
        ("en", "{x:day|days}", "a few", "a few days"),
        ("es", "{x:día|días}", 2, "2 días"),
        ("ru", "{x:день|дня|дней|дня}", [21, 3, 11, 1.5], "21 день, 3 дня, 11 дней или 1,5 дня"),
        ("cs", "{x:den|dny|dní}", 5, "5 dní"),
        ("en", "{x:ordinal}", 23, "twenty-third"),
        ("pl", "{x:ordinal}", 3, "trzeci"),
        ("en-GB", "{x}", ["red", "green", "blue"], "red, green or blue"),
        ("de", "{x:text}", 12.5, "12.5"),
        ("en", "£{x:text}", "12.50", "£12.50"),
    ],
)
def test_words_agree_with_their_value_and_language(language, template, value, expected):
    assert filled(template, value, language) == expected


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("{x}", 1234567), ("{x}", "007"), ("{x}", "2026-02-30"), ("{x}", "25:61"), ("{x}", "1.2.3"), ("£{x}", "zero"),
        ("£{x} million", 2.5), ("${x}k", 40), ("ALL {x} of them", 3), ("{x} £5 notes", 3), ("{x} pm", "03:30"),
        ("{x:date}", "soon"), ("{x:time}", "2026-03-04"), ("{x:phone}", "020 7946 0000 or 111"), ("{x:ordinal}", 2.5),
        ("{x:GBP}", "free"), ("{x:digits}", "-12"), ("£{x}", "9" * 1000),
    ],
)  # fmt: skip
def test_anything_else_is_spoken_as_given(template, value):
    assert filled(template, value) == PLACEHOLDER.sub(str(value), template)


def test_a_date_with_a_time_has_both():
    assert filled("{x}", "2026-03-04 15:30") == f"{said('date', '2026-03-04')} at {said('time', '15:30')}"


def test_a_date_takes_a_style():
    assert filled("{x:date long}", "2026-03-04") == said("date", "2026-03-04", style="long")


@pytest.mark.parametrize(
    ("language", "template", "rest"), [("de", "um {x} Uhr.", "um {}."), ("es", "a las {x}.", "a {}.")]
)
def test_a_word_for_the_hour_is_not_said_twice(language, template, rest):
    assert filled(template, "15:30", language) == rest.format(said("time", "15:30", language))
    assert filled(template, "15:30", language, spoken=False) == template.format(x="15:30")


def test_a_dollar_is_the_regions_own():
    assert filled("${x}", 5, "en-AU") == said("amount", "5.00 AUD", "en-AU")


def test_a_sign_belongs_to_one_placeholder_and_may_be_a_value():
    text = fill("{n} £{a}, {a} {unit}", {"n": 2, "a": 5, "unit": "EUR"}, {}, Locale("en-GB", NOW), spoken=False)
    assert text == "2 £5.00, €5.00"


def test_values_are_not_read_as_templates():
    values = {"a": ["{b}", "{0}"], "b": r"\1 {a}"}
    assert fill("{a}; {b}", values, {}, Locale("en", NOW)) == r"{b} or {0}; \1 {a}"


@pytest.mark.parametrize(
    ("language", "kind", "value", "expected"),
    [
        ("en-GB", "amount", "1234.50 GBP", "£1,234.50"),
        ("de", "amount", "1234.50 EUR", "1.234,50\N{NO-BREAK SPACE}€"),
        ("en-GB", "date", "2026-03-04", "4 March 2026"),
        ("en-US", "birth_date", "1984-05-15", "May 15, 1984"),
        ("de", "time", "15:30", "15:30"),
        ("en-GB", "phone", "+442079460000", "+44 20 7946 0000"),
        ("en-GB", "code", "AB12CD", "AB12CD"),
        ("en-GB", "digits", "004711", "004711"),
        ("en-GB", "choice", "check_up", "check up"),
    ],
)
def test_a_text_message_has_values_as_they_are_written(language, kind, value, expected):
    assert filled("{x}", value, language, kind, spoken=False) == expected


def test_a_written_ordinal_keeps_its_numerals():
    assert filled("{x:ordinal}", [1, 12, 23], spoken=False) == "1st, 12th or 23rd"


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from(["{x}", "£{x}", "{x} days", *(f"{{x:{format}}}" for format in FORMATS)]),
    st.text("0123456789+-.,: AT{}", min_size=1).filter(str.strip)
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.dates().map(str)
    | st.datetimes().map("{}Z".format)
    | st.integers(10**6, 10**15).map("+{}".format),
    st.sampled_from([*built_in_languages(), "sw", "xx"]),
    st.booleans(),
)
def test_any_value_gives_words_in_any_format(template, value, language, spoken):
    assert filled(template, value, language, spoken=spoken).strip()
