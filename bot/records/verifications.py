"""Counts of failed verifications, which every call and every server share."""

import hmac
import secrets

from bot.records.callers import caller_keys
from bot.store import expiring
from bot.store.handle import Store

_KIND = "verifications"
_WINDOW_S = 24 * 3600


def count_failure(store: Store, record_key: str) -> int:
    """How many there are in the last day, with this one."""
    expiring.sweep(store)
    return expiring.count(store, _KIND, _keyed_hash(store, record_key), _WINDOW_S)


def clear_failures(store: Store, record_key: str) -> None:
    expiring.forget(store, _KIND, _keyed_hash(store, record_key))


def _keyed_hash(store: Store, record_key: str) -> str:
    """A key from the environment is preferred, since whoever has a copy of the store has any that is kept in it."""
    if not (key := next(iter(caller_keys()), None)):
        expiring.claim(store, "secret", _KIND, expiring.FOR_GOOD_S, secrets.token_hex())
        key = expiring.read(store, "secret", _KIND)
    return hmac.new(key.encode(), f"record {record_key}".encode(errors="backslashreplace"), "sha256").hexdigest()
