import re
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlu.languages import built_in_languages
from nlu.values import type_named
from nlu.values.base import Context, Limits, Locale
from nlu.values.reading import read, read_correction, read_keys
from nlu.values.types.date import key_order

# A Wednesday.
NOW = datetime(2026, 3, 11, 10, 20)
DATE, BIRTH_DATE, TIME = map(type_named, ("date", "birth_date", "time"))
LANGUAGES = [*built_in_languages(), "en-US"]
SEEDED = settings(derandomize=True, max_examples=30, deadline=None)


def context(language="en-GB", asked=True, **limits):
    return Context(Locale(language, NOW), Limits(**limits), asked)


def best(candidates):
    return " ".join((candidates[0].value, *candidates[0].rivals)) if candidates else ""


def heard(kind, text, language="en-GB", **limits):
    return best(read(kind, [(text, 1)], context(language, **limits)))


def mentioned(kind, text, language="en-GB"):
    return [" ".join(mention.readings) for mention in kind.find(text, context(language, asked=False))]


def table(text):
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    table("""
    en-GB | the 15th of the 5th | 2026-05-15
    en-GB | May the twenty first, twenty twenty seven | 2027-05-21
    en-GB | the fifteenth | 2026-03-15
    en-GB | three | 2026-04-03
    en-GB | 1505 | 2026-05-15
    en-GB | 15052027 | 2027-05-15
    en-GB | 2026-07-04 | 2026-07-04
    en-GB | the day after tomorrow | 2026-03-13
    en-GB | in three days | 2026-03-14
    en-GB | a week on Friday | 2026-03-20
    en-GB | Wednesday | 2026-03-18
    en-GB | next Friday | 2026-03-20 2026-03-13
    en-GB | this Wednesday | 2026-03-18 2026-03-11
    en-GB | 2 October 3 adults | 2026-10-02
    en-GB | next Monday | 2026-03-16
    en-GB | Friday next week | 2026-03-20
    en-GB | Friday the twelfth | 2026-03-12 2026-03-13
    en-GB | Friday 3 pm | 2026-03-13
    en-GB | May 5 10 am | 2026-05-05
    en-GB | Monday, no, Tuesday | 2026-03-17
    en-GB | the 2nd of next month | 2026-04-02
    en-GB | 5 January | 2027-01-05
    en-GB | 29 February | 2028-02-29
    en-GB | Monday the 31st of June |
    en-GB | 31/02/2027 |
    en-GB | 15 | 2026-03-15
    en-GB | one moment |
    en-GB | 03/04 | 2026-04-03
    en-US | 05/04 | 2026-05-04
    en-US | 25/04 | 2026-04-25
    en | 05/04 | 2026-05-04 2026-04-05
    de | 3.4. | 2026-04-03
    de | am fünfzehnten Mai | 2026-05-15
    de | Freitagmorgen | 2026-03-13
    nl | volgende week vrijdag | 2026-03-20
    es | mañana por la mañana | 2026-03-12
    pt | sexta | 2026-03-13
    fr | le premier avril | 2026-04-01
    it | fra due settimane | 2026-03-25
    pl | piętnastego | 2026-03-15
    cs | příští týden ve středu | 2026-03-18
    ru | двадцать первого мая | 2026-05-21
    id | Jumat minggu depan | 2026-03-20
    ar | بعد يومين | 2026-03-13
    zh | 下周五 | 2026-03-20
    ko | 오월 이십일 | 2026-05-20
    ko | 오월 이십일일이요 | 2026-05-21
    ko | 삼 일 후 | 2026-03-14
    th | 15 พฤษภาคม 2570 | 2027-05-15
    th | 15/5/70 | 2027-05-15
    sv | 15 maj | 2026-05-15
    xx | 2026-05-15 | 2026-05-15
    """),
)
def test_an_answer_gives_its_date(language, text, expected):
    assert heard(DATE, text, language) == expected


