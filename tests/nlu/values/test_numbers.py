from datetime import datetime
from decimal import Decimal

import phonenumbers
import pytest
from babel.numbers import get_currency_precision
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu.languages import built_in_languages
from nlu.values import type_named
from nlu.values.base import Context, Limits, Locale
from nlu.values.currencies import local_currency, region
from nlu.values.number_words import spellings
from nlu.values.numerals import key, tokens
from nlu.values.reading import read, read_correction, read_keys
from nlu.values.types.digits import digit_words, symbols, with_words

NOW = datetime(2026, 3, 15, 12)
KINDS = ("digits", "number", "amount", "phone")
LANGUAGES = built_in_languages()
seeded = settings(derandomize=True, max_examples=25, deadline=None)


def context(language="en-GB", asked=True, **limits):
    return Context(Locale(language, NOW), Limits(**limits), asked)


def values(kind, text, *arguments, **options):
    return [each.value for each in read(type_named(kind), [(text, 1)], context(*arguments, **options))]


def best(*arguments, **options):
    return next(iter(values(*arguments, **options)), None)


def speak(kind, value, language, style=""):
    return type_named(kind).speak(value, Locale(language, NOW), style)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "nineteen eighty four", [19, 84]),
        ("en", "one hundred and two hundred", [100, "and", 200]),
        ("en", "12.50", [12, ".", 50]),
        ("en", "twenty-first or 21st x-ray", ["21.", "or", "21.", "x", "-", "ray"]),
        ("de", "neunzehnhundertvierundachtzig, zwanzig drei", [1984, ",", 20, 3]),
        ("es", "dos y veinte", [2, "y", 20]),
        ("fr", "septante et un, huitante", [71, ",", 80]),
        ("pl", "dwudziestego pierwszego", ["21."]),
        ("cs", "pětadvacátého", ["25."]),
        ("ru", "две тысячи пятого, 15-го", ["2005.", ",", "15."]),
        ("id", "seribu lima ratus", [1500]),
        ("ar", "مائة وإحدى عشر", [111]),
        ("ar", "مائة وخمسة وعشرين", [125]),
        ("zh", "两千五，两千零五，第3", [2500, ",", 2005, ",", "第", "3."]),
        ("ko", "내일 5만 3천", ["내", "일", 53000]),
        ("xx", "007 a", [7, "a"]),
    ],
)
def test_each_whole_number_is_one_token(language, text, expected):
    found = tokens(text, language)
    assert [f"{t.number}." if t.is_ordinal else t.number if t.digits else t.text for t in found] == expected


def test_tokens_keep_their_places_and_leading_zeros():
    text = "Größe ＯＫ 007"
    assert [text[token.start : token.end] for token in tokens(text, "de")] == text.split()
    assert (key(text, "de"), tokens(text, "de")[-1].digits) == (("grosse", "ok", "007"), "007")


@pytest.mark.parametrize("language", LANGUAGES)
@seeded
@given(st.integers(0, 2100) | st.integers(0, 99_999_999))
def test_a_number_in_words_is_read(language, number):
    assert [token.number for token in tokens(spellings(language, number)[0], language)] == [number]


@pytest.mark.parametrize(
    ("language", "text", "digits"),
    [
        ("en", "It's 12-34, 5 6.", "123456"),
        ("en", "oh seven double five, triple 2", "0755222"),
        ("en", "double 55 1", "551"),
        ("en", "twenty-three, twenty, three, nineteen", "2320319"),
        ("en", "four hundred and five, two hundred, 0 1", "40520001"),
        ("en", "Oh, I have forgotten it", None),
        ("en", "Oh, it's double oh 12", "0012"),
        ("en", "the one I have is 1 2 3 4 5 6", "123456"),
        ("en", "two thousand and five", "2005"),
        ("en", "one five, sorry, nine", "19"),
        ("en", "123455, no, sorry, 123456", "123456"),
        ("en", "No, it's 123456.", "123456"),
        ("de", "null zwo dreiundzwanzig einhundertzwölf", "0223112"),
        ("de", "sieben und vierzig", "47"),
        ("de", "hundertzwölf", "112"),
        ("fr", "zéro six, quatre-vingt-dix-sept, soixante et onze, deux fois cinq", "06977155"),
        ("fr", "47 19 26 quatre-vingt", "47192680"),
        ("fr", "nonante-neuf", "99"),
        ("es", "Cero, tres, treinta y ocho", "0338"),
        ("pt", "três meia nove", "369"),
        ("it", "uno ventuno zero", "1210"),
        ("ru", "семь, сорок два, ноль", "7420"),
        ("zh", "幺三八，零零五", "138005"),
        ("zh", "三个八两个五", "88855"),
        ("ko", "공일공 일이삼", "010123"),
        ("ko", "네, 47192638이요", "47192638"),
        ("ar", "١٢٣ خمسة", "1235"),
        ("th", "หนึ่งสองสาม", "123"),
        ("sv", "tjugotre 4", "234"),
    ],
)
def test_digits_are_read_from_numerals_and_words(language, text, digits):
    assert best("digits", text, language) == digits


