"""Who is calling, as far as a webhook tells."""

import re
from collections.abc import Mapping

# Some networks spell "anonymous", "restricted", "blocked", "unknown" or "unavailable" on the keypad.
_WITHHELD = ("+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253")


def caller_of(form: Mapping[str, object]) -> str | None:
    """None if the number is withheld."""
    number = str(form.get("From", ""))
    return number if re.fullmatch(r"\+[0-9]{5,15}", number) and number not in _WITHHELD else None
