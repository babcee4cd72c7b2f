import random
import string
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu.languages import built_in_languages, language_table
from nlu.values import type_named
from nlu.values.base import Context, Limits, Locale
from nlu.values.reading import read, read_correction, read_keys
from nlu.values.spelling import symbols

NOW = datetime(2026, 3, 15, 12)
REFERENCE = "[A-Z]{2}[0-9]{4}"
CHOICES = {"red": ["crimson"], "blue": [], "light_blue": [], "doctor_patel": [], "doctor_meyer": [], "check_up": []}
POSTCODES = {
    "en-GB": "AA9A 9AA", "en-CA": "A9A 9A9", "en-IE": "D99 X9F9", "en-AU": "9999", "en": "99999", "ar": "99999",
    "cs": "999 99", "de": "99999", "de-AT": "9999", "es": "99999", "fr": "99999", "id": "99999", "it": "99999",
    "ko": "99999", "nl": "1999 AA", "pl": "99-999", "pt": "99999-999", "pt-PT": "9999-999", "ru": "999999",
    "th": "99999", "zh": "999999",
}  # fmt: skip


def context(language="en-GB", asked=True, **limits):
    return Context(Locale(language, NOW), Limits(**limits), asked)


def value_of(kind, text, language="en-GB", asked=True, **limits):
    candidates = read(type_named(kind), [(text, 1)], context(language, asked, **limits))
    return candidates[0].value if candidates else None


@pytest.mark.parametrize(
    ("language", "text", "code"),
    [
        ("en", "AB12", "AB12"),
        ("en", "um, it's a b one two, thanks", "AB12"),
        ("en", "alpha bravo twelve x-ray", "AB12X"),
        ("en", "B for Bravo, S as in sugar, 4", "BS4"),
        ("en", "P for Bravo 7", "B7"),
        ("en", "double B double seven", "BB77"),
        ("en", "double you kay nine", "WK9"),
        ("en", "e x 5 for y q", "EX54YQ"),
        ("en", "a b one oh four", "AB104"),
        ("en", "A B 1 5, sorry, 9", "AB19"),
        ("en", "the reference is N21ST", "N21ST"),
        ("en", "AB12 I want to cancel", "AB12"),
        ("en", "A B banana 1 2", None),
        ("en", "I am not sure", None),
        ("en", "I don't know", None),
        ("en", "not AB12", None),
        ("de", "A wie Anton, Doppel Be, sieben und vierzig", "ABB47"),
        ("fr", "c'est double vé, i grec, B comme Berthe, douze", "WYB12"),
        ("es", "be de Barcelona, uve doble, tres", "BW3"),
        ("it", "è Ancona Bologna uno due", "AB12"),
        ("pt", "é agá xis meia dois", "HX62"),
        ("nl", "de A van Anton, zet, acht", "AZ8"),
        ("pl", "ka jak Karol, igrek, pięć", "KY5"),
        ("cs", "dvojité vé, há, pět", "WH5"),
        ("id", "kodenya a be satu dua", "AB12"),
        ("ru", "АБ12", "AB12"),
        ("ru", "эй би один два", "AB12"),
        ("ar", "إيه بي واحد اثنان", "AB12"),
        ("ko", "에이비 일 이 삼입니다", "AB123"),
        ("th", "เอบีหนึ่งสองครับ", "AB12"),
        ("zh", "是AB一二三", "AB123"),
        ("sv", "AB 12 bravo", "AB12B"),
    ],
)
def test_a_code_is_read_however_it_is_spelt(language, text, code):
    assert value_of("code", text, language) == code


def test_the_limits_choose_among_readings():
    assert value_of("code", "0 B 1 O 3 4", pattern=REFERENCE) == "OB1034"
    assert value_of("code", "and B to for 6 ate", pattern=REFERENCE) == "NB2468"
    assert value_of("code", "A B 1 2", pattern="[A-Z]{2}-[0-9]{2}") == "AB-12"
    assert value_of("code", "O B O O O O O O 1", pattern="[A-Z]{2}[0-9]{7}") == "OB0000001"
    assert value_of("code", "double u 1", length=(3, 3)) == "UU1"
    assert value_of("code", "A B 1 2 3 4 5", pattern=REFERENCE) is None


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("code", "cancel AB1234 for me", "AB1234"),
        ("code", "my reference is x y 7 and I want to move it", "XY7"),
        ("code", "I want a table for 2 at 10am on the 21st", None),
        ("postcode", "I live at W2 0AB and need a nurse", "W2 0AB"),
        ("postcode", "can I have a 2 for 1 on it", None),
        ("name", "hello my name is Anna Meyer and I want to book", "Anna Meyer"),
        ("name", "my name is anna meyer need a slot", "Anna Meyer"),
        ("name", "my name is Anna and I'm after a slot", "Anna"),
        ("code", "I never got the code by SMS", None),
        ("name", "I'm calling about Anna Meyer", None),
        ("choice", "book a checkup for Monday", "check_up"),
        ("choice", "the second of May", None),
    ],
)
def test_a_request_gives_only_what_is_plainly_a_value(kind, text, value):
    assert value_of(kind, text, asked=False, choices=CHOICES if kind == "choice" else {}) == value