def test_limits_supply_what_a_date_leaves_out():
    assert heard(DATE, "the 15th", when="past") == "2026-02-15"
    assert heard(DATE, "Friday", when="past") == "2026-03-06"
    assert heard(DATE, "2 March") == "2026-03-02"
    assert heard(DATE, "2 March", when="future") == "2027-03-02"
    assert heard(DATE, "the 15th", least="2026-06-01") == "2026-06-15"
    assert heard(DATE, "yesterday", when="future") == ""


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    table("""
    en-GB | three | 15:00 03:00
    en-GB | at nine oh five | 09:05 21:05
    en-GB | 09:30 | 09:30
    en-GB | 1530 | 15:30
    en-GB | half past three in the afternoon | 15:30
    en-GB | ten to one p.m. | 12:50
    en-GB | quarter to midnight | 23:45
    en-GB | 12 a.m. | 00:00
    en-GB | at eight tomorrow evening | 20:00
    en-GB | good morning, at three please | 15:00 03:00
    en-GB | the 15th of May at 4pm | 16:00
    en-GB | in two hours | 12:20
    en-GB | 13:75 |
    en-GB | for 3 30 pm | 15:30
    fr | à trois heures trente | 15:30 03:30
    nl | om drie uur vanmiddag | 15:00
    cs | ve tři hodiny ráno | 03:00
    ru | в три часа дня | 15:00
    de | halb drei | 14:30 02:30
    de | fünf vor halb acht abends | 19:25
    nl | tien over half drie | 14:40 02:40
    es | a las cuatro menos cuarto de la tarde | 15:45
    pt | meio-dia e meia | 12:30
    fr | 15h30 | 15:30
    it | alle nove e un quarto di sera | 21:15
    pl | wpół do trzeciej | 14:30 02:30
    cs | čtvrt na tři | 14:15 02:15
    ru | полтретьего | 14:30 02:30
    id | jam setengah tiga sore | 14:30
    ar | الساعة الثالثة إلا ربع مساء | 14:45
    zh | 周五十点半 | 10:30 22:30
    ko | 오후 세 시 반이요 | 15:30
    th | สองทุ่มครึ่ง | 20:30
    xx | 15:30 | 15:30
    """),
)
def test_an_answer_gives_its_time(language, text, expected):
    assert heard(TIME, text, language) == expected


def test_opening_hours_settle_an_ambiguous_time():
    assert heard(TIME, "at three", least="08:00", most="18:00") == "15:00"
    assert heard(TIME, "at three", least="22:00", most="06:00") == "03:00"


@pytest.mark.parametrize(
    ("language", "text"),
    table("""
    en-GB | move Tuesday's appointment to Friday at three
    de | den Termin von Dienstag auf Freitag um drei verschieben
    nl | verzet de afspraak van dinsdag naar vrijdag om drie uur
    es | cambiar la cita del martes al viernes a las tres
    pt | mudar a consulta de terça para sexta às três
    fr | déplacer le rendez-vous de mardi à vendredi à trois heures
    it | spostare l'appuntamento di martedì a venerdì alle tre
    pl | przełożyć wizytę z wtorku na piątek o trzeciej
    cs | přesunout termín z úterý na pátek ve tři
    ru | перенести запись со вторника на пятницу в три часа
    id | pindahkan janji hari Selasa ke Jumat jam tiga
    ar | انقل موعد الثلاثاء إلى الجمعة الساعة الثالثة
    zh | 把周二的预约改到周五三点
    ko | 화요일 예약을 금요일 세 시로 바꿔 주세요
    th | เลื่อนนัดวันอังคารเป็นวันศุกร์สามโมง
    """),
)
def test_a_request_gives_every_mention(language, text):
    assert mentioned(DATE, text, language) == ["2026-03-17", "2026-03-13"]
    assert mentioned(TIME, text, language) == ["15:00 03:00"]


