"""Putting values into a sentence, in the format that a placeholder names or that the words beside it imply."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from babel.lists import format_list

from nlu.values import TYPE_NAMES, formats, units
from nlu.values.base import Locale

PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")

# What programs write where a value or a sum has gone missing.
_NO_VALUE = re.compile(r"[\s\[\]<>]*(nan|NaN|NAN|NaT|None|-?inf|-?Infinity|null|NULL|undefined|object Object)?[\s\]>]*")
# That pattern takes quadratic time.
_LONGEST_CHECKED = 600
_QUANTITIES = ("", "digits", "number", "amount")


class MissingValue(Exception):
    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder)
        self.placeholder = placeholder


@dataclass(frozen=True)
class _Field:
    items: list[str]
    # The placeholder's own, and the type of a value that the caller gave. Either may be empty.
    format: str
    kind: str


def format_problem(format: str) -> str | None:
    if "|" in format:
        if all(word.strip() for word in format.split("|")):
            return None
        return f"The plural '{format}' lacks a word. Give one on each side of every |, as in day|days."
    name, _, style = format.strip().partition(" ")
    if name in TYPE_NAMES or (not style and (name == "ordinal" or units.is_currency(name))):
        return None
    return (
        f"There is no format '{format}'. Use a type ({', '.join(TYPE_NAMES)}), ordinal, "
        "a currency such as GBP, or a plural such as day|days."
    )


def fill(
    template: str, values: Mapping[str, object], types: Mapping[str, str], locale: Locale, spoken: bool = True
) -> str:
    """`types` has the names that the caller gave. Unless `spoken`, values are written as the locale writes them."""
    before, *parts = PLACEHOLDER.split(template)
    texts, fields = [before], []
    for name, format, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        field = _field(name, (format or "").strip(), values, types)
        if not (field.format or field.kind or field.items[1:]) and field.items[0] in units.currencies(locale.language):
            # As in "{balance} {currency}", where it counts as a sign beside the other placeholder.
            texts[-1] += field.items[0] + after
        else:
            fields.append(field)
            texts.append(after)
    pieces, before = [], texts[0]
    for place, (field, after) in enumerate(zip(fields, texts[1:], strict=True), 1):
        # The brace shows that a sign at the end of the text belongs to the next placeholder.
        ending = "{" if place < len(fields) else ""
        before, words, after = _between(before, field, after + ending, locale, spoken)
        pieces += [before, words]
        before = after.removesuffix(ending)
    return "".join(pieces) + before


def _field(name: str, format: str, values: Mapping[str, object], types: Mapping[str, str]) -> _Field:
    value = values.get(name)
    items = value if isinstance(value, list | tuple) else [value]
    if not items or any(map(_is_missing, items)):
        raise MissingValue(f"{{{name}}}")
    texts = [formats.plain(item) if isinstance(item, float) and format != "text" else str(item) for item in items]
    return _Field(texts, format, types.get(name, ""))


def _is_missing(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return True
    return bool(_NO_VALUE.fullmatch("".join(c if c.isprintable() else " " for c in str(value)[:_LONGEST_CHECKED])))


def _between(before: str, field: _Field, after: str, locale: Locale, spoken: bool) -> tuple[str, str, str]:
    """The value's words, between the texts on each side as they must then be."""
    language, format = locale.language, field.format or field.kind
    is_quantity = field.format in ("", "number") and field.kind in _QUANTITIES
    is_money = is_quantity or field.format == "amount" or units.is_currency(field.format)
    sign = units.currency_beside(before, after, language) if is_money else None
    if sign and all(formats.amount(item, sign.currency, language) for item in field.items):
        before, after = sign.before, sign.after
        format = format if units.is_currency(format) else sign.currency
    elif is_quantity and field.items[-1] == "1":
        after = units.with_singular(after, language)
    words = [formats.formatted(item, format, locale, spoken) for item in field.items]
    return before, format_list(words, "or", units.cldr(language)), after
