"""Keys as callers really press them, through the real line and dialogue, on a virtual clock."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from asr.language import LanguageChoice
from bot.call.messages import TurnFinished
from bot.dialogue.context import DialogueContext, SessionState
from bot.dialogue.custom.instructions import Instructions
from bot.dialogue.routing import route
from bot.inference.backend import Inference
from telephony.events import Transfer
from telephony.line import Answer, Prompt
from tests.support.scripted_line import converse, presses, sure
from tests.support.tasks import BANKING, catalog_with
from tests.support.values import AGENT, BALANCE
from tests.support.virtual_call import VirtualCall, virtual_call

CARD = "5500005555555559"


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    values = {name: rule | {"ask": {"en": "Which?", "de": "Welche?"}} for name, rule in BANKING["values"].items()}
    intents = {
        name: {"action": "transfer", "capture": [value]} for name, value in (("balance", "account"), ("freeze", "card"))
    }
    change = {"values": values, "intents": intents, "menu": ["balance", "abroad", "freeze"]}
    return catalog_with(tmp_path_factory.mktemp("bot"), change, languages=("en-GB", "de-DE"))


@asynccontextmanager
async def keypad_call(catalog, offer_languages=False):
    """Every prompt lasts two seconds."""
    bot = SimpleNamespace(catalog=catalog, clips=dict.fromkeys(catalog.all_prompts(), b"\xff" * 16_000))
    call = VirtualCall(bot, Inference(None, None), LanguageChoice("en-GB"), None)
    dialogue = asyncio.create_task(route(call.line, catalog, offer_languages))
    await call.wait(200)
    yield call
    dialogue.cancel()


def keys_seen(call):
    return "".join(
        (event.answer.key or "") + (event.answer.number or "")
        for event in call.events
        if isinstance(event, TurnFinished)
    )


@pytest.mark.parametrize("keys", [CARD, CARD + "#", "0" + CARD[1:], "1111", "12#34"])
@pytest.mark.parametrize("gap_ms", [20, 500])
async def test_a_number_keyed_unasked_is_masked_and_the_question_is_asked_again(catalog, keys, gap_ms):
    async with keypad_call(catalog) as call:
        await call.press(keys, gap_ms)
        await call.wait(2800)
    assert (call.said, keys_seen(call), call.events[1].masked) == (["greeting", "greeting"], "", True)


async def test_of_a_number_that_is_keyed_slowly_only_the_first_key_is_taken_for_a_choice(catalog):
    async with keypad_call(catalog) as call:
        for group in ("5500", "0055", "5555", "5559"):
            await call.press(group, 1200)
            await call.wait(1000)
        await call.wait(1000)
    assert keys_seen(call) == "5" and call.said.count("menu") == 2 and call.line.ending is None


@pytest.mark.parametrize(("keys", "gap_ms", "seen"), [("737", 100, ""), ("7474", 1700, "7")])
async def test_a_short_or_very_slow_secret_is_masked_too(catalog, keys, gap_ms, seen):
    async with keypad_call(catalog) as call:
        await call.press(keys, gap_ms)
        await call.wait(1600)
    assert keys_seen(call) == seen


@pytest.mark.parametrize(("keys", "gap_ms"), [("1123", 900), ("1234", 900), ("112", 50), ("12#", 50), ("44447#", 50)])
async def test_a_custom_dialogue_gets_each_key_once(catalog, keys, gap_ms):
    bot, got = SimpleNamespace(catalog=catalog, clips={Prompt("custom", "Next?", "en-GB"): b"\xff" * 16_000}), []
    call = VirtualCall(bot, Inference(None, None), LanguageChoice("en-GB"), None)

    line = Instructions(DialogueContext(call.line, catalog, SessionState()))

    async def collect():
        while True:
            got.append((await line.ask("Next?", False, True)).key)

    collecting = asyncio.create_task(collect())
    await call.wait(200)
    await call.press(keys, gap_ms)
    await call.wait(3000)
    collecting.cancel()
    assert "".join(got) == keys


async def test_a_card_keyed_for_a_value_that_is_not_secret_is_masked_too(catalog):
    async with keypad_call(catalog) as call:
        for key in "51":
            await call.press(key, 4100)
        await call.press(CARD + "#")
    assert call.said[-2:] == ["digits_invalid", "digits_again"] and keys_seen(call) == "51"


async def test_a_request_stands_when_a_number_is_keyed_straight_after_it(bank, running, speak):
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(speak(BALANCE))
        await call.press(CARD, 20)
        await call.wait(3000)
    assert call.said == ["greeting", "reply.balance", "anything_else"] and keys_seen(call) == ""


async def test_a_number_that_was_keyed_with_the_request_answers_its_question_if_it_fits(catalog):
    line = await converse(catalog, replace(sure("freeze"), number=CARD + "#"), language="en-GB")
    assert "ask.card" not in line.said and line.endings == [AGENT]
    line = await converse(catalog, replace(sure("balance"), number=CARD), presses("0"), language="en-GB")
    assert line.said[1] == "ask.account"


async def test_a_caller_who_only_ever_keys_numbers_still_reaches_a_person(catalog):
    assert (await converse(catalog, *[Answer(number="1234")] * 9, language="en-GB")).endings == [AGENT]


@pytest.mark.parametrize(
    ("keys", "gap_ms"), [(keys, ms) for keys in ("2#", "22", "2##", "22#") for ms in (60, 1100, 2500)]
)
async def test_a_hash_or_a_second_press_after_a_language_key_is_ignored(catalog, keys, gap_ms):
    async with keypad_call(catalog, offer_languages=True) as call:
        await call.press(keys, gap_ms)
        await call.wait(2500)
    assert call.line.language == "de-DE" and set(call.said) == {"greeting", "choose_language"}


@pytest.mark.parametrize(("keys", "gap_ms"), [("2#", 900), ("22", 900), ("2#", 1900)])
async def test_a_hash_or_a_bounce_after_a_menu_key_does_not_cut_its_reply_short(catalog, keys, gap_ms):
    async with keypad_call(catalog) as call:
        await call.press("5", 2000)
        await call.press(keys, gap_ms)
        await call.wait(2000)
    assert call.said[-2:] == ["reply.abroad", "anything_else"]


async def test_a_caller_who_knows_the_menu_can_key_ahead(catalog):
    async with keypad_call(catalog) as call:
        await call.press("52")
        await call.wait(2000)
    assert call.said[-2:] == ["reply.abroad", "anything_else"]


@pytest.mark.parametrize("keys", ["0", "0#", "000000"])
async def test_zero_reaches_a_person_however_often_it_is_pressed(catalog, keys):
    async with keypad_call(catalog) as call:
        await call.press(keys, 200)
        await call.wait(4500)
    assert call.line.ending == Transfer((AGENT,))
