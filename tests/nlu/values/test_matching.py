from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu.values import TYPE_NAMES
from nlu.values.base import Context, Locale
from nlu.values.matching import matches


def gives(kind, expected, *texts, language="en-GB"):
    request = [(text, 0.5**rank) for rank, text in enumerate(texts)]
    return matches(kind, expected, request, Context(Locale(language, datetime(2026, 3, 15, 12))))


@pytest.mark.parametrize(
    ("kind", "expected", "text"),
    [
        ("postcode", "W2 0AB", "w 2 0 a b"),
        ("postcode", "w20ab", "w 2 0 a p"),
        ("postcode", "SW1A 1AA", "s w 1 1 a a"),
        ("postcode", "SW1A 1AA", "f w 1 1 a a"),
        ("postcode", "SW1A 1AA", "s w 1 elephant 1 a a"),
        ("name", "Stephen Clarke", "my name is Steven Clark"),
        ("name", "Zoë O'Neill", "z o e o n e i l l"),
        ("birth_date", "1971-05-15", "15th of May 1971"),
        ("code", "ab-12", "alpha bravo one two"),
        ("digits", "0042", "oh oh four two"),
    ],
)
def test_a_field_matches_despite_mishearing(kind, expected, text):
    assert gives(kind, expected, text)


@pytest.mark.parametrize(
    ("kind", "expected", "text"),
    [
        ("postcode", "W2 0AB", "w 2 0 x y"),
        ("name", "Anna Richardson", "Peter Richardson"),
        ("name", "Anna Richardson", "Richardson"),
        ("birth_date", "1971-05-15", "16th of May 1971"),
        ("code", "AB12", "A B 1 3"),
        ("number", "12.5", "125"),
    ],
)
def test_another_value_does_not_match(kind, expected, text):
    assert not gives(kind, expected, text)


def test_any_hypothesis_may_match():
    assert gives("code", "AB12", "A P 1 2", "A B 1 2")
    assert not gives("code", "AB12")


@pytest.mark.parametrize(
    ("kind", "values", "joiner"),
    [
        ("postcode", ["W2 0AB", "N1 9GU", "LS2 7JA", "M4 5DL"], " or maybe "),
        ("postcode", ["W2 0AB", "N1 9GU", "LS2 7JA", "M4 5DL"], ", sorry, "),
        ("name", ["Anna Meyer", "John Smith", "Lucy Brown"], ", "),
        ("birth_date", ["1971-05-15", "1980-06-16", "1990-07-17"], " or "),
    ],
)
def test_a_list_of_guesses_counts_as_one_at_most(kind, values, joiner):
    assert sum(gives(kind, value, joiner.join(values)) for value in values) <= 1


@pytest.mark.parametrize("kind", TYPE_NAMES)
@pytest.mark.parametrize("expected", ["", " ", "-", None])
def test_an_empty_field_matches_nothing(kind, expected):
    assert not gives(kind, expected, "", "-", "a", "0")


@settings(max_examples=100, deadline=None)
@given(st.sampled_from(TYPE_NAMES), st.text(), st.sampled_from(["W2 0AB", "Anna Meyer", "15 May 1971"]))
def test_a_malformed_field_never_raises(kind, expected, text):
    assert gives(kind, expected, text) in (True, False)
