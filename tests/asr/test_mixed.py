"""The transducer and Whisper in one bot."""

from unittest.mock import Mock

import pytest

from asr.language import LanguageChoice
from asr.mixed import MixedRecogniser
from asr.recogniser import Segment
from tests.support.sounds import hiss, joined, music
from tests.support.values import FREEZE

BOTH = ("en-GB", "zh-CN")
CHINESE = "你好，我想知道我的银行账户里还有多少钱，谢谢。"


@pytest.fixture
def spied(whisper):
    return Mock(wraps=whisper)


@pytest.fixture
def hear(transducer, spied):
    mixed = MixedRecogniser({"en": transducer, "zh": spied})
    return lambda audio, current: mixed.recognise(
        [Segment(joined(hiss(300), audio), LanguageChoice(current, BOTH))], 5
    )[0]


def test_clear_speech_in_the_transducers_language_costs_no_whisper(hear, spied, speak):
    assert "freeze" in hear(speak(FREEZE), "en-GB").hypotheses[0].text
    spied.recognise.assert_not_called()


def test_a_call_moves_from_whisper_to_the_transducer(hear, speak):
    result = hear(speak(FREEZE), "zh-CN")
    assert result.language == LanguageChoice("en-GB", BOTH, established=True)
    assert result.hypotheses == hear(speak(FREEZE), "en-GB").hypotheses


def test_a_call_moves_from_the_transducer_to_whisper(hear, speak):
    result = hear(speak(CHINESE, "zh"), "en-GB")
    assert result.language.current == "zh-CN" and not result.hypotheses[0].text.isascii()


@pytest.mark.parametrize("current", BOTH)
def test_music_changes_nothing(hear, current):
    result = hear(music(3000), current)
    assert (result.hypotheses, result.language) == ((), LanguageChoice(current, BOTH))
