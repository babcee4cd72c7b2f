"""Cutting a turn into the clauses that may each be a request."""

import re
from functools import cache

from nlu.languages import language_settings
from nlu.text import UNSPACED

# Each costs the encoder time while the caller waits.
_MOST_CLAUSES = 5
_FEWEST_WORDS = 3
_PUNCTUATION = r"(?<=[.,;!?،؟])\s|(?<=[。，；！？])"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")


def clauses(text: str, language: str) -> list[str]:
    """Empty if there is only one. A clause that is too short to mean much joins its shorter neighbour."""
    parts = [part.strip() for part in _boundary(language).split(text, maxsplit=20 * _MOST_CLAUSES) if part.strip()]
    sizes = [len(_WORD.findall(part)) for part in parts]
    while len(parts) > 1 and (min(sizes) < _FEWEST_WORDS or len(parts) > _MOST_CLAUSES):
        at = sizes.index(min(sizes))
        first = min((n for n in (at - 1, at) if 0 <= n < len(parts) - 1), key=lambda n: sizes[n] + sizes[n + 1])
        parts[first : first + 2] = [" ".join(parts[first : first + 2])]
        sizes[first : first + 2] = [sum(sizes[first : first + 2])]
    return parts if len(parts) > 1 else []


def announces_more(text: str, language: str) -> bool:
    pattern = language_settings(language).addition
    return bool(pattern and re.search(pattern, text, re.IGNORECASE))


@cache
def _boundary(language: str) -> re.Pattern[str]:
    conjunction = language_settings(language).conjunction
    return re.compile(_PUNCTUATION + (f"|(?={conjunction})" if conjunction else ""), re.IGNORECASE)
