"""How long a pause must last before the bot takes its turn."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bot.call.messages import SpeechTiming
from bot.dialogue.meaning import repair_in
from bot.dialogue.words import WordMatcher
from bot.inference.jobs import TurnResult
from nlu.prediction.decision import Decision
from telephony.line import Expect

_ANSWER_MS = 450
_OPENER_MS = 1200
_REPAIR_MS = 800
# After an open question, "yes" is usually how a request begins. After any other, a "but" may follow it.
_AFTER_YES_MS: dict[Expect | None, int] = {Expect.REQUEST: _OPENER_MS, Expect.YES_OR_NO: 800}
_HESITATION_MS = 1700
# Between two groups of a number, a caller looks back at the card or the label.
_DICTATION_MS = 2200
# Long enough for the pause before a year, or between a name and its spelling.
_VALUE_MS = 1400

# Logistic regressions for "the caller has finished", and the wait at each probability. Fitted on the pauses in
# MInDS-14's English training recordings by benchmarks/fit_endpointing.py. The first pair is for a recogniser that
# tells where sentences end, to which the turn model added nothing. The others were fitted with whisper-base.
WITH_SENTENCE_END = (-1.61, 0.34, 0.18, 0.39, 0.0, 3.26, -0.84, -0.18, -1.02, 0.56, -0.04)
SENTENCE_END_WAITS = {0.1: 2400, 0.22: 1500, 0.72: 1500, 0.8: 500}
WITH_TURN_MODEL = (-0.86, 0.23, 0.84, 1.36, -1.05, 3.72, -0.6, 0.28, -1.23, 0.26)
WITHOUT_TURN_MODEL = (-0.72, 0.25, 1.22, 1.85, -1.6, 3.67, -0.73, -0.1, -1.21)
WAITS = {0.6: _HESITATION_MS, 0.7: 1400, 0.72: 700, 0.97: 600}
# A busy Whisper cannot answer at the shortest waits anyway. The talk-over which that saves pays for shorter long ones.
UNDER_PRESSURE_MS = (900, 1220)


def wait_ms(words: Mapping[str, WordMatcher], expect: Expect | None, heard: TurnResult, timing: SpeechTiming) -> int:
    if expect in (Expect.DIGITS, Expect.TEXT):
        return _DICTATION_MS
    if expect is Expect.VALUE:
        return _VALUE_MS
    spoken = words[heard.latest.language.current]
    if not heard.hypotheses or spoken.is_filler(heard.hypotheses):
        return _HESITATION_MS
    if spoken.is_short_answer(heard.hypotheses):
        return _AFTER_YES_MS.get(expect, _ANSWER_MS) if spoken.agrees(heard.hypotheses) else _ANSWER_MS
    if repair_in(spoken, heard):
        return _REPAIR_MS
    if heard.latest.sentence_end:
        return wait_for(WITH_SENTENCE_END, SENTENCE_END_WAITS, cues(spoken, heard, timing), is_sure(heard))
    weights = WITHOUT_TURN_MODEL if heard.sounds_finished is None else WITH_TURN_MODEL
    wait = wait_for(weights, WAITS, cues(spoken, heard, timing), is_sure(heard))
    return int(np.clip(wait, *UNDER_PRESSURE_MS)) if heard.under_pressure else wait


def is_sure(heard: TurnResult) -> bool:
    return heard.prediction is not None and heard.prediction.decision is Decision.ACT


def wait_for(weights: Sequence[float], waits: Mapping[float, int], cues: Sequence[float], sure: bool) -> int:
    """Words that make no clear request may be the first half of one, however finished they sound."""
    finished = 1 / (1 + math.exp(-sum(weight * cue for weight, cue in zip(weights, cues, strict=False))))
    return max(round(np.interp(finished, list(waits), list(waits.values()))), 0 if sure else _OPENER_MS)


def cues(words: WordMatcher, heard: TurnResult, timing: SpeechTiming) -> list[float]:
    def share(holds: Callable[[str], object]) -> float:
        return sum(hypothesis.weight for hypothesis in heard.hypotheses if holds(hypothesis.text))

    return [
        1,
        _log_odds(heard.prediction.confidence if heard.prediction else 0),
        share(re.compile(r"(?<!\.)[.!。！]$").search),
        share(re.compile(r"[?？؟]$").search),
        share(re.compile(r"(\.\.|…)$").search),
        share(words.signs_off),
        # A caller who says hello first tends to go on to explain.
        share(words.opens_with_filler),
        math.log(max(timing.voiced_ms, 100) / 1000),
        min(max(timing.pauses_ms, default=0), 1500) / 1000,
        *_signs_of_an_end(heard),
    ]


def _signs_of_an_end(heard: TurnResult) -> list[float]:
    if end := heard.latest.sentence_end:
        return [_log_odds(end[0]), _log_odds(end[1], least=0.0001)]
    return [] if heard.sounds_finished is None else [_log_odds(heard.sounds_finished)]


def _log_odds(probability: float, least: float = 0.01) -> float:
    bounded = min(max(probability, least), 1 - least)
    return math.log(bounded / (1 - bounded))
