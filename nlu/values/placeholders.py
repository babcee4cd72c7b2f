"""Putting values into a sentence, in the format that a placeholder names or that the words beside it imply."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from babel.lists import format_list

from nlu.values import TYPE_NAMES, formats, units
from nlu.values.base import Locale
from nlu.values.currencies import local_currency
from nlu.values.decimals import babel_locale

PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")

# What programs write where a value or a sum has gone missing.
_NO_VALUE = re.compile(r"[\s\[\]<>]*(nan|NaN|NAN|NaT|None|-?inf|-?Infinity|null|NULL|undefined|object Object)?[\s\]>]*")
# That pattern takes quadratic time.
_LONGEST_CHECKED = 600
_QUANTITIES = ("", "digits", "number", "amount")
_STYLES = {"date": ("short", "long", "weekday"), "birth_date": ("weekday",), "name": ("spelt",), "number": ("ordinal",)}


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
    if name in TYPE_NAMES and style:
        allowed = [name, *(f"{name} {each}" for each in _STYLES.get(name, ()))]
        return None if format.strip() in allowed else f"There is no format '{format}'. Use {' or '.join(allowed)}."
    if not style and (name in (*TYPE_NAMES, "ordinal") or units.is_currency(name)):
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
    texts, fields, signs = [before], [], units.currencies(locale.language, local_currency(locale))
    for name, format, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        field = _field(name, (format or "").strip(), values.get(name), types.get(name, ""), locale.language)
        if not (field.format or field.kind or field.items[1:]) and field.items[0] in signs:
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


def _field(name: str, format: str, value: object, kind: str, language: str) -> _Field:
    items = value if isinstance(value, list | tuple) else [value]
    if not items or any(map(_is_missing, items)):
        raise MissingValue(f"{{{name}}}")
    texts = [str(item) if format == "text" else formats.as_text(item, kind, language) for item in items]
    return _Field(texts, format, kind)


def _is_missing(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return True
    return bool(_NO_VALUE.fullmatch("".join(c if c.isprintable() else " " for c in str(value)[:_LONGEST_CHECKED])))


def _between(before: str, field: _Field, after: str, locale: Locale, spoken: bool) -> tuple[str, str, str]:
    """The value's words, between the texts on each side as they must then be."""
    language, format = locale.language, field.format or field.kind
    is_quantity = field.format in ("", "number") and field.kind in _QUANTITIES
    is_money = is_quantity or field.format == "amount" or units.is_currency(field.format)
    sign = units.currency_beside(before, after, language, local_currency(locale)) if is_money else None
    if sign and all(formats.amount(item, sign.currency, language) for item in field.items):
        before, after = sign.before, sign.after
        format = format if units.is_currency(format) else sign.currency
    elif is_quantity and field.items[-1] == "1":
        after = units.with_singular(after, language)
    elif not field.format and not field.kind and units.opens_with_half_of_day(after, language):
        # In "{time} pm", 03:30 is not on the 24-hour clock.
        format = "text"
    elif spoken and all(formats.is_time(item, format, locale) for item in field.items):
        before, after = units.without_hour_words(before, after, language)
    words = [formats.formatted(item, format, locale, spoken) for item in field.items]
    return before, format_list(words, "or", babel_locale(language)), after
