"""The transducer's tokens, and which of them each language is written with."""

import json
import string
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from telephony.audio import Samples

_RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_BESIDE_LATIN = {
    **{"cs": "áčďéěíňóřšťúůýž", "da": "æøåé", "de": "äöüßé", "en": "", "es": "áéíñóúü", "et": "äõöüšž", "fi": "äöåšž"},
    **{"fr": "àâæçéèêëîïôœùûü", "hr": "čćđšž", "hu": "áéíóöőúüű", "it": "àèéìíòóùú", "lt": "ąčęėįšųūž"},
    **{"lv": "āčēģīķļņšūž", "mt": "ċġħżàèìòù", "nl": "áéèëíïóöúü", "pl": "ąćęłńóśźż", "pt": "áàâãçéêíóôõú"},
    **{"ro": "ăâîșț", "sk": "áäčďéíĺľňóôŕšťúýž", "sl": "čćšž", "sv": "åäöé"},
}
# The languages of Parakeet TDT 0.6B v3. The model cannot be told a language, but it can be kept to these letters.
ALPHABETS = {
    **{code: string.ascii_lowercase + letters for code, letters in _BESIDE_LATIN.items()},
    **{"bg": _RUSSIAN, "ru": _RUSSIAN, "uk": _RUSSIAN + "ґєії", "el": "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐ"},
}
_FORBIDDEN = -100


def words_of(text: str) -> str:
    """In lower case, with no punctuation, and with a space before each word."""
    return "".join(f" {word}" for word in _plain(unicodedata.normalize("NFC", text)).split())


def _plain(text: str) -> str:
    return "".join(c if c.isalnum() else " " * (c.isspace() or c == "-") for c in text.lower())


class Vocabulary:
    """The blank comes after the last token."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.texts = ["" if piece.startswith("<") else piece.replace("▁", " ") for piece in pieces]
        self._plain = list(map(_plain, self.texts))
        self._by_plain: dict[str, list[int]] = defaultdict(list)
        for token, (text, plain) in enumerate(zip(self.texts, self._plain, strict=True)):
            if text:
                self._by_plain[plain].append(token)
        self.full_stops = [token for token, text in enumerate(self.texts) if text in (".", "?", "!")]
        self.penalties = lru_cache(64)(self._penalties)

    @classmethod
    def load(cls, folder: Path, size: int) -> Self:
        tokens = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        return cls(sorted(tokens, key=tokens.get)[:size])

    def knows(self, code: str) -> bool:
        """A model that has no Cyrillic is taken for one of the English ones."""
        return code == "en" or (code in ALPHABETS and "я" in self._by_plain)

    def extend(self, words: str, token: int) -> str:
        added = self._plain[token]
        return (words.rstrip() if added.startswith(" ") else words or " " * bool(added)) + added

    def spelling(self, rest: str) -> list[int]:
        """The tokens with which `rest` can begin, in any case, and those that are only punctuation."""
        return [token for end in range(len(rest) + 1) for token in self._by_plain.get(rest[:end], ())]

    def _penalties(self, codes: Collection[str], extra: str = "") -> Samples:
        """To be added to the logits, so that only these languages' letters, and the `extra` ones, are written."""
        letters = set(extra).union(*(ALPHABETS[code] for code in codes))
        allowed = [all(c in letters for c in plain if c.isalpha()) for plain in self._plain]
        return np.where([*allowed, True], 0, _FORBIDDEN).astype(np.float32)
