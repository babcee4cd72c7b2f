"""The dialogue when two intents are close, or only their parent is sure."""

import json
from dataclasses import replace

import pytest

from asr.hypotheses import Hypothesis
from bot.config.folder import open_bot
from bot.dialogue.catalog import build_catalog
from nlu.prediction.decision import Decision, Prediction
from telephony.line import Answer
from tests.support.scripted_line import SILENCE, converse, presses, says, sure, unsure
from tests.support.values import AGENT, heard

FEES = ("price_inquiry", "disputed_charge")
OFFER = ["which", "choice_1.price_inquiry", "choice_2.disputed_charge"]


def torn(choices=FEES, only_parent_sure=False):
    prediction = Prediction(choices[0], 0.5, Decision.CONFIRM, "fees", choices, only_parent_sure)
    return Answer(replace(heard("it's about the cost"), prediction=prediction))


def fees_script(folder, **settings):
    intents = {name: {"parent": "fees", "name": name.split("_")[0], "reply": "Noted."} for name in FEES}
    (folder / "bot.yaml").write_text(json.dumps({"languages": ["en"], "agent": AGENT, "intents": intents, **settings}))
    return build_catalog(open_bot(folder))


@pytest.mark.parametrize("answer", [presses("2"), says("The second one."), says("Two."), sure("disputed_charge")])
async def test_both_are_offered_and_one_is_chosen_by_key_place_or_name(logistics_script, answer):
    line = await converse(logistics_script, torn(), answer)
    assert line.said[1:5] == [*OFFER, "reply.disputed_charge"]


async def test_intents_of_different_parents_can_be_offered_together(logistics_script):
    line = await converse(logistics_script, torn(("price_inquiry", "invoice_request")), says("First."))
    assert line.said[3:5] == ["choice_2.invoice_request", "reply.price_inquiry"]


@pytest.mark.parametrize("answer", ["No.", "Neither.", "None of those."])
async def test_a_caller_who_wants_neither_is_asked_again(logistics_script, answer):
    assert (await converse(logistics_script, torn(), says(answer))).said[4] == "rephrase"


async def test_a_third_choice_counts_only_if_there_is_one(tmp_path):
    three = (*FEES, "refund")
    catalog = fees_script(tmp_path, intents={name: {"parent": "fees", "reply": "Noted."} for name in three})
    assert "reply.refund" in (await converse(catalog, torn(three, True), says("Option three."))).said
    assert (await converse(catalog, torn(), says("The third one."))).said[4:7] == OFFER


@pytest.mark.parametrize("answers", [[SILENCE], [presses("0")], [presses("7"), says("Agent.")]])
async def test_a_caller_who_makes_no_choice_reaches_a_person(logistics_script, answers):
    line = await converse(logistics_script, torn(), *answers)
    assert line.endings == [AGENT]
    assert not [name for name in line.said if name.startswith("reply.")]


async def test_a_sure_parent_with_no_action_asks_which_leaf(tmp_path):
    assert (await converse(fees_script(tmp_path), torn(only_parent_sure=True), presses("1"))).said[1:4] == OFFER


async def test_a_sure_parent_with_an_action_takes_it(tmp_path):
    catalog = fees_script(tmp_path, parents={"fees": {"action": "transfer", "number": "+442079460001"}})
    line = await converse(catalog, torn(only_parent_sure=True))
    assert (line.said, line.endings) == (["greeting", "transfer"], ["+442079460001"])


async def test_a_bot_that_predicts_parents_routes_by_them_and_names_them_by_their_leaves(tmp_path):
    catalog = fees_script(tmp_path, models={"predict": "parent"}, menu=list(FEES))
    assert catalog.menu == [{"1": "fees"}]
    assert catalog.prompts["en"]["confirm.fees"].text == "Did you mean price, disputed?"
    assert (await converse(catalog, sure("fees"))).endings == [AGENT]


@pytest.mark.parametrize("answer", ["Two.", "2", "Disputed."])
async def test_at_a_menu_an_options_key_or_name_is_listened_for_and_may_be_said(tmp_path, answer):
    line = await converse(fees_script(tmp_path), says("blah"), says("blah"), says(answer))
    assert line.hints[2].answers[:5] == ("one", "two", "zero", "price", "disputed")
    assert "reply.disputed_charge" in line.said


async def test_saying_zero_at_a_menu_reaches_a_person_at_once(tmp_path):
    line = await converse(fees_script(tmp_path), says("blah"), says("blah"), says("Zero."))
    assert line.said.count("menu_agent") == 1 and line.endings == [AGENT]


async def test_an_answer_that_may_be_yes_or_no_neither_confirms_nor_ends_the_call(tmp_path):
    either = Answer(replace(heard("no"), hypotheses=(Hypothesis("no", 0.5), Hypothesis("yes", 0.5))))
    line = await converse(fees_script(tmp_path), unsure(FEES[0]), either, says("Yes."), either, presses("0"))
    assert line.hints[1].answers == ("yes", "no", "yeah", "nope")
    assert line.said[2:5] == ["confirm.price_inquiry", "yes_or_no", "reply.price_inquiry"]
    assert "goodbye" not in line.said