def test_an_unknown_word_among_digits_is_never_free():
    find = type_named("digits").find
    assert [each.likelihood for each in find("123 um 456", context())] == [1]
    assert max(each.likelihood for each in find("123 fork 456", context())) < 1


def test_the_length_chooses_among_readings_but_a_short_group_is_still_found():
    assert best("digits", "eight hundred five five", length=(5, 5)) == "80055"
    assert best("digits", "Oh, 1234", length=(4, 4)) == "1234"
    assert best("digits", "one two five, sorry, three four five six", length=(6, 6)) == "123456"
    assert type_named("digits").find("123", context(length=(6, 6)))[0].readings == ("123",)


def test_a_bot_may_add_words_for_digits():
    extra = {"digit_0": ["zip"], "double": ["a pair of"]}
    assert read(with_words(extra), [("zip a pair of seven oh", 1)], context())[0].value == "0770"
    assert {"zip", "a pair of", "oh", "nine"} <= set(symbols("en-GB", extra))
    assert digit_words("de-DE")["1"][0] == "eins"


@pytest.mark.parametrize(
    ("kind", "language", "text", "value"),
    [
        ("number", "en", "minus twelve point oh five", "-12.05"),
        ("number", "en", "1,234.50", "1234.5"),
        ("number", "en", "one point five million", "1500000"),
        ("number", "en", "2.5 million", "2500000"),
        ("number", "en", "two and a half", "2.5"),
        ("number", "en", "one twenty", "120"),
        ("number", "en", "four, I think, for that one", "4"),
        ("number", "en", "six, not five", "6"),
        ("number", "en", "what is the point", None),
        ("number", "en", "12:30 on 1.2.2020", None),
        ("number", "de", "1.234", "1234"),
        ("number", "de", "1,234", "1.234"),
        ("number", "fr", "12 345,6", "12345.6"),
        ("number", "zh", "三点一四", "3.14"),
        ("amount", "en-GB", "twelve pounds fifty", "12.50 GBP"),
        ("amount", "en-GB", "£1,234.5", "1234.50 GBP"),
        ("amount", "en-GB", "half a million", "500000.00 GBP"),
        ("amount", "en-GB", "one two five pounds", "125.00 GBP"),
        ("amount", "en-GB", "a pound fifty", "1.50 GBP"),
        ("amount", "zh", "十二块五分", "12.05 CNY"),
        ("amount", "en-GB", "fifty p", "0.50 GBP"),
        ("amount", "en-GB", "20", "20.00 GBP"),
        ("amount", "en-GB", "20 euros for 2", "20.00 EUR"),
        ("amount", "en-GB", "one fifty dollars", "150.00 USD"),
        ("amount", "en-GB", "1.2345 pounds", None),
        ("amount", "en-AU", "five dollars and five cents", "5.05 AUD"),
        ("amount", "de", "zwölf Euro fünfzig", "12.50 EUR"),
        ("amount", "es-MX", "dos millones de pesos", "2000000.00 MXN"),
        ("amount", "pt-BR", "R$ 1.200,50", "1200.50 BRL"),
        ("amount", "id", "Rp50.000", "50000 IDR"),
        ("amount", "zh", "十二块五", "12.50 CNY"),
        ("amount", "zh", "三块五毛二", "3.52 CNY"),
        ("amount", "ko", "오만 원이요", "50000 KRW"),
        ("phone", "en-GB", "oh two oh, seven nine four six, double oh double oh", "+442079460000"),
        ("phone", "en-GB", "plus 33 1 23 45 67 89", "+33123456789"),
        ("phone", "en-US", "0044 20 7946 0000", "+442079460000"),
        ("phone", "en-US", "one eight hundred five five five oh one double nine", "+18005550199"),
        ("phone", "en-US", "555 0199", None),
    ],
)
def test_an_answer_is_read(kind, language, text, value):
    assert best(kind, text, language) == value


