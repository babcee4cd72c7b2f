"""Changing one part of what was spelt: "no, B not P", "the last letter is D"."""

from collections.abc import Sequence

from nlu.values.alphabet import Word, phrases, words_of
from nlu.values.spelling import PLAIN, RESTART, pieces


def respelt(text: str, before: str, language: str, is_name: bool = False) -> list[str]:
    """In capitals. Empty unless the text says which part is wrong."""
    words = words_of(text, language)
    return _swapped(words, before.upper(), language, is_name) or _placed(words, before.upper(), language, is_name)


def _swapped(words: Sequence[Word], before: str, language: str, is_name: bool) -> list[str]:
    apologies = {each.start for each in phrases(words, language, "sorry")}
    for negation in reversed(list(phrases(words, language, "negations", "negations_after"))[-3:]):
        left = _characters(words[: negation.start], language, is_name).rstrip(RESTART).rpartition(RESTART)[2]
        right = _characters(words[negation.end :], language, is_name).strip(RESTART)
        if negation.role == "negations_after":
            old, new = left, right
        elif RESTART in right:
            old, _, new = right.partition(RESTART)
        elif left:
            old, new = right, left
        elif negation.start not in apologies and len(right) % 2 == 0:
            old, new = right[: len(right) // 2], right[len(right) // 2 :]
        else:
            continue
        if "0" in before and "O" not in before:
            old = old.replace("O", "0")
        if old and new.isalnum() and old in before:
            places = [at for at in range(len(before)) if before.startswith(old, at)]
            return [before[:at] + new + before[at + len(old) :] for at in places]
    return []


def _placed(words: Sequence[Word], before: str, language: str, is_name: bool) -> list[str]:
    places = [
        (each.start, each.end, -1 if each.role == "last" else 0) for each in phrases(words, language, "first", "last")
    ]
    # "1ST" is part of a postcode.
    ordinals = [at for at, word in enumerate(words) if word.is_ordinal and not word.written.isupper()]
    places += [(at, at + 1, int(words[at].digits[:3]) - 1) for at in ordinals]
    if not places:
        return []
    start, end, place = places[0]
    noun = next(phrases(words, language, "letter", "digit"), None)
    if noun and place == -1 and any(at < noun.start and at + 1 >= start for at in ordinals):
        place = -int(words[ordinals[0]].digits[:3])
    after = _characters(words[max(end, noun.end if noun else 0) :], language, is_name)
    new = (after or _characters(words[:start], language, is_name)).strip(RESTART).rpartition(RESTART)[2]
    # A caller may call any character a letter, so the noun counts only where the new one bears it out.
    counts = str.isalnum
    if noun and new.isdigit() == (noun.role == "digit"):
        counts = str.isdigit if new.isdigit() else str.isalpha
    positions = [at for at, each in enumerate(before) if counts(each)]
    first = place if place >= 0 else len(positions) + place + 1 - len(new)
    if not new or not 0 <= first <= len(positions) - len(new):
        return []
    changes = dict(zip(positions[first:], new, strict=False))
    return ["".join(changes.get(at, each) for at, each in enumerate(before))]


def _characters(words: Sequence[Word], language: str, is_name: bool) -> str:
    """The plainest reading, passing over the words of the sentence."""
    lattice, found, at = pieces(words, language, is_name), [], 0
    # The "a" of "it's a B" is no letter, but that of "it's a" is.
    articles = {each.start for each in phrases(words, language, "articles") if words[each.start].written.islower()}
    while at < len(words):
        best = lattice[at][0] if lattice[at] else None
        if best and best.likelihood >= PLAIN and best.characters:
            found.append((at, best.characters))
        at = best.end if best else at + 1
    said = [at for at, characters in found if characters != RESTART]
    article = said[0] if len(said) == 2 and said[0] in articles else None
    return "".join(characters for at, characters in found if at != article)
