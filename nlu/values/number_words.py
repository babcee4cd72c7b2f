"""A language's words for numbers: those of Unicode's locale data, and those that its numbers.toml adds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from nlu.languages import language_table
from nlu.text import UNSPACED, folded, unaccented

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# Korean has spaces, but its numbers run into one another and into their endings.
SINGLE = f"{UNSPACED}\u3007\uac00-\ud7a3"
_MARKS = "\u00ad\u0300-\u036f\u064b-\u065f\u0900-\u0963"
# Runs are bounded so that no later step is slow on a very long one.
PIECE = re.compile(rf"\d{{1,100}}|[{SINGLE}]|(?:[^\W\d_{SINGLE}]|[{_MARKS}]){{1,100}}|[^\s\u200b]")
_KEEPS_MARKS = re.compile(f"[{SINGLE}\u0400-\u04ff\u0900-\u0963]")
# Letters that writers and recognisers use for one another.
_VARIANTS = str.maketrans({"ё": "е", "ة": "ه", "ى": "ي", "’": "'", "\u00ad": None})
_SPELT = (*range(100), *range(100, 1000, 100), 1000, 2000)
_PLAIN_ORDINALS = ("spellout-ordinal", "spellout-ordinal-masculine", "spellout-ordinal-native-count")
_UNUSED_RULES = re.compile("year|days|verbose|financial")


@dataclass(frozen=True)
class Meaning:
    number: int
    is_ordinal: bool = False
    # It multiplies the number before it, as "thousand" does.
    is_scale: bool = False


@dataclass(frozen=True)
class NumberWords:
    # None for a phrase that only looks as if it held a number.
    meanings: Mapping[str, Meaning | None]
    beginnings: frozenset[str]
    # As in "twenty three", and as in "drei und zwanzig".
    tens_first: bool
    units_first: bool


def table(language: str) -> Mapping[str, Any]:
    return language_table(language, "numbers.toml")


@lru_cache(maxsize=8192)
def plain(piece: str) -> str:
    if piece.isdecimal():
        return "".join(str(int(digit)) for digit in piece)
    text = folded(piece)
    return (text if _KEEPS_MARKS.match(text) else unaccented(text)).translate(_VARIANTS)


def phrase_of(text: str) -> str:
    return " ".join("".join(map(plain, PIECE.findall(word))) for word in text.replace("-", " ").split())


@cache
def listed(language: str, name: str) -> frozenset[str]:
    return frozenset(map(phrase_of, table(language).get(name, ())))


@cache
def number_words(language: str) -> NumberWords:
    own = table(language)
    meanings: dict[str, Meaning | None] = {}
    # Where a cardinal and an ordinal are spelt alike, the cardinal is written last and stays.
    for stem, number in own.get("ordinal_stems", {}).items():
        meanings |= {phrase_of(stem + end): Meaning(number, True) for end in own.get("ordinal_endings", [""])}
    for kind in own.get("rules", ("ordinal", "cardinal|numbering")):
        for variety in (language, *own.get("varieties", ())):
            meanings |= {phrase_of(text): Meaning(number, kind == "ordinal") for text, number in _spelt(variety, kind)}
    meanings |= {phrase_of(word): Meaning(number) for word, number in own.get("cardinals", {}).items()}
    for scale, words in own.get("scales", {}).items():
        meanings |= dict.fromkeys(map(phrase_of, words), Meaning(int(scale), is_scale=True))
    meanings |= {text.replace(" ", ""): each for text, each in meanings.items() if re.match(f"[{SINGLE}]", text)}
    meanings |= dict.fromkeys(listed(language, "not_numbers"))
    three, twenty, both = (phrase_of("".join(spellings(language, number)[:1])) for number in (3, 20, 23))
    beginnings = frozenset(text[:end] for text in meanings for end in range(1, len(text) + 1))
    return NumberWords(meanings, beginnings, both.startswith(twenty), both.startswith(three))


def spellings(language: str, number: int, *, ordinal: bool = False) -> Sequence[str]:
    """Beginning with the one that is used in counting. Empty if Unicode has none."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    if engine := _engine(language):
        with suppress(ValueError, RbnfError):
            spelt = engine.format_number(number, FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL)
            texts = spelt.text_by_ruleset
            first = next((texts[name] for name in _PLAIN_ORDINALS if name in texts), spelt.text)
            return list(dict.fromkeys(text.replace("\u200b", "") for text in (first, *texts.values())))
    return []


def _spelt(language: str, kind: str) -> Iterator[tuple[str, int]]:
    from unicode_rbnf.engine import RbnfError

    if not (engine := _engine(language)):
        return
    thousands = tuple(table(language).get("scales", {}).get("1000", ()))
    for name, rules in engine.rulesets.items():
        if rules.is_private or not re.match(f"spellout-(?:{kind})", name) or _UNUSED_RULES.search(name):
            continue
        for number in _SPELT[kind == "ordinal" :]:
            with suppress(RbnfError):
                text = "".join(engine.iter_format_number(number, name)).replace("\u200b", "")
                # "Two thousand" is left to be put together, since it may be the end of "a hundred and two thousand".
                if text and (number < 1000 or not (" " in text or text.endswith(thousands))):
                    yield text, number


@cache
def _engine(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
