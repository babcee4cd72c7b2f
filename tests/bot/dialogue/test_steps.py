"""Steps and typed values, over a scripted line."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from bot.config.folder import open_bot
from bot.dialogue.back_office import MemoryBackOffice
from bot.dialogue.catalog import build_catalog
from bot.dialogue.context import SessionState
from bot.dialogue.directory import TransferDirectory
from bot.dialogue.routing import route
from bot.dialogue.service import ServiceAnswer
from bot.errors import ConfigError
from bot.operations.check import check_bot
from tests.support.scripted_line import SILENCE, ScriptedLine, presses, says, sure
from tests.support.values import AGENT

CALLER, DIALLED = "+442079460123", "+442079460001"
HEAD = f"""languages: [en-GB]
agent: "{AGENT}"
service: {{url: "http://127.0.0.1:9", send_numbers: true}}
values:
  day: {{type: date, when: future, ask: "Day?"}}
  time: {{type: time, ask: "Time?"}}
  sum: {{type: amount, max: 500, ask: "Sum?"}}
  born: {{type: birth_date, ask: "Born?"}}
  who: {{type: choice, choices: {{gp: [a doctor], nurse: [a nurse]}}, ask: "Who?"}}
  pin: {{type: code, secret: true, ask: "Code?"}}
"""
YES, NO = says("Yes."), says("No.")


def catalog_of(folder, text):
    (folder / "bot.yaml").write_text(text)
    catalog = build_catalog(open_bot(folder))
    return replace(catalog, directory=TransferDirectory(catalog.config, lambda: datetime(2026, 1, 14, 10, tzinfo=UTC)))


def with_steps(folder, steps, more=""):
    return catalog_of(folder, f"{HEAD}{more}intents:\n  book:\n    steps: {steps}\n")


async def call(catalog, *turns, answers=(), **session):
    line, answers = ScriptedLine(turns, "en-GB"), iter(answers)
    line.requests, line.session = [], SessionState(**session)

    async def service(_, key, fields):
        line.requests.append(fields)
        return ServiceAnswer(**next(answers, {"values": {}}))

    await route(line, catalog, False, line.session, service=service)
    assert not line.answers
    return line


@pytest.mark.parametrize(
    ("name", "turns", "value"),
    [
        ("time", [says("at three"), says("in the afternoon"), YES], "15:00"),
        ("time", [says("at three"), presses("2"), YES], "03:00"),
        ("time", [*map(presses, "0930#"), YES], "09:30"),
        ("day", [says("the fifth of March"), says("No, the fifteenth."), YES], "2026-03-15"),
        ("day", [says("yesterday"), SILENCE, *map(presses, "04032026#"), YES], "2026-03-04"),
        ("sum", [says("nine hundred pounds"), *map(presses, "12*50#"), YES], "12.50 GBP"),
        ("who", [says("I'd like to see a nurse"), YES], "nurse"),
        ("who", [presses("1"), SILENCE, YES], "gp"),
    ],
)
async def test_a_value_is_reached(tmp_path, name, turns, value):
    line = await call(with_steps(tmp_path, f"[{{ask: {name}}}]"), sure("book"), *turns)
    assert line.session.values == {name: value}


async def test_the_service_gets_typed_values_and_the_numbers_and_the_record_gets_no_secret(tmp_path):
    catalog = with_steps(tmp_path, '[{ask: [sum, pin]}, {confirm: "Pay {sum}?"}, {call: pay}]')
    line = await call(
        catalog, sure("book", "pay twelve pounds fifty"), says("A B 1 2"), YES, caller=CALLER, dialled=DIALLED
    )
    (request,) = line.requests
    assert request["values"] == {"sum": {"amount": "12.50", "currency": "GBP"}, "pin": "AB12"}
    assert (request["step"], request["caller"], request["dialled"], request["verified"]) == (
        "pay",
        CALLER,
        DIALLED,
        False,
    )
    assert line.session.values == {"sum": "12.50 GBP"} and "ask.sum" not in line.said


async def test_a_loop_never_makes_the_same_change_twice(tmp_path):
    catalog = with_steps(
        tmp_path, "[{run: again}]", "flows: {again: [{confirm: 'Sure?'}, {call: pay}, {run: again}]}\n"
    )
    line = await call(catalog, sure("book"), YES, YES, YES, NO)
    assert len(line.requests) == 1


@pytest.mark.parametrize(
    ("condition", "values", "holds"),
    [
        ("{value: n, above: 9}", {"n": "10"}, True),
        ("{value: n, above: 1, below: 3}", {"n": 3}, False),
        ("{value: n, is: [true, x]}", {"n": True}, True),
        ("{value: n, below: 2026-02-01}", {"n": "2026-01-31"}, True),
        ("{value: n}", {"n": []}, False),
        ("{value: n, is: \"__import__('os')\"}", {}, False),
    ],
)
async def test_a_condition_is_data(tmp_path, condition, values, holds):
    catalog = with_steps(tmp_path, f"[{{lookup: a}}, {{if: {condition}, then: [{{say: So}}], else: [{{say: Not}}]}}]")
    assert (await call(catalog, sure("book"), answers=[{"values": values}])).texts[1] == ("So" if holds else "Not")


async def test_a_no_after_a_change_was_made_leads_to_a_person(tmp_path):
    catalog = with_steps(tmp_path, "[{ask: day}, {confirm: '{day}?'}, {call: a}, {confirm: 'Remind you on {day}?'}]")
    line = await call(catalog, sure("book"), says("tomorrow"), YES, NO)
    assert (len(line.requests), line.endings) == (1, [AGENT])


async def test_what_is_confirmed_is_what_is_sent_and_an_untested_refusal_is_no_success(tmp_path):
    catalog = with_steps(tmp_path, "[{ask: day}, {lookup: a}, {confirm: '{day}?'}, {call: b}, {say: Done}]")
    answers = [{"values": {"day": "2026-01-20"}}, {"reply": "refused"}]
    line = await call(catalog, sure("book"), says("tomorrow"), YES, answers=answers)
    assert "Thursday" in line.texts[2] and line.said[-2:] == ["service_trouble", "transfer"]


async def test_a_weak_verification_does_not_stand_for_a_stronger(tmp_path):
    catalog = with_steps(tmp_path, "[{lookup: a}, {verify: born}, {verify: [born, pin]}]")
    record = {"record": {"id": 7, "born": "1980-05-15", "pin": "AB12"}}
    assert "verify_refused" in (await call(catalog, sure("book"), says("15 May 1980"), answers=[record])).said


async def test_a_placeholder_that_the_service_left_out_leads_to_a_person(tmp_path):
    line = await call(with_steps(tmp_path, "[{lookup: a}, {say: 'It is {state}.'}]"), sure("book"))
    assert (line.said[-2:], line.endings) == (["service_trouble", "transfer"], [AGENT])


async def test_failed_verifications_count_across_calls_and_every_answer_is_secret(tmp_path):
    catalog, office = with_steps(tmp_path, "[{lookup: a}, {verify: born}, {lookup: b}]"), MemoryBackOffice()
    options = {"answers": [{"record": {"id": 7, "born": "1980-05-15"}}], "back_office": office}
    right, wrong = says("15 May 1980"), says("1 May 1980")
    line = await call(catalog, sure("book"), wrong, right, **options)
    assert line.requests[1]["verified"] and line.secrets[1:3] == [True, True] and "1980" not in repr(line.session)
    for _ in range(3):
        await call(catalog, sure("book"), *[wrong] * 3, **options)
    line = await call(catalog, sure("book"), *[right] * 3, **options)
    assert (line.said[-2:], len(line.requests)) == (["verify_refused", "transfer"], 1)


async def test_a_text_goes_only_to_a_caller_who_has_a_number(tmp_path):
    catalog = with_steps(
        tmp_path, "[{ask: sum}, {text: 'Paid {sum}.'}, {if: {reply: not_sent}, then: [{say: Unsent}]}]"
    )
    turns = sure("book"), says("five pounds"), YES
    assert (await call(catalog, *turns, caller=CALLER)).session.back_office.texts == [(CALLER, "Paid £5.00.")]
    assert "Unsent" in (await call(catalog, *turns)).texts


async def test_a_caller_with_no_number_gives_one_with_their_message(tmp_path):
    catalog = with_steps(tmp_path, "[{message: true}]")
    line = await call(catalog, sure("book"), says("Get an agent to ring me"), *map(presses, "02079460123#"), YES)
    (message,) = line.session.back_office.messages
    assert (message.text, message.call_back, message.intent) == ("Get an agent to ring me", CALLER, "book")
    assert line.requests[0]["message"]["call_back"] == CALLER and line.said[-2:] == ["message_taken", "goodbye"]


async def test_a_number_has_its_own_greeting_and_first_intent(tmp_path):
    catalog = with_steps(
        tmp_path, "[{say: Hello}, {hang_up: true}]", f"numbers: {{'{DIALLED}': {{greeting: Bookings, intent: book}}}}\n"
    )
    assert (await call(catalog, dialled=DIALLED)).texts == ["Bookings", "Hello"]
    assert (await call(catalog, presses("0"))).said[0] == "greeting"


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        (["hang_up: true", "say: Hi"], "line 15: This step can never be reached"),
        (["say: 'On {day}'"], "line 14: {day} may not be set here"),
        (["lookup: a", "{if: {reply: x}, then: [{ask: day}]}", "say: 'On {day}'"], "line 16: {day} may not be set"),
        (["ask: pin", "say: '{pin}'"], "line 15: {pin} is secret"),
        (["ask: day", "say: '{day:dat}'"], "no format 'dat'"),
        (["confirm: Sure", "ask: day", "call: a"], "line 16: A `call` changes something"),
        (["say: {de: Hallo}"], "line 14: There is no text for en-GB"),
        (["verify: born"], "Put a `lookup` before it"),
        (["run: nowhere"], "nowhere is not under `flows`"),
        (["ask: dya"], "dya is not under `values`"),
        (["{say: Hi, ask: day}"], "A step does one of"),
        (["{if: {reply: x}, then: [{sya: Hi}]}"], "Rename it to `say`"),
    ],
)
def test_a_faulty_step_is_found_with_its_line(tmp_path, steps, problem):
    with pytest.raises(ConfigError, match=re.escape(problem)):
        with_steps(tmp_path, "".join(f"\n      - {step}" for step in steps))


def test_a_loop_needs_a_question_that_is_really_asked(tmp_path):
    with pytest.raises(ConfigError, match=r"flows\.a, line 11: This runs a again with no question"):
        with_steps(tmp_path, "[{run: a}]", "flows: {a: [{ask: day}, {run: a}]}\n")
    assert with_steps(tmp_path, "[{run: a}]", "flows: {a: [{ask: day}, {forget: day}, {run: a}]}\n").config.flows


def test_a_pattern_that_digits_can_never_match_is_refused(tmp_path):
    values = (
        "values: {a: {length: 6, pattern: '[A-Z]{2}[0-9]{4}', ask: A}, b: {length: 6, pattern: '[A-Z]?\\d+', ask: B}}"
    )
    (tmp_path / "bot.yaml").write_text(f"languages: [en]\nvoices: {{en: espeak}}\n{values}")
    finding = next(each for each in check_bot(open_bot(tmp_path), None) if each.check == "values")
    assert finding.status == "error" and "of a needs" in finding.message and "type: code" in finding.message


def test_the_manuals_examples_are_valid(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/steps.md").read_text(encoding="utf-8")
    steps, _, numbers = re.findall(r"```yaml\n(.*?)```", manual, re.S)
    assert "book" in catalog_of(tmp_path, f"languages: [en-GB]\n{steps}{numbers}").intents
    values = (
        (Path(__file__).parents[3] / "docs/values.md").read_text(encoding="utf-8").split("```yaml\n")[1].split("```")[0]
    )
    assert (
        catalog_of(tmp_path, f"languages: [en-GB]\n{values}").config.values.keys()
        == YAML().load(values)["values"].keys()
    )
