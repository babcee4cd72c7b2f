"""A person's name: said, spelt, or said and then spelt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio

from nlu.languages import cues
from nlu.text import UNSPACED
from nlu.values.alphabet import Word, bare, phrases, phrases_at, words_of
from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.respelling import respelt
from nlu.values.spelling import PLAIN, Piece, pieces, shortfall, spoken

_MOST_PARTS, _MOST_PARTS_IN_REQUEST = 6, 3
# From this likeness up, out of 100, what is spelt is taken to be a word that was said.
_ALIKE = 50
_SYLLABIC = re.compile(f"[{UNSPACED}가-힣]")
_AROUND = ("fillers", "name_openers", "sorry", "next_word", "name_lead_ins", "endings")


@dataclass(frozen=True)
class _Part:
    """A word of the name."""

    text: str
    first: int
    last: int
    is_spelt: bool = False


def _find(text: str, context: Context) -> list[Mention]:
    language = context.locale.language
    words = words_of(text, language)
    lead_in = next(phrases(words, language, "name_lead_ins"), None)
    if not (lead_in or context.asked):
        return []
    words = words[lead_in.end if lead_in else 0 :]
    parts = _parts(words, language, context.asked, bool(lead_in))
    said = sum(not part.is_spelt for part in parts)
    if not parts or said > (_MOST_PARTS if context.asked else _MOST_PARTS_IN_REQUEST):
        return []
    names: list[str] = []
    for part in parts[: 2 * _MOST_PARTS]:
        are_initials = part.is_spelt and len(part.text) == 2 and not parts[-1].is_spelt
        added = list(part.text) if are_initials else [part.text]
        names = (_replaced(names, part.text) if part.is_spelt else None) or [*names, *added]
    return [Mention((_titled(" ".join(names)),), words[parts[0].first].start, words[parts[-1].last - 1].end)]


def _parts(words: Sequence[Word], language: str, asked: bool, is_introduced: bool) -> list[_Part]:
    lattice = pieces(words, language, is_name=True)
    parts: list[_Part] = []
    at = unspelt_until = 0
    while at < len(words):
        word = words[at]
        listed = [each for each in phrases_at(words, at, language) if _is_apart(words, each.start, each.end, each.role)]
        around = next((each for each in listed if each.role in _AROUND), None)
        stop = next((each for each in listed if each.role in ("stops", "negations")), None)
        # "I'm" is not two letters.
        if at >= unspelt_until and not any(each and each.end > at + 1 for each in (around, stop)):
            spelt, unspelt_until = _spelt(words, lattice, at, language)
            if spelt:
                parts.append(spelt)
                at = spelt.last
                continue
        # Many a name is also a common word, as So and Le are, but a recogniser gives the name a capital.
        is_named = (
            word.written.istitle() and len(word.text) > 1 and (words[at - 1].text.isalpha() if at else is_introduced)
        )
        is_named |= bool(parts) and parts[-1].last == at < len(words) - 1 and word.text in cues("particles")
        if around and stop and around.role != "sorry" and (parts or stop.end > around.end):
            # "And" ends the name, except in "and my surname is".
            goes_on = any(each.role in ("name_lead_ins", "next_word") for each in phrases_at(words, stop.end, language))
            around = around if goes_on else None
        if around and not (is_named and around.role == "fillers"):
            parts = [] if around.role == "sorry" and parts and around.end < len(words) - 1 else parts
            at = around.end
            continue
        is_joined = bool(parts) and parts[-1].last == at and words[at - 1].end == word.start
        if (stop and not is_named and (parts or at + 1 < len(words) or word.written.islower())) or word.text[
            0
        ].isdigit():
            break
        if re.search(rf"[\w{UNSPACED}]", word.text) or (is_joined and word.text in "-'"):
            if is_joined:
                parts[-1] = _Part(parts[-1].text + word.written, parts[-1].first, at + 1)
            elif not asked and parts and _ends_name(words, parts, at):
                break
            else:
                parts.append(_Part(word.written, at, at + 1))
        at += 1
    return parts


def _is_apart(words: Sequence[Word], start: int, end: int, role: str) -> bool:
    """Whether a phrase is no mere part of a word: a Korean syllable may be, or the "el" of "El-Sayed"."""
    before = start > 0 and words[start - 1].end == words[start].start and words[start - 1].text[-1]
    after = end < len(words) and words[end].start == words[end - 1].end and words[end].text[0]
    return not any(re.match("[가-힣'-]", each) for each in (role != "endings" and before, after) if each)


def _ends_name(words: Sequence[Word], parts: list[_Part], at: int) -> bool:
    """In a request the sentence goes on, after a comma or with a word that has no capital."""
    goes_on = words[at].written.islower() and not any(each.written.istitle() for each in words[at + 1 : at + 3])
    is_uncased = not words[at].written.islower() and not words[at].written[0].isupper()
    if parts[-1].last < at or (goes_on and parts[0].text[0].isupper()):
        return True
    return len(parts) >= (2 if is_uncased or parts[0].text.islower() else _MOST_PARTS_IN_REQUEST)


def _spelt(words: Sequence[Word], lattice: list[list[Piece]], start: int, language: str) -> tuple[_Part | None, int]:
    """The word that is spelt from here, if one is, and where the letters end."""
    letters: list[str] = []
    at = last = start
    plain = singles = 0
    while at < len(words) and not any(each.role == "next_word" for each in phrases_at(words, at, language)):
        best = next(
            (each for each in lattice[at] if each.characters.isalpha() and not _SYLLABIC.match(each.characters)), None
        )
        is_plain = best is not None and best.likelihood >= PLAIN
        if best and (is_plain or (plain and not words[at].written.istitle() and (plain > 1 or best.end < len(words)))):
            letters.append(best.characters)
            plain += is_plain
            singles += is_plain and (len(words[at].text) == 1 or best.end > at + 1)
            at = last = best.end
        elif letters and not words[at].text[0].isalnum():
            at += 1
        else:
            break
    # "Jay, J A Y" and "Mike S M I T H" begin with a name.
    first = words[start]
    if len(letters) > 2 and len(first.text) > 2:
        is_repeated = ratio(bare(first.text), bare("".join(letters[1:]))) > 70
        if is_repeated or (first.written.istitle() and singles == len(letters) - 1):
            return None, start + 1
    # Many a syllable of a Korean or Chinese name is also the name of a letter.
    is_spelt = plain > 3 if _SYLLABIC.match(first.text) else plain > 2 or singles > 1
    return (_Part("".join(letters), start, last, is_spelt=True) if is_spelt else None), max(at, start + 1)


def _replaced(names: list[str], spelt: str) -> list[str] | None:
    """With what was spelt in place of the words that it is most like, if it is like any."""
    spans = [(start, end) for start in range(len(names)) for end in range(start + 1, len(names) + 1)]
    likeness, start, end = max(
        ((ratio(bare("".join(names[a:b])), bare(spelt)), a, b) for a, b in spans), default=(0, 0, 0)
    )
    if likeness < _ALIKE:
        return None
    return [*names[:start], *divided(spelt, names[start:end]), *names[end:]]


def divided(letters: str, names: Sequence[str]) -> list[str]:
    """Letters with no spaces, cut into as many words as there are names, each as like its name as can be."""
    if len(names) < 2:
        return [letters]
    first, others = bare(names[0]), bare("".join(names[1:]))
    cuts = range(1, min(len(letters), 2 * len(first) + 2))
    cut = max(cuts, key=lambda at: ratio(bare(letters[:at]), first) + ratio(bare(letters[at:]), others), default=0)
    return [letters[:cut], *divided(letters[cut:], names[1:])]


def _titled(name: str) -> str:
    """A word such as McDonald is left as the recogniser wrote it."""
    return " ".join(word if word[0].isupper() and not word.isupper() else word.title() for word in name.split())


def _correct(text: str, before: str, context: Context) -> list[str]:
    if changed := respelt(text, before, context.locale.language, is_name=True):
        return [_titled(each) for each in changed]
    # One word of a longer name is said or spelt again.
    again = [mention.readings[0] for mention in _find(text, context) if " " not in mention.readings[0]]
    names = _replaced(before.split(), again[0]) if again else None
    return [_titled(" ".join(names))] if names else []


def _speak(value: str, locale: Locale, style: str) -> str:
    return ". ".join(spoken(word, locale.language) for word in value.split()) if style == "spelt" else value


TYPE = ValueType(_find, _speak, correct=_correct, shortfall=shortfall)