def test_a_mention_has_its_place_in_the_text():
    text = "Move Tuesday's appointment to Friday at three"
    found = [each for kind in (DATE, TIME) for each in kind.find(text, context(asked=False))]
    assert [text[each.start : each.end] for each in found] == ["Tuesday's", "Friday", "three"]


def test_a_range_of_hours_is_two_times():
    assert mentioned(TIME, "from 10 to 11") == ["10:00 22:00", "11:00 23:00"]


@pytest.mark.parametrize(
    ("language", "text"),
    table("""
    en-GB | may I book a table for four
    en-GB | I live on the 4th floor, at 12 Mill Lane
    en-GB | a room for one night
    en-GB | it went up to 12.50 pounds
    en-GB | this is the second time, are you open 24/7
    de | guten Morgen, ich habe eine Frage
    es | prefiero por la mañana
    pt | preciso da segunda via
    id | saya pergi minggu depan
    zh | 能不能早一点
    ko | 두 시간 기다렸어요
    """),
)
def test_a_request_with_no_date_or_time_gives_none(language, text):
    assert mentioned(DATE, text, language) == mentioned(TIME, text, language) == []


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    table("""
    en-GB | I was born on the third of June, nineteen oh eight | 1908-06-03
    en-GB | 3rd of the 6th 84 | 1984-06-03
    en-GB | 3 June 12 | 2012-06-03
    en-GB | 0306 1984 | 1984-06-03
    en-GB | 3:06 1984 | 1984-06-03
    en-GB | 030684 | 1984-06-03
    en-GB | 23006 1984 | 1984-06-23
    en-GB | 3rd June 1980 4th | 1984-06-03
    en-GB | 3rd June 1980 for | 1984-06-03
    en-GB | 3rd of Febuary 1984 | 1984-02-03
    en-US | six twenty three eighty four | 1984-06-23
    en-US | oh six oh three eighty four | 1984-06-03
    en | 6/3/1984 | 1984-06-03 1984-03-06
    pl-PL | 3 czerwiec 1984 rok | 1984-06-03
    zh | 八四年六月三号 | 1984-06-03
    ko | 84년 6월 3일 | 1984-06-03
    th | 3 มิถุนายน 2527 | 1984-06-03
    en-GB | 3rd of June |
    en-GB | June 1984 |
    en-GB | 1984 |
    en-GB | 23rd 1984 |
    en-GB | 3rd of June 2030 |
    en-GB | yesterday |
    """),
)
def test_a_birth_date_is_whole_and_past(language, text, expected):
    assert heard(BIRTH_DATE, text, language) == expected


def test_hypotheses_pool_their_evidence_for_a_birth_date():
    request = [("third of tune", 1), ("3rd June 1980", 0.5), ("3 6 1984", 0.4), ("3rd June 1980 4", 0.3)]
    assert best(read(BIRTH_DATE, request, context())) == "1984-06-03"


@pytest.mark.parametrize(
    ("name", "language", "before", "text", "expected"),
    table("""
    date | en-GB | 2026-04-05 | no, the fifteenth | 2026-04-15
    date | en-GB | 2026-04-05 | the fifteenth, not the fifth | 2026-04-15
    date | en-GB | 2026-04-05 | no, in May | 2026-05-05
    date | en-GB | 2026-12-05 | no, January | 2027-01-05
    date | en-GB | 2026-04-07 | no, Thursday | 2026-04-09
    date | en-GB | 2026-03-13 | no, next week | 2026-03-20
    date | en-GB | 2026-04-05 | no, tomorrow | 2026-03-12
    date | ru | 2026-04-05 | нет, в мае | 2026-05-05
    birth_date | en-GB | 1961-04-05 | 1971 | 1971-04-05
    birth_date | en-GB | 1961-04-05 | no, nineteen seventy one | 1971-04-05
    birth_date | en-GB | 1961-04-05 | seventy one | 1971-04-05
    birth_date | en-GB | 1961-04-05 | no, the 6th of May | 1961-05-06
    birth_date | en-GB | 1961-04-05 | no, May 1971 | 1971-05-05
    birth_date | en-GB | 1961-04-05 | 6 May 1971 | 1971-05-06
    time | en-GB | 03:15 | in the afternoon | 15:15
    time | en-GB | 15:00 | no, half past | 15:30
    time | en-GB | 15:15 | quarter to | 14:45
    time | en-GB | 20:00 | no, nine | 21:00
    time | en-GB | 15:00 | four, not three | 16:00
    time | de | 15:00 | nein, halb | 14:30
    time | es | 21:00 | no, por la mañana | 09:00
    time | zh | 03:00 | 不是，下午 | 15:00
    """),
)
def test_a_correction_changes_one_part(name, language, before, text, expected):
    assert best(read_correction(type_named(name), [(text, 1)], before, context(language))) == expected


