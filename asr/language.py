"""Choosing the caller's language among those that a bot speaks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

# Lengths are of a piece, which has about half a second of silence around its speech.
_SHORTEST_FIRST_MS = 1500
_SHORTEST_SWITCH_MS = 3000
_FIRST_SHARE = 0.6
_SWITCH_PROBABILITY = 0.9

_WHISPER_CODES = {"nb": "no", "fil": "tl", "jv": "jw", "cmn": "zh"}


def whisper_code(tag: str) -> str:
    language = tag.split("-")[0].lower()
    return _WHISPER_CODES.get(language, language)


@dataclass(frozen=True)
class LanguageChoice:
    current: str
    # The tags that detection may choose.
    candidates: tuple[str, ...] = ()
    # The caller has been heard in `current`, which is then no longer a mere default.
    established: bool = False

    def is_open(self, duration_ms: int) -> bool:
        """Whether speech of this length could change the language. A word such as "okay" belongs to them all."""
        shortest_ms = _SHORTEST_SWITCH_MS if self.established else _SHORTEST_FIRST_MS
        return duration_ms >= shortest_ms and any(
            whisper_code(t) != whisper_code(self.current) for t in self.candidates
        )

    def given(self, probabilities: Mapping[str, float]) -> "LanguageChoice":
        """Take in the probabilities of all of Whisper's languages."""
        tags = {whisper_code(tag): tag for tag in (*reversed(self.candidates), self.current)}
        best = max(tags, key=lambda code: probabilities.get(code, 0))
        if self.established:
            clear = probabilities[best] >= _SWITCH_PROBABILITY
        else:
            clear = probabilities[best] >= _FIRST_SHARE * sum(probabilities.get(code, 0) for code in tags)
        return replace(self, current=tags[best], established=True) if clear else self
