"""A text as tokens, in which each whole number is one token, whether it is in words or in numerals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nlu.data.labels import primary
from nlu.values.number_words import PIECE, SINGLE, Meaning, listed, number_words, plain, table

_IS_SINGLE = re.compile(f"[{SINGLE}]").match
# One that joins two words, which within a number is as good as a space.
_HYPHEN = re.compile(rf"(?<=[^\W\d{SINGLE}])-(?=[^\W\d])")
_LONGEST_AFFIX = 3


@dataclass(frozen=True)
class Token:
    # Folded, and unaccented in Latin scripts: a word, a character of an unspaced script, a mark or a whole number.
    text: str
    # Positions in the original text.
    start: int
    end: int
    number: int | None = None
    is_ordinal: bool = False
    # A number's digits, with any leading zeros as written.
    digits: str = ""


@dataclass(frozen=True)
class _Part:
    """A word or phrase with one meaning, of which numbers are put together."""

    text: str
    start: int
    end: int
    meaning: Meaning | None = None


@dataclass(frozen=True)
class _Term:
    """One of the numbers that add up to a whole one."""

    number: int
    # What is added to it must be less than this.
    room: int
    # The index of the part after it.
    end: int


def tokens(text: str, language: str) -> list[Token]:
    """So "nineteen eighty four" gives 19 and 84, "two thousand and five" 2005, and "12.50" gives 12, a stop and 50."""
    return list(_tokens(text, primary(language)))


def key(phrase: str, language: str) -> tuple[str, ...]:
    """The texts of a phrase's tokens, for matching word lists."""
    return tuple(token.text for token in _tokens(phrase, primary(language)))


def _tokens(text: str, language: str) -> Iterator[Token]:
    hyphens = {found.start() for found in _HYPHEN.finditer(text)}
    pieces = [_Part(plain(each[0]), *each.span()) for each in PIECE.finditer(text) if each.start() not in hyphens]
    parts = list(_parts([each for piece in pieces if piece.text for each in _unprefixed(piece, language)], language))
    index = 0
    while index < len(parts):
        first = parts[index]
        if first.start - 1 in hyphens:
            yield Token("-", first.start - 1, first.start)
        if not first.meaning:
            yield Token(first.text, first.start, first.end)
            index += 1
            continue
        number, end = _whole(parts, index, language)
        digits = first.text if end == index + 1 and first.text.isdecimal() else str(number)
        suffix = _ordinal_suffix(parts, end, language)
        is_ordinal = bool(suffix) or _is_ordinal(parts[end - 1]) or _follows_ordinal_prefix(parts, index, language)
        end += suffix
        yield Token(_joined(parts[index:end]), first.start, parts[end - 1].end, number, is_ordinal, digits)
        index = end


def _unprefixed(word: _Part, language: str) -> list[_Part]:
    words, rest = number_words(language), word.text[1:]
    if word.text[0] in listed(language, "prefixes") and (rest in words.meanings or f"{rest} " in words.beginnings):
        return [_Part(word.text[0], word.start, word.start + 1), _Part(rest, word.start + 1, word.end)]
    return [word]


def _joined(parts: Sequence[_Part]) -> str:
    return "".join(" " * (at > 0 and parts[at - 1].end < part.start) + part.text for at, part in enumerate(parts))


def _is_ordinal(part: _Part) -> bool:
    return bool(part.meaning and part.meaning.is_ordinal)


def _parts(pieces: Sequence[_Part], language: str) -> Iterator[_Part]:
    """The longest phrase that is known, at each place."""
    words, counters = number_words(language), listed(language, "counters")
    index, after_number = 0, False
    while index < len(pieces):
        first, phrase, end = pieces[index], "", index
        before = pieces[index - 1] if index and pieces[index - 1].end == first.start else None
        if not (counters and before and _IS_SINGLE(before.text) and not after_number and before.text not in counters):
            for at in range(index, len(pieces)):
                phrase += " " * (at > index and pieces[at - 1].end < pieces[at].start) + pieces[at].text
                if phrase not in words.beginnings:
                    break
                end = at + 1 if phrase in words.meanings else end
        if first.text.isdecimal():
            found = [replace(first, meaning=Meaning(int(first.text)))]
        elif end == index:
            found = [_compound(first, language)]
        elif meaning := words.meanings[phrase := _joined(pieces[index:end])]:
            found = [_Part(phrase, first.start, pieces[end - 1].end, meaning)]
        else:
            found = list(pieces[index:end])
        yield from found
        index, after_number = max(end, index + 1), bool(found[-1].meaning)


