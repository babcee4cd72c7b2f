"""Letters and digits that are dictated.

Each word of a text may stand for several things: "for" is a 4, or the middle of "B for Bravo". The ways to read a run
of such words are searched together, so that the shape of the value can choose among them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nlu.languages import language_table
from nlu.text import UNSPACED
from nlu.values.alphabet import LETTER_TABLES, SPELLING, Phrase, Word, bare, phrases_at

# From this likelihood up, a reading took no guess.
PLAIN = 0.8
# Stands among the characters where the caller said "sorry".
RESTART = "|"
_SOUND_ALIKE, _SHORT_WORD, _ZERO_FOR_O, _O_FOR_ZERO = 0.6, 0.4, 0.5, 0.3
_BEAM, _LONGEST_VALUE = 32, 40
_SILENT = ("fillers", "endings", "next_word", "code_cues", "postcode_cues", "letter", "digit")
_REPEATS = {"double": 2, "triple": 3}


@dataclass(frozen=True)
class Piece:
    """One way to read the words from some place up to `end`."""

    end: int
    characters: str
    likelihood: float = 1


@dataclass(frozen=True)
class Run:
    """Neighbouring words that can all be read as characters, or passed over."""

    # Positions among the words, without the fillers at either end.
    first: int
    last: int
    # How many characters are beyond doubt.
    plain_count: int
    is_whole_text: bool
    # With their likelihoods, best first.
    readings: Sequence[tuple[str, float]]


def symbols(language: str) -> tuple[str, ...]:
    """The plain words that each stand for one letter, for guiding a recogniser."""
    table = language_table(language, SPELLING)
    tables = [table.get(role, {}) for role in LETTER_TABLES] + [language_table("en", SPELLING)["spelling_words"]]
    listed = [word.lower() for each in tables for words in each.values() for word in words]
    return tuple(
        word for word in dict.fromkeys([*"abcdefghijklmnopqrstuvwxyz", *listed]) if not re.search("[ -]", word)
    )


def spoken(value: str, language: str) -> str:
    """The commas keep a synthesiser from making words or larger numbers of the characters."""
    names = language_table(language, SPELLING).get("letters", {})
    return ", ".join(names.get(each, [each])[0] for each in value.upper() if each.isalnum())


def shortfall(language: str) -> str | None:
    return None if language_table(language, SPELLING) else "Letters are understood only as written or by NATO's words."


def runs(words: Sequence[Word], language: str, alphabet: str = "A-Z0-9") -> Iterator[Run]:
    """`alphabet` is a regular expression's class."""
    allowed = re.compile(f"[{alphabet}{RESTART}]*")
    lattice = [[each for each in some if allowed.fullmatch(each.characters)] for some in pieces(words, language)]
    start = 0
    while start < len(words):
        reached = {start}
        end = at = start
        while at <= end and at < len(words):
            if at in reached:
                reached.update(piece.end for piece in lattice[at])
                end = max([end, *(piece.end for piece in lattice[at])])
            at += 1
        if end > start and (run := _run(words, lattice, start, end, language)):
            yield run
        start = max(end, start + 1)


def pieces(words: Sequence[Word], language: str, is_name: bool = False) -> list[list[Piece]]:
    """For each word, the ways to read on from it, best first. Only a name has letters beyond A to Z."""
    listed = [phrases_at(words, at, language) for at in range(len(words))] + [[]]
    lattice: list[list[Piece]] = [[] for _ in listed]
    for at in reversed(range(len(words))):
        found = _simple_pieces(words, at, listed[at], language, is_name)
        for phrase in listed[at]:
            if phrase.role in _REPEATS:
                found += [
                    Piece(each.end, each.characters[0] * (_REPEATS[phrase.role] - 1) + each.characters, each.likelihood)
                    for each in lattice[phrase.end]
                    if each.characters.isalnum() and each.end - at < 8
                ]
        found += _explained(words, at, found, listed)
        # "Double U" is one letter sooner than two, and "X-ray" sooner than four.
        longest = max((each.end for each in found if each.likelihood >= PLAIN), default=0)
        found = [
            each if each.end >= longest else Piece(each.end, each.characters, each.likelihood / 2) for each in found
        ]
        lattice[at] = sorted(found, key=lambda each: -each.likelihood)
    return lattice[:-1]


