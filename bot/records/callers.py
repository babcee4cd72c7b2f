"""The form in which a caller's number is stored."""

import hmac
import os


def hashed(number: str) -> str | None:
    """None if there is no key. Numbers are so few that a hash without one could be undone by trying them all."""
    return next(iter(_hashes(number)), None)


def stored_forms(number: str) -> list[str]:
    """All that the number may have been stored as, under either key or none."""
    return [number, *_hashes(number)]


def _hashes(number: str) -> list[str]:
    keys = filter(None, (os.environ.get(name, "").strip() for name in ("INTENTLINE_CALLER_KEY", "TWILIO_AUTH_TOKEN")))
    return [hmac.new(key.encode(), f"caller number {number}".encode(), "sha256").hexdigest()[:32] for key in keys]