def _compound(word: _Part, language: str) -> _Part:
    """Such as "hundertzwölf". A word that is not wholly one number stays as it is."""
    words, joiners = number_words(language), listed(language, "joiners")
    if not table(language).get("compounds"):
        return word
    whole_word = word.text
    for short, full in table(language).get("elisions", {}).items():
        whole_word = whole_word.replace(short, full)
    # The first way that was found to reach each position.
    ways: dict[int, list[_Part]] = {0: []}
    for start in range(len(whole_word)):
        for end in range(start + 1, len(whole_word) + 1 if start in ways else 0):
            text = whole_word[start:end]
            if (meaning := words.meanings.get(text)) or (start and text in joiners):
                # Every part has the whole word's position, by which they are known to belong together.
                ways.setdefault(end, [*ways[start], _Part(text, word.start, word.end, meaning)])
            elif text not in words.beginnings and not any(joiner.startswith(text) for joiner in joiners):
                break
    parts = ways.get(len(whole_word))
    if not parts or (whole := _whole(parts, 0, language))[1] < len(parts):
        return word
    return replace(word, meaning=Meaning(whole[0], _is_ordinal(parts[-1])))


def _whole(parts: Sequence[_Part], start: int, language: str) -> tuple[int, int]:
    """The number that begins here, and the index after it."""
    words, joiners = number_words(language), listed(language, "joiners")
    terms: list[_Term] = []
    index = start
    while index < len(parts):
        is_joined = bool(terms) and parts[index].text in joiners and index + 1 < len(parts)
        part = parts[index := index + is_joined]
        if not (meaning := part.meaning):
            break
        number, is_numeral, index = meaning.number, part.text.isdecimal(), index + 1
        room = 1 if is_numeral else 10 ** (len(str(number)) - len(str(number).rstrip("0")))
        room = room if number >= 100 or (number >= 20 and words.tens_first) else 1
        if not terms:
            terms.append(_Term(number, room, index))
            if _is_fraction(parts, start):
                break
        elif meaning.is_scale and not is_joined and (lesser := [term for term in terms if term.room < number]):
            greater, times = terms[: -len(lesser)], sum(term.number for term in lesser)
            # Thai and Spanish count thousands of millions, but nobody counts hundreds of hundreds.
            if not 0 < times < max(number, 100) or (greater and times * number >= greater[-1].room):
                terms = greater or terms
                break
            terms = [*greater, _Term(times * number, number, index)]
        elif 0 < number < terms[-1].room and not part.text.startswith("0"):
            if terms[-1].room == 10 and (is_joined or is_numeral):
                break
            is_clipped = table(language).get("clipped") and number < 10 and not is_joined and not _scales(parts, index)
            terms.append(_Term(number * terms[-1].room // 10 if is_clipped else number, room, index))
        elif is_joined and 0 < terms[-1].number < 10 and number in range(20, 100, 10) and not is_numeral:
            if not (words.units_first or part.start == parts[start].start) or parts[index - 3].text.isdecimal():
                break
            terms[-1] = _Term(terms[-1].number + number, 1, index)
        else:
            break
        # In Polish both words of "twenty first" are ordinals.
        if meaning.is_ordinal and not (room == 10 and index < len(parts) and _is_ordinal(parts[index])):
            break
    return sum(term.number for term in terms), terms[-1].end


def _scales(parts: Sequence[_Part], index: int) -> bool:
    return any(part.meaning and part.meaning.is_scale for part in parts[index : index + 1])


def _is_fraction(parts: Sequence[_Part], index: int) -> bool:
    """In "1.5 million" it is not the 5 that is multiplied."""
    return index > 1 and bool(re.fullmatch(r"\d+[.,]\d+", _joined(parts[index - 2 : index + 1])))


def _ordinal_suffix(parts: Sequence[_Part], index: int, language: str) -> int:
    """How many parts make the numeral before them an ordinal."""
    if not parts[index - 1].text.isdecimal():
        return 0
    for size in range(_LONGEST_AFFIX, 0, -1):
        written = _joined(parts[index - 1 : index + size]).removeprefix(parts[index - 1].text).removeprefix("-")
        if index + size <= len(parts) and written in listed(language, "ordinal_suffixes"):
            return size
    return 0


def _follows_ordinal_prefix(parts: Sequence[_Part], index: int, language: str) -> bool:
    """The prefix keeps its own tokens, since in Thai it also ends words such as "date"."""
    if not (prefixes := listed(language, "ordinal_prefixes")):
        return False
    before = ["".join(part.text for part in parts[at:index]).rstrip("-") for at in range(max(0, index - 6), index)]
    return not prefixes.isdisjoint(before) and listed(language, "not_numbers").isdisjoint(before)
