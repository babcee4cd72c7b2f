"""Priority intents, over a scripted line."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.dialogue.directory import TransferDirectory
from nlu.prediction.decision import Decision
from tests.support.scripted_line import SILENCE, converse, presses, says, sure
from tests.support.tasks import catalog_with, service_at
from tests.support.values import AGENT

URGENT, NIGHT_LINE = "+442079460999", "+442079460002"


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    intents = {"emergency": {"action": "transfer", "priority": True, "number": URGENT}}
    hours = {"timezone": "UTC", "open": {"mon": "09:00-10:00"}, "otherwise": NIGHT_LINE}
    catalog = catalog_with(tmp_path_factory.mktemp("bot"), {"intents": intents, "hours": hours}, template="clinic")
    return replace(catalog, directory=TransferDirectory(catalog.config, lambda: datetime(2026, 3, 15, tzinfo=UTC)))


def worrying(answer):
    return replace(
        answer, speech=replace(answer.speech, prediction=replace(answer.speech.prediction, priority="emergency"))
    )


@pytest.mark.parametrize("reply", [says("Yes."), SILENCE, says("I don't know", "book"), says("Agent."), presses("0")])
async def test_anything_but_a_no_goes_there_after_one_question(catalog, reply):
    line = await converse(catalog, worrying(sure("prescription")), reply, language="en-GB")
    assert line.said == ["greeting", "confirm.emergency", "transfer"]
    assert line.targets == (URGENT, NIGHT_LINE, AGENT)


@pytest.mark.parametrize(
    ("request_", "reply", "then"),
    [
        (sure("prescription"), says("No."), "reply.prescription"),
        (sure("prescription"), presses("2"), "reply.prescription"),
        (sure("prescription"), sure("directions", "No, I only want to know where you are"), "reply.directions"),
        (says("my arm", "emergency", Decision.CONFIRM), says("No."), "open_question"),
    ],
)
async def test_after_a_no_the_call_goes_on(catalog, request_, reply, then):
    line = await converse(catalog, worrying(request_), reply, language="en-GB")
    assert line.said[1:3] == ["confirm.emergency", then] and line.endings != [URGENT]


async def test_the_rest_of_a_request_is_not_taken_for_its_answer(catalog):
    line = await converse(
        catalog, worrying(says("my chest")), sure("prescription", continues=True), says("No."), language="en-GB"
    )
    assert line.said[1:4] == ["confirm.emergency", "confirm.emergency", "reply.prescription"]


async def test_a_no_that_is_itself_worrying_is_no_denial(catalog):
    line = await converse(catalog, worrying(says("my dad")), worrying(says("no answer from him")), language="en-GB")
    assert line.endings == [URGENT]


async def test_a_service_is_not_called_on_silence(tmp_path):
    intents = {"emergency": {"action": "service", "priority": True, "reply": "Done."}}
    catalog = catalog_with(tmp_path, {"intents": intents}, service_at("http://127.0.0.1:9"), template="clinic")
    line = await converse(catalog, worrying(says("my dad")), language="en-GB")
    assert line.said == ["greeting", "confirm.emergency", "confirm.emergency", "transfer"]


async def test_a_caller_who_keeps_denying_it_is_no_longer_asked(catalog):
    asked = [worrying(sure("prescription")), says("No.")]
    line = await converse(catalog, *asked * 3, asked[0], language="en-GB")
    assert (line.said.count("confirm.emergency"), line.said.count("reply.prescription")) == (3, 4)
