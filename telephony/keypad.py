"""Collecting a number from the keypad."""

from collections.abc import Awaitable, Callable


async def collect_digits(
    next_key: Callable[[str], Awaitable[str | None]], most_keys: int, digits: str = "", star_restarts: bool = True
) -> str:
    """Star starts again, and hash or None ends the number. `next_key` is given the digits so far."""
    for _ in range(most_keys):
        if (key := await next_key(digits)) is None or (key == "#" and digits):
            break
        digits = "" if key == "#" or (key == "*" and star_restarts) else digits + key
    return digits
