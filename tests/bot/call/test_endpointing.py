from dataclasses import replace

import pytest

from bot.call.endpointing import wait_ms
from bot.call.messages import SpeechTiming
from bot.config.languages import phrasebook
from bot.dialogue.words import WordMatcher
from nlu.prediction.decision import Decision
from telephony.line import Expect
from tests.support.values import heard

WORDS = {"en-GB": WordMatcher([phrasebook("en").words])}
FLUENT = SpeechTiming(voiced_ms=2500)


def wait(text, decision=Decision.ACT, sounds_finished=None, expect=Expect.REQUEST, timing=FLUENT):
    return wait_ms(WORDS, expect, heard(text, decision=decision, sounds_finished=sounds_finished), timing)


@pytest.mark.parametrize("sounds_finished", [None, 0.9])
def test_a_finished_request_gets_a_short_wait_with_or_without_the_turn_model(sounds_finished):
    assert wait("What is my balance?", sounds_finished=sounds_finished) <= 700


def test_a_recogniser_that_tells_where_sentences_end_shortens_the_wait_and_lengthens_it():
    def with_end(text, decision, end):
        plain = heard(text, decision=decision)
        return wait_ms(WORDS, Expect.REQUEST, replace(plain, latest=replace(plain.latest, sentence_end=end)), FLUENT)

    assert with_end("What is my balance?", Decision.ACT, (1, 0.3)) <= 500
    assert (
        1000
        < with_end("I want to cancel.", Decision.CONFIRM, (1, 0.3))
        < with_end("I want to", Decision.REJECT, (0, 0))
    )


def test_a_yes_leaves_time_for_a_but_and_after_the_greeting_for_a_request():
    assert wait("No.", Decision.REJECT, expect=Expect.YES_OR_NO) <= 500
    assert 500 < wait("Yes.", Decision.REJECT, expect=Expect.YES_OR_NO) < 1000
    assert wait("Yes.", Decision.REJECT) > 1000


def test_any_sign_of_more_to_come_gets_a_long_wait():
    assert wait("Um.", Decision.REJECT) > 1000
    assert wait("I need my balance and...") > 1000
    assert wait("I want to cancel.", Decision.CONFIRM, sounds_finished=0.99) > 1000
    assert wait("I need my balance.", sounds_finished=0.01) > 1000
    assert wait("I need my balance.", timing=replace(FLUENT, pauses_ms=(1200,))) > 1000
