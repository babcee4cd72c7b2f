from dataclasses import replace

import pytest

from asr.hypotheses import Hypothesis
from bot.dialogue.context import SessionState
from bot.dialogue.secrets import may_be_secret
from telephony.line import Answer
from tests.support.scripted_line import SILENCE, converse, presses, says, sure
from tests.support.tasks import catalog_with
from tests.support.values import AGENT, heard

YES, NO = says("Yes."), says("No.")


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    values = {"account": {"length": 6, "ask": "Account?"}, "pin": {"length": 4, "secret": True, "ask": "PIN?"}}
    intents = {"balance": {"reply": "Fine.", "capture": "account"}, "freeze": {"reply": "Fine.", "capture": "pin"}}
    return catalog_with(tmp_path_factory.mktemp("bot"), {"values": values, "intents": intents})


async def captured(catalog, *answers):
    session = SessionState()
    line = await converse(catalog, sure("balance"), *answers, language="en-GB", session=session)
    return session.values.get("account"), line


def keys(typed):
    return [presses(key) for key in typed]


def n_best(*texts):
    return Answer(
        replace(heard(texts[0]), hypotheses=tuple(Hypothesis(text, 0.5**rank) for rank, text in enumerate(texts, 1)))
    )


@pytest.mark.parametrize(
    "answers",
    [
        [says("123456"), YES],
        [says("the one I have is 1 2 3 4 5 6"), presses("1")],
        [n_best("12345", "1234566", "123456"), YES],
        [says("123"), says("456"), YES],
        [says("12"), says("34"), says("five six"), YES],
        [says("123"), says("123456"), YES],
        [says("123"), *keys("456#"), YES],
        [*keys("99*123456"), SILENCE, YES],
        [*keys("1234561#"), *keys("123456#"), YES],
        [says("123455"), says("No, it's 123456."), YES],
        [says("123455"), says("Okay, it's 123456."), says("Yes, that's the one.")],
        [says("123455"), says("Yeah, but the last digit is six"), says("123456"), YES],
        [says("123455"), says("Yes, sorry, no, that's wrong"), says("123456"), YES],
        [says("123455, no, sorry, 123456"), says("123456"), says("1 2 3 4 5 6")],
        [n_best("123455", "123456"), NO, n_best("123455", "123456"), YES],
        [says("123456"), NO, says("123456"), YES],
        [SILENCE, says("123456"), says("hmm, let me see"), YES],
    ],
)
async def test_the_number_is_reached(catalog, answers):
    assert (await captured(catalog, *answers))[0] == "123456"


async def test_it_is_read_back_digit_by_digit(catalog):
    _, line = await captured(catalog, says("102030"), YES)
    assert " ".join(line.texts[2:10]) == "I have 1. 0. 2. 0. 3. 0. Is that right?"


@pytest.mark.parametrize(
    "answers",
    [
        [SILENCE] * 3,
        [says("12345678")] * 3,
        [says("123456"), NO] * 3,
        [says("agent")],
        keys("0#"),
    ],
)
async def test_a_caller_who_cannot_give_it_reaches_a_person(catalog, answers):
    value, line = await captured(catalog, *answers)
    assert (value, line.endings) == (None, [AGENT])
    assert ("digits_keypad" in line.said) == (len(answers) > 2)


async def test_the_rest_of_a_request_is_not_taken_for_a_number(catalog):
    rest = sure("abroad", "can I spend 250000 when I am abroad", continues=True)
    value, line = await captured(catalog, replace(rest, speech=replace(rest.speech, latest=heard("abroad").latest)))
    assert value is None and "reply.abroad" in line.said


async def test_a_secret_is_asked_for_in_secret_and_is_neither_read_back_nor_noted(catalog):
    session = SessionState()
    line = await converse(catalog, sure("freeze"), *keys("0912#"), language="en-GB", session=session)
    assert (line.secrets[:7], session.values) == ([False, *[True] * 5, False], {})
    assert "digit" not in line.said and "reply.freeze" in line.said


def test_a_number_that_nobody_asked_for_counts_as_secret_only_where_there_are_secrets(catalog, logistics_script):
    assert may_be_secret(catalog, heard("my pin is nine nine one two"))
    assert not may_be_secret(catalog, heard("I want to pay 20 pounds"))
    assert not may_be_secret(logistics_script, heard("parcel 123456", language="en"))
