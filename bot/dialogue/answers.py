"""The answers that a question expects: what the recogniser should listen for, and which of them it then heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from asr.hypotheses import NBest, bare
from bot.dialogue.meaning import agreement
from bot.dialogue.words import WordKind, WordMatcher
from nlu.prediction.decision import Prediction
from nlu.values.types.digits import digit_words
from telephony.line import Expect, Hints

# Each more that is listened for is one more that another word can be taken for. The rest are still understood.
_PHRASES_OF_A_KIND = 2
_CLEAR_WEIGHT = 2 / 3


@dataclass(frozen=True)
class YesOrNo:
    words: WordMatcher
    expect = Expect.YES_OR_NO

    @property
    def hints(self) -> Hints:
        return _in_turn(
            [self.words.commonest(kind, _PHRASES_OF_A_KIND) for kind in (WordKind.AGREE, WordKind.DISAGREE)]
        )

    def fields(self, hypotheses: NBest, prediction: Prediction | None = None) -> Mapping[str, object]:
        """As `--expect` prints them."""
        return {"value": {True: "yes", False: "no", None: None}[agreement(self.words, hypotheses, prediction)]}


@dataclass(frozen=True)
class Options:
    """Of a choice or a menu. A caller may say an option's key, or its name."""

    # By key.
    names: Mapping[str, str]
    language: str

    @property
    def hints(self) -> Hints:
        return _in_turn(list(self._phrases.values()))

    def value(self, hypotheses: NBest) -> str | None:
        """The key, if the whole answer is plainly that option."""
        weights = {
            key: sum(h.weight for h in hypotheses if bare(h.text) in map(bare, phrases))
            for key, phrases in self._phrases.items()
        }
        clear = [key for key, weight in weights.items() if weight >= _CLEAR_WEIGHT]
        return clear[0] if len(clear) == 1 else None

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        spoken = digit_words(self.language)
        return {key: [*spoken[key][:1], name, key, *spoken[key][1:]] for key, name in self.names.items()}


def _in_turn(phrases: Sequence[Sequence[str]]) -> Hints:
    """Every answer's first phrase comes before any second, since a recogniser may score only the first few."""
    return Hints(tuple(dict.fromkeys(phrase for rank in zip_longest(*phrases) for phrase in rank if phrase)))
