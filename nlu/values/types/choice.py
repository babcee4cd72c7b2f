"""One of a list of choices, by its key or a synonym, anywhere in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from rapidfuzz.distance import Levenshtein, Prefix

from nlu.languages import language_table
from nlu.values.alphabet import SPELLING, Word, bare, phrases, words_of
from nlu.values.base import Context, Mention, ValueType

_INFLECTED, _MISHEARD, _PARTIAL = 0.9, 0.7, 0.6
# How many words may stand between "not" and what it denies, as in "I don't want the red one".
_NEGATION_REACH = 3


@dataclass(frozen=True)
class _Match:
    choice: str
    first: int
    last: int
    likelihood: float


def _find(text: str, context: Context) -> list[Mention]:
    language = context.locale.language
    words = words_of(text, language)
    places = _best_at_each_place(list(_matches(words, context)))
    if not places and context.asked:
        places = _by_position(words, context)
    denied = _denied(words, places, language)
    apologies = {each.start for each in phrases(words, language, "sorry")}
    mentions: list[Mention] = []
    reached = 0
    for place in (each for each in places if each[0].first not in denied):
        best = place[0]
        readings, start = tuple(each.choice for each in place), words[best.first].start
        # An answer that names two choices is ambiguous, unless the second puts the first right.
        if context.asked and mentions:
            earlier = mentions.pop()
            if apologies.isdisjoint(range(reached, best.first)):
                readings, start = earlier.readings + readings, earlier.start
        mentions.append(Mention(tuple(dict.fromkeys(readings)), start, words[best.last - 1].end, best.likelihood))
        reached = best.last
    return mentions


def _texts(words: Sequence[Word]) -> list[str]:
    return [word.digits + "." * word.is_ordinal if word.digits else bare(word.text) for word in words]


@lru_cache(maxsize=4096)
def _wording(phrase: str, language: str) -> tuple[str, ...]:
    return tuple(text for text in _texts(words_of(phrase.replace("_", " "), language)) if text not in "-.,")


def _matches(words: Sequence[Word], context: Context) -> Iterator[_Match]:
    language = context.locale.language
    kept = [(at, text) for at, text in enumerate(_texts(words)) if text not in "-.,"]
    texts = [text for _, text in kept]
    common = {each.start for each in phrases(words, language, "fillers", "stops", "negations", "sorry")}
    endings = {"", *map(bare, language_table(language, SPELLING).get("inflections", ()))}
    whole, partial = [], []
    for choice, synonyms in context.limits.choices.items():
        for wording in {_wording(phrase, language) for phrase in (choice, *synonyms)} - {()}:
            wanted, size = "".join(wording), len(wording)
            for at in range(len(texts)):
                # A recogniser may join two words, or split one.
                for end in range(at + max(size - 1, 1), min(at + size + 1, len(texts)) + 1):
                    heard = texts[at:end]
                    if "".join(heard) == wanted:
                        whole.append(_Match(choice, kept[at][0], kept[end - 1][0] + 1, 1))
                    elif end - at == size and kept[at][0] not in common and heard[0][0] == wanted[0]:
                        likelihood = min(map(_likeness, heard, wording, repeat(endings)))
                        if likelihood >= (_MISHEARD if context.asked else _INFLECTED):
                            whole.append(_Match(choice, kept[at][0], kept[end - 1][0] + 1, likelihood))
                is_telling = len(texts[at]) > 3 or texts[at].isdigit()
                if size > 1 and texts[at] in wording and is_telling and kept[at][0] not in common:
                    partial.append(_Match(choice, kept[at][0], kept[at][0] + 1, _PARTIAL))
    if whole or not context.asked:
        yield from whole
        return
    # "Patel" will do for "Doctor Patel", and the choices that share the most words are the likeliest.
    choices = [each.choice for each in dict.fromkeys(partial)]
    counts = {choice: choices.count(choice) for choice in set(choices)}
    yield from (each for each in partial if counts[each.choice] == max(counts.values()))


def _likeness(heard: str, wanted: str, endings: set[str]) -> float:
    if heard == wanted:
        return 1
    shorter, longer = sorted((len(heard), len(wanted)))
    if shorter < 3 or not (heard.isalpha() and wanted.isalpha()):
        return 0
    stem = Prefix.similarity(heard, wanted)
    if any(heard[cut:] in endings and wanted[cut:] in endings for cut in range(3, stem + 1)):
        return _INFLECTED
    is_near = Levenshtein.distance(heard, wanted) <= (longer - 1) // 4
    return _MISHEARD if is_near or stem >= max(4, shorter - 2, longer - 3) else 0


def _best_at_each_place(matches: list[_Match]) -> list[list[_Match]]:
    """In the order of the text. Where matches overlap, the longest and closest wins; its equals are its rivals."""
    taken: dict[int, list[_Match]] = {}
    for match in sorted(matches, key=lambda each: (each.first - each.last, -each.likelihood)):
        rivals = next((taken[at] for at in range(match.first, match.last) if at in taken), None)
        if rivals is None:
            taken.update(zip(range(match.first, match.last), repeat([match])))
        elif (match.first, match.last, match.likelihood) == (rivals[0].first, rivals[0].last, rivals[0].likelihood):
            rivals.append(match)
    return [taken[at] for at in sorted(taken) if taken[at][0].first == at]


def _by_position(words: Sequence[Word], context: Context) -> list[list[_Match]]:
    """As in "the second one". A longer answer is likelier to mean something else by the word."""
    choices = list(context.limits.choices)
    said = [(at, at + 1, int(word.digits[:3])) for at, word in enumerate(words) if word.is_ordinal]
    said += [(each.start, each.end, len(choices)) for each in phrases(words, context.locale.language, "last")]
    if len(words) > 8:
        return []
    return [
        [_Match(choices[nth - 1], first, last, _PARTIAL)]
        for first, last, nth in sorted(said)
        if 0 < nth <= len(choices)
    ]


def _denied(words: Sequence[Word], places: list[list[_Match]], language: str) -> set[int]:
    """Where each choice begins that is the nearest in its clause to a negation."""
    owner = {at: place[0].first for place in places for at in range(place[0].first, place[0].last)}
    breaks = {at for at, word in enumerate(words) if word.text in ",.;!?،。"}
    breaks |= {each.start for each in phrases(words, language, "sorry")}
    denied = set()
    for negation in phrases(words, language, "negations", "negations_after"):
        onwards = range(negation.end, negation.end + _NEGATION_REACH + 1)
        backwards = range(negation.start - 1, negation.start - _NEGATION_REACH - 1, -1)
        reach = backwards if negation.role == "negations_after" else onwards
        nearest = next((at for at in reach if at in owner or at in breaks), None)
        if nearest in owner and negation.start not in owner:
            denied.add(owner[nearest])
    return denied


def _keyed(keys: str, context: Context) -> list[str]:
    return [choice for position, choice in enumerate(context.limits.choices, 1) if keys == str(position)]


TYPE = ValueType(_find, lambda value, locale, style: value.replace("_", " "), keyed=_keyed)