def _simple_pieces(words: Sequence[Word], at: int, listed: list[Phrase], language: str, is_name: bool) -> list[Piece]:
    word = words[at]
    if not listed and not re.search(rf"[\w{UNSPACED}]", word.text):
        return [Piece(at + 1, "")]
    near = [each for each in words[max(at - 1, 0) : at + 2] if each is not word and each.digits]
    is_joined = any(word.start == each.end or word.end == each.start for each in near) and word.text.isascii()
    # "6EL" holds two letters, though "el" is the name of one.
    is_literal = (word.written.isupper() or is_joined) and 1 < len(word.text) <= (3 if listed else 12)
    found = []
    if word.digits and not word.is_ordinal:
        found.append(Piece(at + 1, word.digits))
        # A pause in "seven hundred and ninety-two" is written "700 92".
        rest = words[at + 1].digits if at + 1 < len(words) else ""
        if rest[:1] > "0" and word.digits[0] != "0" and word.digits.endswith("0" * len(rest)):
            found.append(Piece(at + 2, word.digits[: -len(rest)] + rest, _SHORT_WORD))
    elif word.text.isalnum() and (written := _as_written(word, language, is_name)):
        if is_literal or len(written) == 1 or word.text[0].isdigit():
            # The Italian "è" is no letter, and the Czech "é" is the name of another.
            is_other = listed and not (is_literal or word.text.isascii())
            found.append(Piece(at + 1, written, _SOUND_ALIKE if is_other else 1))
        elif len(written) <= 3 and not any(each.role in ("negations", "stops") for each in listed):
            found.append(
                Piece(
                    at + 1, written, 0.9 if not listed and re.fullmatch("[B-DF-HJ-NP-TV-XZ]+", written) else _SHORT_WORD
                )
            )
    is_letter = bool(found and found[0].likelihood >= PLAIN) or any(each.role in LETTER_TABLES for each in listed)
    for phrase in sorted(listed, key=lambda each: each.role != "own_letters"):
        scale = 0.5 if is_literal and phrase.end == at + 1 else 1
        if phrase.role in LETTER_TABLES and (is_name or phrase.role != "own_letters"):
            found.append(Piece(phrase.end, phrase.characters, scale))
        elif phrase.role == "sound_alikes":
            found.append(Piece(phrase.end, phrase.characters, scale * _SOUND_ALIKE))
        elif phrase.role in _SILENT or phrase.role == "sorry":
            rivalled = _SOUND_ALIKE if is_letter and phrase.end == at + 1 and phrase.role != "endings" else 1
            found.append(Piece(phrase.end, RESTART if phrase.role == "sorry" else "", scale * rivalled))
    # "Oh" is a zero beside a digit, and a bare "o" between two.
    is_zero = word.written.islower() and not is_joined and len(word.text) <= 2 < len(word.text) + len(near)
    return found if is_name else _with_zeros(found, is_zero)


def _as_written(word: Word, language: str, is_name: bool) -> str:
    if is_name:
        return word.text.upper()
    if bare(word.text).isascii():
        return bare(word.text).upper()
    if not word.written.isupper():
        return ""
    # Capitals of another alphabet, which a recogniser writes for the Latin letters that sound like them.
    names = [phrases_at([Word(each, each, 0, 1)], 0, language) for each in word.text]
    letters = [
        next((each.characters for each in some if each.role in ("letters", "sound_alikes")), "") for some in names
    ]
    return "".join(letters) if all(letters) else ""


def _with_zeros(found: list[Piece], is_zero: bool) -> list[Piece]:
    both = []
    for piece in found:
        end, characters, likelihood = piece.end, piece.characters, piece.likelihood
        both.append(Piece(end, "O", likelihood * 0.9) if is_zero and characters == "O" else piece)
        for old, new, share in (("O", "0", 1 if is_zero else _ZERO_FOR_O), ("0", "O", _O_FOR_ZERO)):
            if old in characters:
                swaps = (
                    characters.replace(old, new, 1),
                    new.join(characters.rsplit(old, 1)),
                    characters.replace(old, new),
                )
                both += [Piece(end, each, likelihood * share) for each in dict.fromkeys(swaps)]
    return both