def test_twelve_fifty_is_ambiguous_unless_the_limits_settle_it():
    (open_ended,) = read(type_named("amount"), [("twelve fifty", 1)], context())
    (limited,) = read(type_named("amount"), [("twelve fifty", 1)], context(least="100", currency="EUR"))
    assert (open_ended.value, open_ended.rivals) == ("12.50 GBP", ("1250.00 GBP",))
    assert (limited.value, limited.rivals) == ("1250.00 EUR", ())


@pytest.mark.parametrize(
    ("kind", "text", "found"),
    [
        ("digits", "cancel my appointment, the number is 123456", ["123456"]),
        ("digits", "123 is my flat and 456 my room", []),
        ("digits", "can I spend 250000 when I am abroad", []),
        ("digits", "it was on 12/03/26", []),
        ("amount", "pay 50 to my landlord", ["50.00 GBP"]),
        ("amount", "open a dollar account", []),
        ("amount", "pay 2 bills at 5", []),
        ("amount", "a transfer to 12345678", []),
        ("amount", "I lost 20 pounds 10 minutes ago", ["20.00 GBP"]),
        ("amount", "was it $5 or €6", ["5.00 USD", "6.00 EUR"]),
        ("number", "that one, a table for 4 on the 3rd, under £50", ["4"]),
        ("phone", "ring 020 7946 0000 about order 123456", ["+442079460000"]),
    ],
)
def test_a_request_gives_only_what_is_plain(kind, text, found):
    assert values(kind, text, asked=False, length=(6, 6) if kind == "digits" else None) == found


@pytest.mark.parametrize(
    ("kind", "language", "before", "text", "after"),
    [
        ("digits", "en", "123455", "no, the last digit is six", "123456"),
        ("digits", "en", "123455", "the last one is a six, not a five", "123456"),
        ("digits", "en", "123455", "the last two are six seven", "123467"),
        ("digits", "en", "123455", "no, the third digit is nine", "129455"),
        ("digits", "en", "123455", "the second to last is 0", "123405"),
        ("digits", "en", "123455", "it starts with 77", "773455"),
        ("digits", "en", "123455", "eight, not four", "123855"),
        ("digits", "en", "123455", "six, not five", None),
        ("digits", "en", "123455", "the ninth is 1", None),
        ("digits", "en", "121534", "no, fifty", "125034"),
        ("digits", "en", "123455", "no, it's 654321", "654321"),
        ("digits", "de", "123455", "nein, die letzte ist eine sechs", "123456"),
        ("digits", "fr", "123455", "l'avant-dernier est un six", "123465"),
        ("digits", "zh", "123455", "最后一位是六", "123456"),
        ("number", "en", "115", "no, fifty", "150"),
        ("number", "en", "15", "no, sixty", "60"),
        ("amount", "en-GB", "15.00 EUR", "no, fifty", "50.00 EUR"),
        ("amount", "en-GB", "12.15 GBP", "no, fifty pence", "12.50 GBP"),
        ("amount", "en-GB", "12.15 GBP", "no, euros, not pounds", "12.15 EUR"),
        ("amount", "en-GB", "15.00 GBP", "twenty, not fifteen", "20.00 GBP"),
        ("phone", "en-GB", "+442079460000", "it ends in 12", "+442079460012"),
    ],
)
def test_one_part_is_corrected(kind, language, before, text, after):
    limited = context(language, length=(6, 6) if kind == "digits" else None)
    found = read_correction(type_named(kind), [(text, 1)], before, limited)
    assert (found[0].value if found else None) == after


