"""The keys of bot.yaml for a value that the bot asks for."""

import re
from datetime import date, time
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from bot.config.fields import Localised, Name, Section, Varying, as_list
from nlu.values import TYPE_NAMES

MOST_DIGITS = 30

_HAVE_SHAPE = ("digits", "code", "postcode", "phone")
_BOUNDS = {
    "number": (Decimal, "12.5"),
    "amount": (Decimal, "12.50"),
    "date": (date.fromisoformat, "2026-03-04"),
    "birth_date": (date.fromisoformat, "1920-01-01"),
    "time": (time.fromisoformat, '"08:30"'),
}
# The types that each key applies to.
_APPLIES = {
    **dict.fromkeys(("length", "pattern"), _HAVE_SHAPE),
    **dict.fromkeys(("min", "max"), tuple(_BOUNDS)),
    "luhn": ("digits",),
    "when": ("date",),
    "choices": ("choice",),
    "currency": ("amount",),
}


def _lengths(value: object) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]+)(?:\s*-\s*([0-9]+))?", str(value).strip())
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= MOST_DIGITS:
        raise ValueError(f"Write a number of digits up to {MOST_DIGITS}, such as 8, or a range such as 6-10")
    return int(found[1]), int(found[2] or found[1])


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"This is not a regular expression: {error}") from None
    return text


def _type(name: str) -> str:
    if name not in TYPE_NAMES:
        raise ValueError(f"Use one of {', '.join(TYPE_NAMES)}")
    return name


def _by_key(value: object) -> object:
    return {str(key): [] for key in value} if isinstance(value, list) else value


# It is used in templates, in JSON and in a SIP header's name.
ValueName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}$")]
Phrases = Varying[Annotated[list[Name], BeforeValidator(as_list)]]
Bound = Annotated[str, BeforeValidator(str)]


class ValueRule(Section):
    type: Annotated[str, AfterValidator(_type)] = "digits"
    length: Annotated[tuple[int, int], BeforeValidator(_lengths)] | None = None
    pattern: Annotated[str, AfterValidator(_pattern)] | None = None
    luhn: bool = False
    min: Bound | None = None
    max: Bound | None = None
    when: Literal["future", "past"] | None = None
    # Each with its synonyms.
    choices: Annotated[dict[Name, Phrases], BeforeValidator(_by_key), Field(max_length=1000)] = {}
    # The name of a list in the service's last answer, which holds all that is allowed.
    choices_from: ValueName | None = None
    currency: Annotated[str, StringConstraints(pattern="^[A-Z]{3}$")] | None = None
    secret: bool = False
    read_back: bool | None = None

    @property
    def is_read_back(self) -> bool:
        return not (self.secret or self.type == "text") if self.read_back is None else self.read_back

    @model_validator(mode="after")
    def _suits_its_type(self) -> Self:
        for key, types in _APPLIES.items():
            if getattr(self, key) and self.type not in types:
                raise ValueError(f"`{key}` is for the type {' or '.join(types)}. Remove it, or change `type`")
        if self.type == "choice" and not (self.choices or self.choices_from):
            raise ValueError("A choice needs `choices` or `choices_from`")
        if self.min or self.max:
            parse, example = _BOUNDS[self.type]
            try:
                bounds = [parse(bound) for bound in (self.min, self.max) if bound]  # type: ignore[operator]
                is_in_order = bounds == sorted(bounds)
            except (ValueError, ArithmeticError):
                raise ValueError(f"Write `min` and `max` in the form {example}") from None
            if not is_in_order:
                raise ValueError("`min` is above `max`. Swap them")
        return self


class Value(ValueRule):
    ask: Localised = {}

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.type == "digits" and not self.length:
            raise ValueError("`length` is missing. Add it, or give another `type`")
        if not self.ask:
            raise ValueError("`ask` is missing or empty. Write the question")
        return self
