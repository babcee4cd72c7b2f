"""Whisper's probability for each answer that a question expects."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from asr.answers import ScoredAnswer
from asr.whisper.windows import Shape
from telephony.audio import Audio

# Each takes a pass of the decoder. This is enough for one phrase of every option in a menu.
_MOST_ANSWERS = 10
_CHINESE_OR_JAPANESE, _THAI = re.compile("[\u3040-\u30ff\u3400-\u9fff]"), re.compile("[\u0e00-\u0e7f]")
_FRAME_MS, _LEAST_PROBABILITY = 10, 1e-30


class AnswerScorer:
    def __init__(
        self,
        model: ctranslate2.models.Whisper,
        tokenizer: Tokenizer,
        encode: Callable[[Sequence[Audio], Shape], ctranslate2.StorageView],
    ) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._silence = lru_cache(4)(lambda shape: encode([Audio.silence(1000)], shape))
        self._prior = lru_cache(4096)(lambda shape, *text: self._log_probability(self._silence(shape), shape, *text))

    def scored(
        self, encoded: ctranslate2.StorageView, shape: Shape, prompt: tuple[str, ...], answers: Sequence[str]
    ) -> list[ScoredAnswer]:
        spelt = ((text, self._tokens(text)) for text in answers[:_MOST_ANSWERS])
        return [
            ScoredAnswer(
                text, self._log_probability(encoded, shape, prompt, ids), self._prior(shape, prompt, ids), len(ids)
            )
            for text, ids in spelt
        ]

    def _tokens(self, text: str) -> tuple[int, ...]:
        """CTranslate2 gives no probability for the end of the text, so a full stop stands for it. Thai has none."""
        written = f"{text}。" if _CHINESE_OR_JAPANESE.match(text) else f" {text[:1].upper()}{text[1:]}."
        return tuple(self._tokenizer.encode(text if _THAI.match(text) else written, add_special_tokens=False).ids)

    def _log_probability(
        self, encoded: ctranslate2.StorageView, shape: Shape, prompt: tuple[str, ...], tokens: tuple[int, ...]
    ) -> float:
        # It adds the prompt's last token itself.
        start = [self._tokenizer.token_to_id(token) for token in prompt[:-1]]
        (aligned,) = self._model.align(encoded, start, [list(tokens)], shape.window_ms // _FRAME_MS)
        return float(np.log(np.maximum(aligned.text_token_probs, _LEAST_PROBABILITY)).sum())
