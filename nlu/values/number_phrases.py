"""Finding the word lists of numbers.toml among a text's tokens."""

from collections.abc import Iterable, Sequence
from functools import cache

from nlu.values.number_words import table
from nlu.values.numerals import Token, key


class Phrases:
    """Each phrase has a meaning. Of two that are written alike, the later stays."""

    def __init__(self, meanings: Iterable[tuple[str, str]], language: str) -> None:
        self._meanings = {key(phrase, language): meaning for phrase, meaning in meanings}
        self._sizes = sorted({len(phrase) for phrase in self._meanings if phrase}, reverse=True)
        self._words = {word for phrase in self._meanings for word in phrase}

    def at(self, found: Sequence[Token], start: int) -> tuple[str, int]:
        """The meaning of the longest that begins here, and its number of tokens, which is 0 if there is none."""
        if start < len(found) and found[start].text in self._words:
            return self._first(found[start : start + size] for size in self._sizes)
        return "", 0

    def before(self, found: Sequence[Token], end: int) -> tuple[str, int]:
        if end > 0 and found[end - 1].text in self._words:
            return self._first(found[max(0, end - size) : end] for size in self._sizes)
        return "", 0

    def anywhere(self, found: Sequence[Token]) -> list[str]:
        return [meaning for start in range(len(found)) if (meaning := self.at(found, start)[0])]

    def _first(self, spans: Iterable[Sequence[Token]]) -> tuple[str, int]:
        for span in spans:
            if meaning := self._meanings.get(tuple(token.text for token in span)):
                return meaning, len(span)
        return "", 0


def words(language: str, name: str) -> Sequence[str]:
    found: Sequence[str] = table(language).get("words", {}).get(name, ())
    return found


@cache
def phrases(language: str, *names: str) -> Phrases:
    """A phrase's meaning is the name of its list."""
    return Phrases(((word, name) for name in names for word in words(language, name)), language)


def spoken(language: str, name: str, otherwise: str) -> str:
    return next(iter(words(language, name)), otherwise)


def shortfall(language: str) -> str | None:
    return None if table(language) else "Numbers are read only from numerals and the commonest number words."
