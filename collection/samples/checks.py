"""What may be wrong with a sample. Whether the classifier agrees with its label is no part of that."""

import re
from collections.abc import Iterable

import numpy as np
from rapidfuzz import fuzz

from asr.hypotheses import NBest, bare
from asr.language import language_code
from asr.vad.detector import WINDOW_MS, VoiceDetector
from collection.campaign import CampaignLocale
from collection.values import Flag, SampleTranscript
from nlu.languages import cues
from telephony.audio import LINE_RATE, Audio

# Mu-law's loudest value is 0.98.
_FULL_SCALE = 0.96
_CLIPPED_SHARE = 0.01
_LEAST_VOICED_MS = 200
# Similarity of spelling, from 0 to 100. It leaves room for a few misheard words.
_READ_OUT = 85
_SAID_BEFORE = 92
# Different people do say the same short thing, but not the same long one.
_LETTERS_UNLIKELY_TO_RECUR = 60

_DIGITS = re.compile(r"\d(?:[\s,./-]{0,2}\d){3,}")
# A round sum, which is no account, card or telephone number.
_AMOUNT = re.compile(r"\d{1,3}[\s,.]?\d00(?:[\s,.]?000)*")
_EMAIL = r"\S@\S|\b(?:gmail|hotmail|yahoo|icloud|gmx|outlook\W*(?:dot\W*)?com)\b"


def has_voice(audio: Audio) -> bool:
    windows = VoiceDetector().feed(audio.resampled(LINE_RATE))
    return WINDOW_MS * sum(voiced for _, voiced in windows) >= _LEAST_VOICED_MS


def sound_flags(audio: Audio, long_s: float) -> set[Flag]:
    found = {
        Flag.CLIPPING: np.mean(np.abs(audio.samples) >= _FULL_SCALE) >= _CLIPPED_SHARE,
        Flag.LONG: audio.duration_ms > 1000 * long_s,
    }
    return {flag for flag, holds in found.items() if holds}


def word_flags(
    transcript: SampleTranscript, locale: CampaignLocale, intent: str, said_before: Iterable[str]
) -> set[Flag]:
    hypotheses = transcript.hypotheses
    if not hypotheses:
        return {Flag.SILENCE}
    cell = locale.cells.get(intent)
    best = bare(hypotheses[0].text)
    found = {
        Flag.WRONG_LANGUAGE: language_code(transcript.language) != language_code(locale.language),
        Flag.READ_EXAMPLE: cell and any(_reads(hypotheses, text) for text in (cell.description, *cell.examples)),
        Flag.DUPLICATE: any(fuzz.ratio(best, bare(text)) >= _SAID_BEFORE for text in said_before),
        Flag.PERSONAL_DATA: any(_is_personal(hypothesis.text, locale.language) for hypothesis in hypotheses),
    }
    return {flag for flag, holds in found.items() if holds}


def distinctive_text(hypotheses: NBest) -> str | None:
    """The words, if it would be no coincidence for someone else to say exactly them."""
    text = bare(hypotheses[0].text) if hypotheses else ""
    return text if len(text) >= _LETTERS_UNLIKELY_TO_RECUR else None


def _reads(hypotheses: NBest, shown: str) -> bool:
    """Whether they said the text, or little more than it, or a long text whole among other words."""
    example = bare(shown)
    for said in (bare(hypothesis.text) for hypothesis in hypotheses):
        may_contain = len(example) < len(said) and (len(said) <= 1.5 * len(example) or len(example) >= 40)
        if fuzz.ratio(example, said) >= _READ_OUT or (
            may_contain and fuzz.partial_ratio(example, said) >= _SAID_BEFORE
        ):
            return True
    return False


def _is_personal(text: str, language: str) -> bool:
    lower, digits = text.casefold().replace("’", "'"), cues("digits", language)
    personal, patterns = cues("sample_cues", language), "|".join([_EMAIL, *cues("sample_patterns")])
    if any(re.search(_as_word(cue), lower) for cue in personal) or re.search(patterns, text, re.IGNORECASE):
        return True
    if digits:
        lower = re.sub("|".join(map(_as_word, sorted(digits, key=len, reverse=True))), "1", lower)
    return any(not _AMOUNT.fullmatch(number) for number in _DIGITS.findall(lower))


def _as_word(phrase: str) -> str:
    """Scripts from Thai onwards, in Unicode's order, do not mark where their words end."""
    pattern = re.escape(phrase.casefold())
    return pattern if max(phrase) >= "\u0e00" else rf"\b{pattern}\b"
