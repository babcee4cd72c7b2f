"""A language's spelling.toml, ready for looking up the words of a text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from nlu.languages import language_table
from nlu.text import folded, unaccented
from nlu.values.numerals import tokens

SPELLING = "spelling.toml"
LETTER_TABLES = ("letters", "own_letters", "spelling_words")


@dataclass(frozen=True)
class Word:
    """A token with its accents, which tell one letter's name from another's."""

    text: str
    written: str
    start: int
    end: int
    # Empty unless it is a number.
    digits: str = ""
    is_ordinal: bool = False


@dataclass(frozen=True)
class Phrase:
    """Words that spelling.toml lists."""

    start: int
    end: int
    # The list or table that has them.
    role: str
    characters: str = ""


def words_of(text: str, language: str) -> list[Word]:
    words = []
    for token in tokens(text, language):
        written = text[token.start : token.end]
        if token.number is None and re.fullmatch("[가-힣]+", written):
            # Korean joins letters' names, and endings, into one word.
            words += [Word(each, each, at, at + 1) for at, each in enumerate(written, token.start)]
        else:
            plain = folded(written).replace("’", "'")
            words.append(Word(plain, written, token.start, token.end, token.digits, token.is_ordinal))
    return words


def bare(text: str) -> str:
    """Without case or accents. A Korean syllable becomes its letters."""
    return unaccented(folded(text)).replace("ł", "l").replace("ø", "o")


def phrases_at(words: Sequence[Word], start: int, language: str) -> list[Phrase]:
    """Longest first."""
    meanings, prefixes = _vocabulary(language)
    found: list[Phrase] = []
    said: tuple[str, ...] = ()
    for end in range(start + 1, len(words) + 1):
        said += (words[end - 1].text,)
        if said not in prefixes:
            break
        found[:0] = [Phrase(start, end, role, characters) for role, characters in meanings.get(said, ())]
    return found


def phrases(words: Sequence[Word], language: str, *roles: str) -> Iterator[Phrase]:
    """From left to right, with no overlap."""
    reached = 0
    for start in range(len(words)):
        found = [each for each in phrases_at(words, start, language) if each.role in roles]
        if found and start >= reached:
            reached = found[0].end
            yield found[0]


def places_after(words: Sequence[Word], language: str, role: str, reach: int) -> set[int]:
    """The positions of the few words that follow each such phrase."""
    return {at for each in phrases(words, language, role) for at in range(each.end, each.end + reach)}


def negations(words: Sequence[Word], language: str) -> set[int]:
    """The positions straight after "not". A word that also means "no", as in "no, AB12", denies nothing."""
    return places_after(words, language, "negations", 1) - places_after(words, language, "sorry", 1)


@lru_cache(maxsize=64)
def _vocabulary(language: str) -> tuple[Mapping[tuple[str, ...], list[tuple[str, str]]], set[tuple[str, ...]]]:
    table = language_table(language, SPELLING)
    entries = [
        *(each for each in table.items() if each[0] not in ("confusions", "inflections", "rhymes", "same_sounds")),
        ("spelling_words", language_table("en", SPELLING)["spelling_words"]),
    ]
    meanings = defaultdict(list)
    for role, listed in entries:
        for characters, texts in listed.items() if isinstance(listed, dict) else [("", listed)]:
            for text in texts:
                meanings[tuple(word.text for word in words_of(text, language))].append((role, characters))
    for said, meant in list(meanings.items()):
        meanings.setdefault(tuple(map(unaccented, said)), meant)
    return dict(meanings), {said[:length] for said in meanings for length in range(1, len(said) + 1)}
