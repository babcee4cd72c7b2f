"""Choosing the caller's language among those that a bot speaks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

# Lengths are of a segment, which has about half a second of silence around its speech.
_SHORTEST_FIRST_MS = 1500
_SHORTEST_BRIEF_MS = 1200
_SHORTEST_SWITCH_MS = 3000
_FIRST_SHARE = 0.6
_CLEAR = 0.9
_CLOSE_SHARE = 0.03
# Chosen on 155 of Asterisk's prompts.
_FLUENCY_WEIGHT = 6

_MODELS_CODES = {"nb": "no", "fil": "tl", "jv": "jw", "cmn": "zh"}


def language_code(tag: str) -> str:
    language = tag.split("-")[0].lower()
    return _MODELS_CODES.get(language, language)


@dataclass(frozen=True)
class LanguageChoice:
    current: str
    # The tags that detection may choose.
    candidates: tuple[str, ...] = ()
    # The caller has been heard in `current`, which is then no longer a mere default.
    established: bool = False
    # For someone who was asked to speak `current`: even a short segment may show clearly that they did not.
    checked: bool = field(default=False, repr=False)

    def is_open(self, duration_ms: int) -> bool:
        """Whether speech of this length could change the language. A word such as "okay" belongs to them all."""
        shortest_ms = (
            _SHORTEST_FIRST_MS if self.checked else _SHORTEST_SWITCH_MS if self.established else _SHORTEST_BRIEF_MS
        )
        return duration_ms >= shortest_ms and any(
            language_code(t) != language_code(self.current) for t in self.candidates
        )

    def close_candidates(self, probabilities: Mapping[str, float]) -> list[str]:
        """The languages that detection alone cannot tell apart, as happens with an accent. Usually none."""
        shares = self._shares(probabilities)
        if self.established or max(shares.values()) >= _CLEAR:
            return []
        return [tag for tag in sorted(shares, key=lambda tag: -shares[tag])[:3] if shares[tag] >= _CLOSE_SHARE]

    def given(
        self,
        probabilities: Mapping[str, float],
        fluency: Mapping[str, float] | None = None,
        duration_ms: float = math.inf,
    ) -> "LanguageChoice":
        """Choose by each language's probability, and the mean log-probability of each close one's decoding.

        Brief speech must be clear, and even then it does not settle the matter.
        """
        odds = self._shares(probabilities)
        if fluency:
            odds = {tag: odds[tag] * math.exp(_FLUENCY_WEIGHT * score) for tag, score in fluency.items()}
        best, is_brief = max(odds, key=lambda tag: odds[tag]), duration_ms < _SHORTEST_FIRST_MS
        if self.established or is_brief:
            clear = probabilities.get(language_code(best), 0) >= _CLEAR
        else:
            clear = odds[best] >= _FIRST_SHARE * sum(odds.values())
        return replace(self, current=best, established=self.established or not is_brief) if clear else self

    def _shares(self, probabilities: Mapping[str, float]) -> dict[str, float]:
        tags = {language_code(tag): tag for tag in (*reversed(self.candidates), self.current)}
        total = sum(probabilities.get(code, 0) for code in tags) or 1
        return {tag: probabilities.get(code, 0) / total for code, tag in tags.items()}
