"""The short answers that need no classifier: yes, no, goodbye and "agent"."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from enum import StrEnum

from asr.hypotheses import NBest
from bot.config.schema import WordLists
from nlu.text import UNSPACED, unaccented

# One character of a script written without spaces, or a word.
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
# A short word is easily misheard, so one among the n-best is believed well below half of the weight.
_ENOUGH_WEIGHT = 0.25
YES_OR_NO_KEYS = {"1": True, "2": False}

Phrase = tuple[str, ...]


class WordKind(StrEnum):
    """The keys of `words` in a phrasebook."""

    AGREE = "agree"
    DISAGREE = "disagree"
    DECLINE = "decline"
    CONTRAST = "contrast"
    INSTEAD = "instead"
    FINISHED = "finished"
    THANKS = "thanks"
    AGENT = "agent"
    AGENT_REQUEST = "agent_request"
    FIRST = "first"
    SECOND = "second"
    THIRD = "third"
    FOURTH = "fourth"
    FILLER = "filler"


def _tokens(text: str) -> Phrase:
    return tuple(_TOKEN.findall(re.sub("['’]", "", unaccented(text.casefold()))))


def longest_matches(tokens: Phrase, known: Container[Phrase], longest: int) -> Iterator[Phrase]:
    """The tokens cut into the longest phrases that are known. Any other token stands alone."""
    at = 0
    while at < len(tokens):
        sizes = range(min(longest, len(tokens) - at), 0, -1)
        size = next((size for size in sizes if tokens[at : at + size] in known), 1)
        yield tokens[at : at + size]
        at += size


class WordMatcher:
    """One language's word lists."""

    def __init__(self, lists: Iterable[WordLists]) -> None:
        self._kinds: dict[Phrase, set[WordKind]] = defaultdict(set)
        self.lists = list(lists)
        for words in self.lists:
            for kind in WordKind:
                for phrase in getattr(words, kind):
                    self._kinds[_tokens(phrase)] |= {kind, WordKind.CONTRAST} if kind is WordKind.INSTEAD else {kind}
        self._longest = max(map(len, self._kinds), default=1)

    def knows(self, kind: WordKind) -> bool:
        return any(kind in kinds for kinds in self._kinds.values())

    def commonest(self, kind: WordKind, count: int) -> list[str]:
        """The lists are in that order."""
        return [phrase for words in self.lists for phrase in getattr(words, kind)][:count]

    def mentions(self, hypotheses: NBest, *kinds: WordKind) -> bool:
        found = (h.weight for h in hypotheses if any(phrase.intersection(kinds) for phrase in self._phrases(h.text)))
        return sum(found) >= _ENOUGH_WEIGHT

    def is_filler(self, hypotheses: NBest) -> bool:
        """Whether nothing was said but "um" or "hello"."""
        return bool(hypotheses) and not self._phrases(hypotheses[0].text)

    def opens_with_filler(self, text: str) -> bool:
        return self._phrases(text, keep_fillers=True)[:1] in ([{WordKind.FILLER}], [{WordKind.AGREE}])

    def signs_off(self, text: str) -> bool:
        return any(last & {WordKind.THANKS, WordKind.FINISHED} for last in self._phrases(text)[-1:])

    def is_short_answer(self, hypotheses: NBest) -> bool:
        """Whether something was said, and every word of it is in the lists, but for those that call for more."""
        phrased = ((h.weight, self._phrases(h.text)) for h in hypotheses)
        found = (
            weight
            for weight, kinds in phrased
            if kinds and all(each - {WordKind.CONTRAST, WordKind.INSTEAD} for each in kinds)
        )
        return sum(found) >= _ENOUGH_WEIGHT

    def asks_nothing(self, hypotheses: NBest) -> bool:
        return self.is_filler(hypotheses) or self.is_short_answer(hypotheses)

    def picks(self, hypotheses: NBest) -> int | None:
        """0 for "the first one", 1 for "the second", and so on."""
        places = (WordKind.FIRST, WordKind.SECOND, WordKind.THIRD, WordKind.FOURTH)
        named = [index for index, kind in enumerate(places) if self.mentions(hypotheses, kind)]
        plain = self.is_short_answer(hypotheses) and not self.mentions(hypotheses, WordKind.DISAGREE)
        return named[0] if plain and len(named) == 1 else None

    def ends_call(self, hypotheses: NBest) -> bool:
        """Whether this answers "anything else?" with no. "Something else" and "thanks, and also..." do not."""
        signs_off = self.mentions(hypotheses, WordKind.THANKS, WordKind.FINISHED)
        declines = self.mentions(hypotheses, WordKind.DECLINE if self.knows(WordKind.DECLINE) else WordKind.DISAGREE)
        if self.is_short_answer(hypotheses):
            return signs_off or (
                declines and self.agrees(hypotheses) is False and not self._corrects(hypotheses[0].text)
            )
        return signs_off and declines and self.agrees(hypotheses) is False

    def _corrects(self, text: str) -> bool:
        return self.knows(WordKind.DECLINE) and {WordKind.DISAGREE} in self._phrases(text)

    def agrees(self, hypotheses: NBest) -> bool | None:
        """Whether an answer opens with yes or with no. None for neither, "yes, but", or hypotheses that are divided."""
        yes = no = 0.0
        for hypothesis in hypotheses:
            opening: set[WordKind] = set()
            for phrase in self._phrases(hypothesis.text):
                if not phrase:
                    break
                opening |= phrase
            # "Okay, no" is a no.
            no += hypothesis.weight * (WordKind.DISAGREE in opening)
            yes += hypothesis.weight * (WordKind.AGREE in opening and WordKind.DISAGREE not in opening)
        if max(yes, no) < max(_ENOUGH_WEIGHT, 2 * min(yes, no)):
            return None
        return yes > no and (not self.mentions(hypotheses, WordKind.CONTRAST) or None)

    def says_yes(self, hypotheses: NBest) -> bool:
        """With the word itself, and not only with "okay" or "right"."""
        yes = {_tokens(phrase)[0] for phrase in self.commonest(WordKind.AGREE, 2)}
        return bool(hypotheses and yes.intersection(_tokens(hypotheses[0].text)))

    def _phrases(self, text: str, keep_fillers: bool = False) -> list[set[WordKind]]:
        """The kinds of each phrase in turn, longest match first. An unlisted word has none."""
        kinds = (self._kinds.get(each, set()) for each in longest_matches(_tokens(text), self._kinds, self._longest))
        return [each for each in kinds if keep_fillers or each != {WordKind.FILLER}]