@pytest.mark.parametrize(
    ("kind", "keys", "found"),
    [
        ("digits", "007", ["007"]),
        ("digits", "0*7", []),
        ("number", "012*50", ["12.5"]),
        ("number", "*5", ["0.5"]),
        ("number", "1*2*3", []),
        ("number", "101", []),
        ("amount", "12*5", ["12.50 GBP"]),
        ("amount", "12*505", []),
        ("amount", "*", []),
        ("phone", "02079460000", ["+442079460000"]),
        ("phone", "*33123456789", ["+33123456789"]),
        ("phone", "020", []),
    ],
)
def test_keys_are_read_within_the_limits(kind, keys, found):
    assert [each.value for each in read_keys(type_named(kind), keys, context(most="100"))] == found


@pytest.mark.parametrize(
    ("kind", "language", "value", "style", "text"),
    [
        ("digits", "en", "007", "", "0 0 7"),
        ("number", "de", "-12.5", "", "minus 12 Komma 5"),
        ("number", "en", "21", "ordinal", "twenty-first"),
        ("number", "pl", "22", "ordinal", "dwudziesty drugi"),
        ("number", "cs", "3", "ordinal", "třetí"),
        ("number", "ru", "3", "ordinal", "третий"),
        ("amount", "en-GB", "1234.50 GBP", "", "1234 pounds 50"),
        ("amount", "en-GB", "1.01 GBP", "", "1 pound 1 penny"),
        ("amount", "en-GB", "0.50 GBP", "", "50 pence"),
        ("amount", "en-AU", "2.00 USD", "", "2 US dollars"),
        ("amount", "de", "1.00 EUR", "", "ein Euro"),
        ("amount", "es", "12.50 EUR", "", "12 euros con 50"),
        ("amount", "pl", "22.05 PLN", "", "22 złote 5 groszy"),
        ("amount", "ru", "21.00 RUB", "", "21 рубль"),
        ("phone", "en-GB", "+442079460000", "", "0 2 0, 7 9 4 6, 0 0 0 0"),
        ("phone", "de", "+447400123456", "", "plus 4 4, 7 4 0 0, 1 2 3, 4 5 6"),
    ],
)
def test_values_are_spoken_as_people_say_them(kind, language, value, style, text):
    assert speak(kind, value, language, style) == text


@st.composite
def spoken_values(draw, language):
    number = Decimal(draw(st.integers(-300, 300) | st.integers(0, 10**9))) / draw(st.sampled_from([1, 100]))
    currency = draw(st.sampled_from([local_currency(Locale(language, NOW)), "EUR", "USD", "GBP", "CAD"]))
    places = get_currency_precision(currency)
    example = phonenumbers.example_number(draw(st.sampled_from([region(language), "GB", "US", "IT"])))
    phone = phonenumbers.format_number(example, phonenumbers.PhoneNumberFormat.E164)
    return [
        ("digits", draw(st.text("0123456789", min_size=1, max_size=16)), ""),
        ("number", f"{number:f}", ""),
        ("number", str(draw(st.integers(1, 120))), "ordinal"),
        ("amount", f"{number if places else int(number):.{places}f} {currency}", ""),
        ("phone", f"{phone[:-3]}{draw(st.integers(0, 999)):03}", ""),
    ]


@pytest.mark.parametrize("language", [*LANGUAGES, "en-GB", "en-CA", "es-MX", "pt-PT", "ar-SA", "de-CH", "sv"])
@seeded
@given(data=st.data())
def test_what_is_spoken_is_read_back(language, data):
    for kind, value, style in data.draw(spoken_values(language)):
        assert best(kind, speak(kind, value, language, style), language) == value


WORDS = ["one", "oh", "double", "hundred", "million", "and", "point", "minus", "sorry", "not", "last", "pounds", "p"]
MARKS = [*"0159 .,-:$+零十万点块毛이و", "9" * 30]


@settings(seeded, max_examples=300)
@given(
    st.text(max_size=40) | st.lists(st.sampled_from([*(f" {word} " for word in WORDS), *MARKS])).map("".join),
    st.sampled_from(["en", "zh", "ko", "ar", "fr", "xx"]),
    st.booleans(),
)
def test_any_text_reads_as_a_value_or_as_nothing(text, language, asked):
    for kind, before in zip(KINDS, ("1234", "15", "12.15 GBP", "+442079460000"), strict=True):
        found = read_correction(type_named(kind), [(text, 1)], before, context(language, asked))
        assert all(value.isascii() for value in (*values(kind, text, language, asked), *(f.value for f in found)))
