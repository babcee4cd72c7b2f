"""`bot test`, and through it the dialogue with real classifiers."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.conversations.saving import save_stored
from bot.conversations.schema import read_conversations
from bot.dialogue.catalog import build_catalog
from bot.errors import ConfigError
from telephony.files import write_wav
from tests.support.bots import trained
from tests.support.cli import json_lines, run_bot
from tests.support.tasks import BANKING, CARD, SECRET, amend, example_service, service_at

SICK_NOTE = """
async def ask(line):
    town = await line.ask("Which town?")
    if await line.confirm(f"{town.text}?"):
        await line.say(f"Sent to {town.text}.")
    await line.say("Noted " + (await line.ask("Any message?", repairs=False)).text)
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    write_template(folder := tmp_path_factory.mktemp("clinic"), "clinic", ["en-GB", "de", "es"])
    return folder, trained(folder)


@pytest.fixture(scope="module")
def clinic(template, tmp_path_factory):
    folder = shutil.copytree(template[0], tmp_path_factory.mktemp("clinic") / "bot")
    (folder / "note.py").write_text(SICK_NOTE)
    text = {"en": "Text.", "de": "Text.", "es": "Texto."}
    served = {"action": "service", "reply": text, "replies": {"not_found": text}}
    intents = {
        "emergency": {"action": "transfer", "priority": True, "miss_rate": "2%", "number": "+442079460999"},
        "cancel": {**served, "capture": "booking"},
        "move": {**served, "capture": ["patient", "booking"]},
        "book": {"action": "transfer", "name": {"en": "booking an appointment", "de": "Termin", "es": "cita"}},
        "sick_note": {"action": "python", "dialogue": "note.py:ask"},
    }
    values = {"booking": {"length": 6, "ask": text}, "patient": {"length": 8, "ask": text}}
    hours = {"timezone": "Europe/London", "open": {"mon-fri": "08:00-18:00"}}
    amend(
        folder,
        {
            "intents": intents,
            "values": values,
            "hours": hours,
            "agent": "+442079460000",
            "flows": None,
            "messages": False,
        },
        service_at("http://127.0.0.1:9"),
    )
    return folder


def assert_passes(folder, *paths):
    result = run_bot("test", "--bot", folder, *paths)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def test_callers_are_understood_as_they_really_talk(clinic):
    assert "0 failed, 0 skipped" in assert_passes(clinic, Path(__file__).with_name("clinic.yaml")).stdout


def test_the_clinic_takes_bookings_and_messages(template):
    assert "0 failed, 0 skipped" in assert_passes(template[0], Path(__file__).with_name("booking.yaml")).stdout


def test_each_template_passes_its_own_tests(template, bank, courier, tiny_bot):
    for folder in (template[0], bank.bot.folder, courier, tiny_bot):
        assert "0 failed, 0 skipped" in assert_passes(folder).stdout


def test_training_reports_misses_and_false_alarms(template):
    rates = template[1]["held_out"]["priority"]["emergency"]
    assert rates["rows"] > 400 and rates["missed"] <= 0.02 and rates["misrouted"] <= rates["false_alarms"] < 0.2
    assert 0.01 <= template[1]["thresholds"]["priority"]["emergency"] <= 0.3


def test_a_failure_shows_the_transcript_and_the_first_difference_and_is_in_the_junit_file(clinic, tmp_path):
    (tmp_path / "a.yaml").write_text("""
tests:
  - name: "<wrong> & \\e"
    turns: [{say: when are you open, expect: {intent: opening_hours}}, {say: "no", never: {hang_up: true}}]
    expect: {transfer: true}
  - {name: misspelt, never: {prompts: no_mach}}
  - {name: ends early, turns: [{keys: "0"}, hello], expect: {transfer: true}}
  - {name: unanswered, turns: [cancel my appointment, "123456", "yes"], expect: {service: true}}
  - {name: lost, turns: [{recording: none.wav}], never: {transfer: true}}
  - {name: french, language: fr, expect: {prompts: greeting}}
  - {name: fine, expect: {prompts: greeting}}
""")
    result = run_bot("test", "--bot", clinic, tmp_path, "--junit", tmp_path / "out/results.xml")
    assert result.returncode == 1 and "1 passed, 5 failed, 1 skipped" in result.stdout, result.stderr
    assert "1 caller   when are you open" in result.stdout and "expected a transfer" not in result.stdout
    root = ElementTree.parse(tmp_path / "out/results.xml").getroot()
    assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("7", "5", "1")
    wanted = ["Turn 2: a hang-up must not", "no prompt no_mach", "already ended", "asked more often", "none.wav"]
    assert all(words in each.get("message") for words, each in zip(wanted, root.iter("failure"), strict=True))


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("{name: a, turns: [hello]}", "checks nothing"),
        ("{name: a, expect: {transfer: false}}", "use `never"),
        ("{name: a, expect: {promts: menu}}", "Rename it to `prompts`"),
        ("{name: a, turns: [{sya: hi}], expect: {hang_up: true}}", "Rename it to `say`"),
        ("{name: a, turns: [{say: hi, keys: '1'}], expect: {hang_up: true}}", "exactly one"),
        ("{name: a, now: tomorrow, expect: {hang_up: true}}", "Write a time"),
    ],
)
def test_a_faulty_test_is_explained(tmp_path, test, message):
    (tmp_path / "a.yaml").write_text(f"tests: [{test}]")
    with pytest.raises(ConfigError, match=message):
        read_conversations([tmp_path])


