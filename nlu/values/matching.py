"""Whether what a caller said gives a field of their record, allowing for mishearing.

Each hypothesis counts for one value only, its last, so a caller gains nothing by listing several. The allowances
were set on half of EVI's callers, so that fewer than one in a thousand pass with somebody else's value.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel, Levenshtein

from nlu.data.examples import Request
from nlu.languages import language_table
from nlu.values import type_named
from nlu.values.alphabet import SPELLING, bare, words_of
from nlu.values.base import Context, Mention
from nlu.values.reading import allows
from nlu.values.spelling import runs
from nlu.values.types.name import divided
from nlu.values.types.postcode import alphabet_of

_MOST_HYPOTHESES, _LONGEST_TEXT, _LONGEST_FIELD = 20, 300, 100
# Of one hypothesis: "at three" has two, and a mangled date may have more.
_MOST_READINGS = 4
_ALIKE_NAME, _ALIKE_WORD = 0.8, 0.5

Matcher = Callable[[str], bool]


def matches(type_name: str, expected: str, request: Request, context: Context) -> bool:
    """`expected` is in the type's own form, though case, accents and spacing may differ."""
    return matcher(type_name, request, context)(expected)


def matcher(type_name: str, request: Request, context: Context) -> Matcher:
    """Reads the request once, to compare it with any number of records."""
    texts = [text[-_LONGEST_TEXT:] for text, _ in sorted(request, key=lambda each: -each[1])[:_MOST_HYPOTHESES]]
    context = replace(context, asked=True)
    heard = {value for text in texts for value in _last_values(type_name, text, context)}
    if type_name == "name":
        compare = _names(heard, context.locale.language)
    elif type_name == "postcode":
        compare = _postcodes(heard, texts, context.locale.language)
    else:
        compare = _exact(type_name, heard)
    return lambda expected: (
        isinstance(expected, str) and 0 < len(expected.strip()) <= _LONGEST_FIELD and compare(expected)
    )


def _last_values(type_name: str, text: str, context: Context) -> Sequence[str]:
    kind = type_named(type_name)
    mentions = kind.find(text, context)
    last_start = max((mention.start for mention in mentions), default=0)
    rivals: list[Mention] = sorted(
        (each for each in mentions if each.end > last_start), key=lambda each: -each.likelihood
    )
    values = [value for mention in rivals for value in mention.readings if allows(kind, value, context)]
    # The rivals of a choice are the other choices that were named.
    return [] if type_name == "choice" and len(values) > 1 else values[:_MOST_READINGS]


def _exact(type_name: str, heard: set[str]) -> Matcher:
    # A number's sign and point are part of it.
    plain = str.strip if type_name in ("number", "amount") else _characters
    wanted = set(map(plain, heard)) - {""}
    return lambda expected: plain(expected) in wanted


def _characters(text: str) -> str:
    return re.sub(r"[\s_.,/'’()+-]", "", bare(text)).upper()


def _postcodes(heard: set[str], texts: Sequence[str], language: str) -> Matcher:
    exact = set(map(_characters, heard))
    near = set(exact)
    sounds = {ord(each): group[0] for group in language_table(language, SPELLING).get("rhymes", ()) for each in group}
    for text in texts:
        found = list(runs(words_of(text, language), language, alphabet_of(language)))
        near.update(value for run in found[-1:] for value, _ in run.readings[:_MOST_READINGS])
        # A word that was not understood splits the postcode, and counts as the one mistake.
        near.add("".join(run.readings[0][0] for run in found))

    def compare(expected: str) -> bool:
        wanted = _characters(expected)
        if wanted in exact or len(wanted) < 5:
            return wanted in exact
        # One mistake of any kind, and where there are letters a second, if it is between two that sound alike.
        close = (each for each in near if Levenshtein.distance(each, wanted) <= (1 if wanted.isdigit() else 2))
        return any(Levenshtein.distance(each.translate(sounds), wanted.translate(sounds)) <= 1 for each in close)

    return compare


def _names(heard: set[str], language: str) -> Matcher:
    said = {"".join(_sounds(name, language)) for name in heard} - {""}

    def compare(expected: str) -> bool:
        words = _sounds(expected, language)
        close = (each for each in said if Indel.normalized_similarity(each, "".join(words)) >= _ALIKE_NAME)
        # Each word must be like its own, or a long surname would let in the whole family.
        return any(min(map(_likeness, divided(each, words), words)) >= _ALIKE_WORD for each in close)

    return compare


def _likeness(heard: str, wanted: str) -> float:
    """One vowel for another counts as half a mistake."""
    outlines = [re.sub("[AEIOUY]+", "A", word) for word in (heard, wanted)]
    return (Levenshtein.normalized_similarity(heard, wanted) + Levenshtein.normalized_similarity(*outlines)) / 2


def _sounds(name: str, language: str) -> list[str]:
    """The words of a name, written so that those that sound the same are the same."""
    words = [_characters(word) for word in name.split()]
    for spelling, sound in language_table(language, SPELLING).get("same_sounds", {}).items():
        words = [word.replace(spelling, sound) for word in words]
    return [re.sub(r"(.)\1+", r"\1", word) for word in words if word]
