"""`--expect`, as a user runs it."""

import json
import shutil

import pytest

from telephony.files import write_wav
from tests.support.cli import json_lines, run_bot
from tests.support.sounds import hiss, joined


@pytest.fixture(scope="module")
def folder(tiny_bot, tmp_path_factory):
    folder = shutil.copytree(tiny_bot, tmp_path_factory.mktemp("expect") / "bot")
    with (folder / "bot.yaml").open("a") as config:
        config.write("values: {pin: {ask: 'Your code?', length: 4}}\n")
    return folder


def values(*arguments):
    return [line["value"] for line in json_lines(run_bot(*arguments, "--json"))]


@pytest.mark.parametrize(
    ("what", "said"),
    [
        ("yes_or_no", {"Yes.": "yes", "No.": "no", "Seven.": None, "": None}),
        ("digits", {"Four, seven, seven, one, nine.": "47719", "Hello there.": None}),
    ],
)
def test_recordings_are_heard_as_answers(folder, speak, tmp_path, what, said):
    for number, text in enumerate(said):
        write_wav(tmp_path / f"{number}.wav", joined(hiss(500), *[speak(text)] if text else []))
    assert values("replay", tmp_path, "--expect", what, "--bot", folder) == list(said.values())


def test_texts_and_n_best_lists_are_read_as_answers(folder):
    texts = ["yes please", json.dumps(["know", "no"]), "[1, 2]", "[]", "maybe"]
    assert values("classify", *texts, "--expect", "yes_or_no", "--bot", folder) == ["yes", "no", None, None, None]
    assert values("classify", "nein", "--expect", "yes_or_no", "--language", "de", "--bot", folder) == ["no"]


def test_a_value_of_bot_yaml_picks_the_hypothesis_that_fits_it(folder):
    n_best = json.dumps(["one two three", "one two double three"])
    assert values("classify", n_best, "12", "--expect", "pin", "--bot", folder) == ["1233", None]


@pytest.mark.parametrize(
    ("what", "text", "value"),
    [
        ("date", "the day after tomorrow", "2026-03-17"),
        ("amount", "twelve pounds fifty", {"amount": "12.50", "currency": "GBP"}),
        ("postcode", "whiskey two zero alpha bravo", "W2 0AB"),
    ],
)
def test_every_type_is_read_in_its_own_form(folder, what, text, value):
    assert values("classify", text, "--expect", what, "--now", "2026-03-15T12:00", "--bot", folder) == [value]


def test_an_unknown_question_is_refused_with_those_that_are_known(folder):
    result = run_bot("classify", "yes", "--expect", "colour", "--bot", folder)
    assert result.returncode == 2 and "yes_or_no, digits, code" in result.stderr and "text, pin" in result.stderr