def test_digits_in_a_request_are_a_postcode_only_when_called_one():
    assert value_of("postcode", "ich überweise 10115 Euro", "de", asked=False) is None
    assert value_of("postcode", "meine Postleitzahl ist 10115", "de", asked=False) == "10115"


@pytest.mark.parametrize(
    ("language", "text", "postcode"),
    [
        ("en-GB", "my postcode is w two oh a bee", "W2 0AB"),
        ("en-GB", "and p 1 4 r are", "NP1 4RR"),
        ("en-GB", "m o 1 7 a a", "M01 7AA"),
        ("en-GB", "l s 2 7 j 8", "LS2 7JA"),
        ("en-GB", "12345", None),
        ("en-US", "nine oh two one oh", "90210"),
        ("en-US", "90210 1234", "90210-1234"),
        ("pl", "zero zero dziewięćset pięćdziesiąt", "00-950"),
        ("pl", "31-500 12", "31-512"),
        ("nl", "1012 ab", "1012 AB"),
        ("de-CH", "10115", None),
    ],
)
def test_a_postcode_has_its_regions_shape(language, text, postcode):
    assert value_of("postcode", text, language) == postcode


@pytest.mark.parametrize(
    ("kind", "language", "keys", "values"),
    [
        ("postcode", "pl", "00950", ["00-950"]),
        ("postcode", "en-GB", "20", []),
        ("code", "en", "0042", ["0042"]),
        ("choice", "en", "2", ["blue"]),
        ("choice", "en", "0", []),
    ],
)
def test_keys(kind, language, keys, values):
    asked = context(language, choices=CHOICES if kind == "choice" else {})
    assert [each.value for each in read_keys(type_named(kind), keys, asked)] == values


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "yes, my name is anna meyer, thanks", "Anna Meyer"),
        ("en", "it's Mary-Jane O'Neill", "Mary-Jane O'Neill"),
        ("en", "Mike McDonald", "Mike McDonald"),
        ("en", "my name is Anna and my surname is Meyer", "Anna Meyer"),
        ("en", "Kay Dee", "Kay Dee"),
        ("en", "J R Hartley", "J R Hartley"),
        ("en", "Smith, S M Y T H", "Smyth"),
        ("en", "Jay, J A Y", "Jay"),
        ("en", "Mike S M I T H", "Mike Smith"),
        ("en", "John Smith, that's S M Y T H", "John Smyth"),
        ("en", "John Smith j o n s m y t h", "Jon Smyth"),
        ("en", "p r i n c e", "Prince"),
        ("en", "P-R-I-N-C-E", "Prince"),
        ("en", "a double n a space lima echo echo", "Anna Lee"),
        ("en", "I don't know", None),
        ("de", "ich heiße Otto Müller, M Ü Doppel L E R", "Otto Müller"),
        ("fr", "je m'appelle Jean Le Gall", "Jean Le Gall"),
        ("es", "me llamo María de la Cruz", "María De La Cruz"),
        ("pl", "żet u ka", "Żuk"),
        ("ru", "меня зовут Анна Ким, ка и эм", "Анна Ким"),
        ("ar", "اسمي أحمد علي", "أحمد علي"),
        ("ko", "제 이름은 이지은입니다", "이지은"),
        ("th", "ผมชื่อสมชาย ใจดีครับ", "สมชาย ใจดี"),
        ("zh", "我叫张三", "张三"),
    ],
)
def test_a_name_is_said_or_spelt(language, text, name):
    assert value_of("name", text, language) == name


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("I'd like the crimson one please", ("red",)),
        ("light blue", ("light_blue",)),
        ("crimsen", ("red",)),
        ("Patel", ("doctor_patel",)),
        ("the doctor", ("doctor_patel", "doctor_meyer")),
        ("red or blue", ("red", "blue")),
        ("red, sorry, blue", ("blue",)),
        ("blue, not red", ("blue",)),
        ("not the red one, blue", ("blue",)),
        ("the second one", ("blue",)),
        ("I don't want red", ()),
        ("bread", ()),
    ],
)
def test_a_choice_is_found_in_a_sentence(text, readings):
    candidates = read(type_named("choice"), [(text, 1)], context(choices=CHOICES))
    assert tuple(value for each in candidates for value in (each.value, *each.rivals)) == readings


