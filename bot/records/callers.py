"""The form in which a caller's number is stored, and finding it again."""

import hmac
import os
import re

from sqlalchemy import select

from bot.store.handle import Store
from bot.store.tables.calls import calls
from bot.store.tables.messages import messages
from bot.store.tables.review import occurrences
from nlu.text import normalised
from telephony.numbers import E164, with_plus

NUMBER_HINT = "Write the number with + and its country code, such as +442079460000."

_KEYS = "the server's own INTENTLINE_CALLER_KEY, or else its TWILIO_AUTH_TOKEN"
# An address book adds dashes of several kinds, and invisible marks of direction.
_SEPARATORS = re.compile(r"^tel:|\(0\)|[\s()./\-\u200e-\u2015\u202a-\u202e\u2066-\u2069\u2212]")


def typed_digits(text: str) -> str | None:
    """With any plus before them. None if the text does not look like a telephone number."""
    plain = _SEPARATORS.sub("", normalised(text))
    if not re.fullmatch(r"\+\d+|\d{7,}", plain):
        return None
    return re.sub(r"\d", lambda digit: str(int(digit[0])), plain)


def caller_number(text: str) -> str | None:
    """As a carrier gives it. None unless the text is a number that may begin with a country code."""
    return number if E164.fullmatch(number := with_plus(typed_digits(text) or "")) else None


def missing_key(store: Store) -> str | None:
    """What to say if some callers cannot be found for want of a key."""
    if _hashes("") or not _any_caller(store, is_hashed=True):
        return None
    return f"The caller key is missing, so numbers that are stored hashed cannot be found. Start this with {_KEYS}."


def why_not_found(store: Store, number: str) -> str:
    if problem := missing_key(store):
        return problem
    if _any_caller(store, is_hashed=True):
        return f"No stored call is from {number}. Check its country code, and that this was started with {_KEYS}."
    if _any_caller(store, is_hashed=False):
        return f"No stored call is from {number}. Check its country code."
    return (
        "No stored call has a caller's number. The server stores one only if it has INTENTLINE_CALLER_KEY or "
        "TWILIO_AUTH_TOKEN, or if `records.caller_numbers` is `plain`."
    )


def has_called(store: Store, number: str) -> bool:
    return bool(store.rows(select(calls.c.id).where(calls.c.caller.in_(stored_forms(number))).limit(1)))


def hashed(number: str) -> str | None:
    """None if there is no key. Numbers are so few that a hash without one could be undone by trying them all."""
    return next(iter(_hashes(number)), None)


def stored_form(number: str | None, caller_numbers: str) -> str | None:
    """By the setting `records.caller_numbers`."""
    return {"plain": number, "hashed": number and hashed(number)}.get(caller_numbers)


def caller_keys() -> list[str]:
    """The one to hash with comes first."""
    keys = (os.environ.get(name, "").strip() for name in ("INTENTLINE_CALLER_KEY", "TWILIO_AUTH_TOKEN"))
    return [key for key in keys if key]


def stored_forms(number: str) -> list[str]:
    """All that the number may have been stored as, under either key or none."""
    return [number, *_hashes(number)]


def _any_caller(store: Store, is_hashed: bool) -> bool:
    """Labels and messages remember the callers of calls that have expired."""
    columns = (calls.c.caller, occurrences.c.caller, messages.c.caller)
    return any(store.scalar(select(column).where(column.startswith("+") != is_hashed).limit(1)) for column in columns)


def _hashes(number: str) -> list[str]:
    keys = caller_keys()
    return [hmac.new(key.encode(), f"caller number {number}".encode(), "sha256").hexdigest()[:32] for key in keys]
