"""A postcode, in the shape that the language tag's region gives it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from babel.core import get_global

from nlu.data.labels import primary
from nlu.languages import language_table
from nlu.values.alphabet import SPELLING, negations, places_after, words_of
from nlu.values.base import Context, Mention, ValueType
from nlu.values.respelling import respelt
from nlu.values.spelling import PLAIN, runs, shortfall, spoken

# The groups of a postcode, what is written between them, and the regions that have such postcodes.
_SHAPES = (
    (r"([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})", " ", "GB GG IM JE"),
    (r"([A-Z]\d[A-Z])(\d[A-Z]\d)", " ", "CA"),
    (r"([A-NP-Z]\d\d|D6W)([A-NP-Z\d]{4})", " ", "IE"),
    (r"([1-9]\d{3})([A-Z]{2})", " ", "NL"),
    (r"([A-Z]\d{4}[A-Z]{3}|\d{4})", "", "AR"),
    (r"(\d{5})(\d{4})?", "-", "US PR SA"),
    (r"(\d{2})(\d{3})", "-", "PL"),
    (r"(\d{4})(\d{3})", "-", "PT"),
    (r"(\d{5})(\d{3})", "-", "BR"),
    (r"(\d{3})(\d{4})", "-", "JP"),
    (r"(\d{3})(\d{2})", " ", "CZ GR SE SK"),
    (r"(\d{4})", "", "AT AU BE BG CH DK HU LI LU NO NZ PH TN VE ZA"),
    (r"(\d{5})", "", "CR DE DO DZ ES FI FR GT HR ID IQ IT JO KR KW MA MC MX MY PE PK TH TR UA UY"),
    (r"(\d{6})", "", "BY CN CO EC IN KG NG RO RU SG"),
    (r"(\d{7})", "", "CL IL"),
    (r"(\d{5}|\d{7})", "", "EG"),
    (r"(\d{3}|\d{5,6})", "", "TW"),
)
_ANY_SHAPE = r"((?=.*\d)[A-Z\d]{3,10})"

# British postcodes keep to these areas and last letters. Others are still taken, since areas can be added.
_BRITISH_AREAS = (
    "AB AL B BA BB BD BF BH BL BN BR BS BT BX CA CB CF CH CM CO CR CT CV CW DA DD DE DG DH DL DN DT DY E EC EH EN EX "
    "FK FY G GL GU GY HA HD HG HP HR HS HU HX IG IM IP IV JE KA KT KW KY L LA LD LE LL LN LS LU M ME MK ML N NE NG NN "
    "NP NR NW OL OX PA PE PH PL PO PR RG RH RM S SA SE SG SK SL SM SN SO SP SR SS ST SW SY TA TD TF TN TQ TR TS TW UB "
    "W WA WC WD WF WN WR WS WV YO ZE"
)
_USUAL_BRITISH = re.compile(rf"({_BRITISH_AREAS.replace(' ', '|')})\d\w? \d[^CIKMOV]{{2}}")
_UNUSUAL, _REPAIRED = 0.4, 0.2


@lru_cache(maxsize=64)
def _shape(language: str) -> tuple[str, str]:
    likeliest = get_global("likely_subtags").get(primary(language), "")
    parts = re.split("[-_]", language)[1:] + likeliest.split("_")[1:]
    region = next((part.upper() for part in parts if len(part) == 2), "")
    return next(((shape, gap) for shape, gap, regions in _SHAPES if region in regions.split()), (_ANY_SHAPE, ""))


def alphabet_of(language: str) -> str:
    return "A-Z0-9" if "A-" in _shape(language)[0] else "0-9"


def _canonical(characters: str, context: Context) -> str | None:
    shape, gap = _shape(context.locale.language)
    match = re.fullmatch(shape, characters)
    value = gap.join(filter(None, match.groups())) if match else None
    return value if value and context.limits.has_shape(value) else None


def _find(text: str, context: Context) -> list[Mention]:
    language = context.locale.language
    words = words_of(text, language)
    negated, cued = negations(words, language), places_after(words, language, "postcode_cues", 4)
    mentions = []
    for run in runs(words, language, alphabet_of(language)):
        readings = [*run.readings, *(_repairs(*run.readings[0], language) if context.asked else ())]
        fitting = ((value, likelihood) for each, likelihood in readings if (value := _canonical(each, context)))
        value, likelihood = max(fitting, key=lambda each: each[1] * _prior(each[0], language), default=("", 0))
        start, end = words[run.first].start, words[run.last - 1].end
        # Digits alone could be any number, unless they are written with the hyphen.
        stands_out = likelihood >= PLAIN and (value.isupper() or ("-" in value and text[start:end] == value))
        if value and run.first not in negated and (context.asked or stands_out or run.first in cued):
            mentions.append(Mention((value,), start, end, likelihood))
    return mentions


def _prior(value: str, language: str) -> float:
    return _UNUSUAL if _shape(language) == _SHAPES[0][:2] and not _USUAL_BRITISH.fullmatch(value) else 1


def _repairs(characters: str, likelihood: float, language: str) -> Iterator[tuple[str, float]]:
    """One letter was written twice, or one character was taken for another that sounds like it."""
    confusions = language_table(language, SPELLING).get("confusions", {})
    for at, each in enumerate(characters):
        others = confusions.get(each, []) + [""] * (each.isalpha() and characters[at + 1 : at + 2] == each)
        yield from ((characters[:at] + other + characters[at + 1 :], likelihood * _REPAIRED) for other in others)


def _keyed(keys: str, context: Context) -> list[str]:
    value = _canonical(keys.replace("*", ""), context)
    return [value] if value else []


def _correct(text: str, before: str, context: Context) -> list[str]:
    changed = respelt(text, re.sub("[ -]", "", before), context.locale.language)
    forms = (form for each in changed for form in dict.fromkeys((each, each.replace("O", "0"))))
    return [value for form in forms if (value := _canonical(form, context))]


TYPE = ValueType(
    _find,
    lambda value, locale, style: spoken(value, locale.language),
    keyed=_keyed,
    correct=_correct,
    shortfall=shortfall,
)