@pytest.mark.parametrize(
    ("language", "text", "red", "blue"),
    [
        ("pl", "nie czerwoną, poproszę niebieską", "czerwony", "niebieski"),
        ("ru", "синюю, а не красную", "красный", "синий"),
        ("de", "den blauen, nicht den roten", "rot", "blau"),
        ("zh", "不要红色要蓝色", "红色", "蓝色"),
        ("ko", "빨강 말고 파랑이요", "빨강", "파랑"),
    ],
)
def test_a_choice_may_be_inflected_or_denied(language, text, red, blue):
    candidates = read(type_named("choice"), [(text, 1)], context(language, choices={"r": [red], "b": [blue]}))
    assert [(each.value, each.rivals) for each in candidates] == [("b", ())]


@pytest.mark.parametrize(
    ("kind", "language", "before", "text", "after"),
    [
        ("code", "en", "AP12", "no, B not P", "AB12"),
        ("code", "en", "AP12", "no it's a B, not a P", "AB12"),
        ("code", "en", "AP12", "not P, B", "AB12"),
        ("code", "en", "AP12", "the second letter is B for Bravo", "AB12"),
        ("code", "en", "AB12", "the first digit is nine", "AB92"),
        ("code", "en", "AB12", "the last two digits are 45", "AB45"),
        ("code", "en", "AB12", "no, C D 3 4", "CD34"),
        ("code", "es", "AB12", "no, A B 3 4", "AB34"),
        ("code", "de", "AP12", "nicht P sondern B", "AB12"),
        ("code", "ko", "AP12", "피 말고 비요", "AB12"),
        ("code", "zh", "AP12", "不是P是B", "AB12"),
        ("postcode", "en-GB", "W2 0AB", "the last letter is D", "W2 0AD"),
        ("postcode", "pl", "00-950", "ostatnia cyfra to jeden", "00-951"),
        ("name", "en", "Anna Smith", "Y not I", "Anna Smyth"),
        ("name", "en", "Anna Smith", "no, S M Y T H", "Anna Smyth"),
        ("name", "en", "Anna Smith", "no, my name is Joan Baker", "Joan Baker"),
    ],
)
def test_one_part_is_corrected(kind, language, before, text, after):
    assert read_correction(type_named(kind), [(text, 1)], before, context(language))[0].value == after


def filled(shape, chance):
    return "".join(chance.choice({"A": string.ascii_uppercase, "9": string.digits}.get(each, each)) for each in shape)


@pytest.mark.parametrize("language", [*built_in_languages(), "sv"])
def test_codes_are_read_back_as_they_are_spoken(language):
    chance = random.Random(language)
    for _ in range(60):
        code = filled(chance.choices("A9", k=chance.randint(2, 10)), chance)
        assert value_of("code", type_named("code").speak(code, Locale(language, NOW), ""), language) == code


@pytest.mark.parametrize(("language", "shape"), POSTCODES.items())
def test_postcodes_are_read_back_as_they_are_spoken(language, shape):
    chance = random.Random(language)
    for _ in range(40):
        postcode = filled(shape, chance)
        said = type_named("postcode").speak(postcode, Locale(language, NOW), "")
        assert value_of("postcode", said, language) == postcode


@pytest.mark.parametrize("language", built_in_languages())
def test_every_name_and_spelling_word_gives_its_letter(language):
    table = language_table(language, "spelling.toml")
    assert list(table["letters"]) == list(string.ascii_uppercase)
    listed = [
        (letter, word) for key in ("letters", "spelling_words") for letter in table[key] for word in table[key][letter]
    ]
    wrong = [
        word
        for letter, word in listed
        if value_of("code", f"K, {word}, K", language, pattern="[A-Z]{3}") != f"K{letter}K"
    ]
    assert not wrong
    assert {"a", "bravo"} <= set(symbols(language))


@settings(max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["not", "double", "for", "B", "0", "last", "2nd", "sorry", ",", "-"]) | st.text(max_size=4)
    ),
    st.sampled_from(built_in_languages()),
    st.sampled_from(["code", "postcode", "name", "choice"]),
)
def test_any_text_gives_mentions_that_lie_within_it(words, language, kind):
    text, asked = " ".join(words), context(language, choices=CHOICES if kind == "choice" else {})
    assert all(0 <= each.start < each.end <= len(text) for each in type_named(kind).find(text, asked))
    assert all(type_named(kind).correct(text, "AB12", asked))
