"""One value's type and limits, as they stand in one language at one moment of a call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from asr.hypotheses import NBest
from bot.config.languages import nearest_setting
from bot.config.values import ValueRule
from bot.dialogue.words import WordMatcher
from bot.inference.jobs import request_of
from nlu.prediction.decision import Prediction
from nlu.values import spelling, type_named
from nlu.values.base import Context, Limits, Locale, ValueType
from nlu.values.reading import Candidate, allows, read, read_correction, read_keys
from nlu.values.types import digits
from nlu.values.types.date import key_order
from telephony.line import Expect, Hints

_DICTATED, _SPELT = ("digits", "phone", "code", "postcode"), ("code", "postcode", "name")
_MOST_CHOICES_SCORED = 8
_LONGEST_BARE_NAME = 3
_KEYS = {"date": 8, "birth_date": 8, "time": 4}
_DATE_KEYPADS = {
    "dmy": "value_keypad_date",
    "mdy": "value_keypad_date_month_first",
    "ymd": "value_keypad_date_year_first",
}


def as_json(type_name: str, value: str) -> object:
    number, _, currency = value.partition(" ")
    return {"amount": number, "currency": currency or None} if type_name == "amount" else value


@dataclass(frozen=True)
class ValueReader:
    rule: ValueRule
    language: str
    words: WordMatcher
    now: datetime
    # What the service allows, if it has said.
    offered: Sequence[str] = ()

    @cached_property
    def kind(self) -> ValueType:
        return digits.with_words(self._digit_words) if self.rule.type == "digits" else type_named(self.rule.type)

    @cached_property
    def context(self) -> Context:
        rule = self.rule
        choices = {key: self._synonyms(key) for key in self.offered or rule.choices}
        limits = Limits(rule.length, rule.pattern, rule.luhn, rule.min, rule.max, rule.when, choices, rule.currency)
        return Context(Locale(self.language, self.now), limits)

    @property
    def expect(self) -> Expect:
        return (
            Expect.DIGITS if self.rule.type in _DICTATED else Expect.TEXT if self.rule.type == "text" else Expect.VALUE
        )

    @property
    def hints(self) -> Hints:
        if self.rule.type in _DICTATED:
            letters = spelling.symbols(self.language) if self.rule.type in _SPELT else ()
            return Hints((*digits.symbols(self.language, self._digit_words), *letters), self.rule.length)
        is_scored = self.rule.type == "choice" and len(self.context.limits.choices) <= _MOST_CHOICES_SCORED
        return Hints(tuple(map(self.spoken, self.context.limits.choices)) if is_scored else ())

    @property
    def most_keys(self) -> int | None:
        if self.rule.type == "choice":
            return len(str(len(self.context.limits.choices)))
        return self.rule.length[1] if self.rule.length else _KEYS.get(self.rule.type)

    def advice(self, is_last_try: bool) -> str:
        """The prompt for another try."""
        name = self.rule.type
        if name in ("digits", "phone"):
            return "digits_keypad" if is_last_try else "digits_again"
        if name in _SPELT or not is_last_try:
            return "value_spell" if name in _SPELT else "value_again"
        keypads = dict.fromkeys(("date", "birth_date"), _DATE_KEYPADS[key_order(self.language)])
        keypads |= {"time": "value_keypad_time", "number": "value_keypad_number", "amount": "value_keypad_number"}
        return keypads.get(name, "value_again")

    def candidates(self, hypotheses: NBest, asked: bool = True) -> list[Candidate]:
        return read(self.kind, request_of(hypotheses), replace(self.context, asked=asked))

    def unlimited(self, hypotheses: NBest) -> list[Candidate]:
        """Whether or not they keep to the limits."""
        return read(self.kind, request_of(hypotheses), Context(self.context.locale))

    def keyed(self, keys: str) -> list[Candidate]:
        return read_keys(self.kind, keys, self.context)

    def corrections(self, hypotheses: NBest, before: str) -> list[Candidate]:
        """Any words at all would do for a name or a text, so there only a plain correction counts."""
        context = replace(self.context, asked=self.rule.type not in ("name", "text"))
        return read_correction(self.kind, request_of(hypotheses), before, context)

    def is_bare_name(self, hypotheses: NBest) -> bool:
        """A name can be any words, even those of a request."""
        return self.rule.type == "name" and bool(hypotheses) and len(hypotheses[0].text.split()) <= _LONGEST_BARE_NAME

    def allows(self, value: str) -> bool:
        return allows(self.kind, value, self.context)

    def spoken(self, value: str) -> str:
        synonyms = self.context.limits.choices.get(value)
        return synonyms[0] if synonyms else self.kind.speak(value, self.context.locale, "")

    def fields(self, hypotheses: NBest, prediction: Prediction | None = None) -> Mapping[str, object]:
        """As `--expect` prints them."""
        best = next(iter(self.candidates(hypotheses)), None)
        rivals = {"ambiguous": [as_json(self.rule.type, each) for each in best.rivals]} if best and best.rivals else {}
        return {"value": as_json(self.rule.type, best.value) if best else None, **rivals}

    @cached_property
    def _digit_words(self) -> dict[str, list[str]]:
        keys = ("double", "triple", "digit_0", "digit_1", "digit_2")
        return {key: [word for words in self.words.lists for word in getattr(words, key)] for key in keys}

    def _synonyms(self, key: str) -> Sequence[str]:
        by_language = self.rule.choices.get(key, {})
        return nearest_setting(by_language, self.language) or ()