@pytest.mark.parametrize(
    ("name", "language", "keys", "expected"),
    table("""
    date | en-GB | 03042026 | 2026-04-03
    date | en-US | 030426 | 2026-03-04
    date | zh | 20260403 | 2026-04-03
    date | de | 3*4*26 | 2026-04-03
    date | de | 31022026 |
    date | de | 03040000 |
    birth_date | de | 030456 | 1956-04-03
    birth_date | th | 03042499 | 1956-04-03
    time | de | 0930 | 09:30
    time | de | 330 | 15:30 03:30
    time | de | 1275 |
    """),
)
def test_keys_follow_the_locale(name, language, keys, expected):
    assert best(read_keys(type_named(name), keys, context(language))) == expected


def test_the_order_of_keys_comes_from_the_tag():
    assert [key_order(tag) for tag in ("en-GB", "en-US", "ko", "xx")] == ["dmy", "mdy", "ymd", "dmy"]


def test_a_date_is_spoken_in_each_format():
    locale = Locale("en-GB", NOW)
    assert [DATE.speak("2026-04-03", locale, style) for style in ("", "short", "long", "weekday")] == [
        "Friday, the third of April",
        "the third of April",
        "Friday, the third of April, twenty twenty-six",
        "Friday",
    ]
    assert DATE.speak("2027-04-03", Locale("en-US", NOW), "short") == "April third, twenty twenty-seven"


@pytest.mark.parametrize("language", LANGUAGES)
@SEEDED
@given(
    day=st.dates(date(2025, 6, 1), date(2027, 12, 31)),
    style=st.sampled_from(["", "short", "long"]),
    born=st.dates(date(1905, 1, 1), NOW.date()),
    clock=st.times(),
)
def test_what_is_spoken_reads_back(language, day, style, born, clock):
    for kind, value in ((DATE, str(day)), (BIRTH_DATE, str(born)), (TIME, f"{clock:%H:%M}")):
        text = kind.speak(value, Locale(language, NOW), style)
        assert heard(kind, text, language) == value, text
        assert language == "ko" or not re.search(r"\d", text)


PIECES = (
    "0 00 1 12 24 31 99 1900 2699 366 99999999 ٣ ² 3rd / . : - , * May next Friday ago in days at half past pm 点 일"
)


@pytest.mark.parametrize("language", ["en", "th", "ko", "xx"])
@settings(SEEDED, max_examples=100)
@given(pieces=st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=8), gap=st.sampled_from(["", " "]))
def test_any_text_gives_only_real_values(language, pieces, gap):
    text = gap.join(pieces)
    for kind, before, form in (
        (DATE, "2028-02-29", "%Y-%m-%d"),
        (BIRTH_DATE, "1960-01-31", "%Y-%m-%d"),
        (TIME, "23:45", "%H:%M"),
    ):
        values = [value for mention in kind.find(text, context(language)) for value in mention.readings]
        for value in [*values, *kind.correct(text, before, context(language)), *kind.keyed(text, context(language))]:
            assert datetime.strptime(value, form).strftime(form) == value


def test_only_a_language_with_no_grammar_falls_short():
    assert [language for language in [*LANGUAGES, "sv"] if DATE.shortfall(language)] == ["sv"]