def test_recordings_take_the_same_path(clinic, tmp_path, speak):
    for name, text in (
        ("a", "Please cancel my appointment."),
        ("b", "Sorry, could you say that again?"),
        ("c", "My husband has collapsed, and he is not breathing."),
    ):
        write_wav(tmp_path / f"{name}.wav", speak(text))
    turns = "[{recording: a.wav}, {recording: b.wav, expect: {prompts: ask.booking}}, {recording: c.wav}]"
    checks = "expect: {transfer: '+442079460999'}, never: {prompts: digits_invalid}"
    (tmp_path / "a.yaml").write_text(f"tests: [{{name: spoken, language: en, turns: {turns}, {checks}}}]")
    assert_passes(clinic, tmp_path)


def test_the_manuals_example_passes_and_a_typed_call_is_saved_without_its_secret(bank_copy, tmp_path):
    manual = (Path(__file__).parents[3] / "docs/testing.md").read_text(encoding="utf-8")
    (tmp_path / "manual.yaml").write_text(manual.split("```yaml\n")[1].split("```")[0])
    with example_service() as url:
        amend(bank_copy, BANKING, service_at(url), {"languages": ["en-GB"], "numbers": None})
        turns = ["what is my balance", "", "key:12345678#", "yes", "freeze my card", CARD]
        command = ("dial", "--text", "--bot", bank_copy, *turns, "--save-test", saved := tmp_path / "saved.yaml")
        assert run_bot(*command, INTENTLINE_SERVICE_SECRET=SECRET).returncode == 0
        assert "Give a new file" in run_bot(*command, INTENTLINE_SERVICE_SECRET=SECRET).stderr
    assert "250.75" in saved.read_text() and CARD not in saved.read_text()
    results = json_lines(assert_passes(bank_copy, saved, tmp_path / "manual.yaml", "--json"))
    assert [result["status"] for result in results] == ["passed", "passed"]


def test_a_stored_call_becomes_a_test_that_passes(clinic, tmp_path):
    def turn(prompts, expected, text="", key=None, continues=False):
        hypotheses = [{"text": text, "weight": 1}] if text else []
        fields = {"prompts": prompts, "expected": expected, "key": key, "continues": continues}
        return {**fields, "hypotheses": hypotheses, "secret": False, "language": "en-GB"}

    turns = [
        turn(["greeting"], "request", "I would like"),
        turn(["no_match"], "request", "I would like to cancel my appointment", continues=True),
        turn(["ask.booking"], "digits", key="1"),
        *(turn([], "keypad", key=key) for key in "23456"),
        turn([], "last_key"),
        turn(["digits_heard", *["digit"] * 6, "digits_right"], "yes_or_no", "Yes."),
    ]
    call = {"id": "c1", "started_at": "2026-03-16T10:00:00Z", "language": "en-GB", "turns": turns, "values": {}}
    call |= {
        "last_prompts": ["hold", "reply.cancel.not_found"],
        "service_results": [{"intent": "cancel", "result": "answered"}],
    }
    save_stored(tmp_path / "stored.yaml", call, build_catalog(open_bot(clinic)))
    ((_, test),) = read_conversations([tmp_path])
    assert [each.keys for each in test.turns] == ["", "123456", ""]
    assert_passes(clinic, tmp_path)