def _explained(words: Sequence[Word], at: int, found: list[Piece], listed: list[list[Phrase]]) -> list[Piece]:
    """A letter with a word that begins with it. Where they disagree the word is right, being harder to mishear."""

    def example_at(start: int) -> tuple[int, str] | None:
        known = [each for each in listed[start] if each.role in LETTER_TABLES]
        if known:
            return (known[0].end, known[0].characters) if known[0].role == "spelling_words" else None
        if start < len(words) and len(words[start].text) > 2 and words[start].text.isalpha():
            return None if words[start].digits else (start + 1, bare(words[start].text)[0].upper())
        return None

    explained = []
    for piece in [each for each in found if len(each.characters) == 1 and each.characters.isalpha()]:
        for link in listed[piece.end]:
            if link.role == "as_in" and (example := example_at(link.end)):
                agrees = bare(example[1]) == bare(piece.characters) or not example[1].isascii()
                if agrees:
                    explained.append(Piece(example[0], piece.characters))
                elif len(words[at].text) <= 3 and any(each.role == "spelling_words" for each in listed[link.end]):
                    explained.append(Piece(*example, 0.7))
    if example := example_at(at):
        for link in (each for each in listed[example[0]] if each.role == "of"):
            named = [each for each in listed[link.end] if each.role == "letters"]
            explained += [Piece(each.end, example[1]) for each in named[:1]]
    return explained


def _run(words: Sequence[Word], lattice: list[list[Piece]], start: int, end: int, language: str) -> Run | None:
    def is_plain(at: int) -> bool:
        best = lattice[at][0]
        # The "I" of "AB12, I want to…" belongs to the sentence.
        in_sentence = best.end == end < len(words) or at == start > 0
        if in_sentence and any(each.role == "stops" for each in phrases_at(words, at, language)):
            return False
        return best.likelihood >= PLAIN and best.characters.isalnum()

    path, at = [], start
    while at < end:
        path += [at] if lattice[at] else []
        at = lattice[at][0].end if lattice[at] else at + 1
    plain = [at for at in path if is_plain(at)]
    said = plain or [at for at in path if lattice[at][0].characters.isalnum()]
    if not said:
        return None
    first, last = said[0], lattice[said[-1]][0].end
    is_whole_text = start == 0 and end == len(words)
    beams: dict[int, dict[str, float]] = {start: {"": 1}}
    for at in range(start, end):
        options = lattice[at]
        if not first <= at < last:
            # In a sentence, a doubtful word at either end is likelier to be just a word.
            options = [Piece(at + 1, "", 0.2 if is_whole_text else 1), *options]
        for before, likelihood in _best(beams.pop(at, {})):
            for piece in options:
                beam, after = beams.setdefault(piece.end, {}), before + piece.characters
                if len(after) <= _LONGEST_VALUE:
                    beam[after] = max(beam.get(after, 0), likelihood * piece.likelihood)
    readings = [
        (value, likelihood) for said, likelihood in _best(beams.get(end, {})) for value in _amended(said) if value
    ]
    count = sum(len(lattice[at][0].characters) for at in plain)
    return Run(first, last, count, is_whole_text, readings) if readings else None


def _best(beam: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(beam.items(), key=lambda each: -each[1])[:_BEAM]


def _amended(characters: str) -> list[str]:
    """After "sorry" a caller begins again, says the last few characters again, or changes the last and goes on."""
    first, *others = [part for part in characters.split(RESTART) if part] or [""]
    values = [first]
    for new in others:
        old = values[0]
        again, same_length, last = new, old[: -len(new)] + new, old[:-1] + new
        is_alike = [each.isdigit() for each in old[-len(new) :]] == [each.isdigit() for each in new]
        if len(new) > 1 and (new[0] == old[0] or len(new) >= len(old)):
            values = [again, last]
        else:
            values = [same_length, last, again] if is_alike else [last, same_length, again]
    return values
