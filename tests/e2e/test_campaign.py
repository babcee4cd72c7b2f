"""One whole campaign: twelve people at once, a server that is killed midway, and the data set that comes out."""

import asyncio
import csv
import json
import shutil
import sqlite3
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, closing
from itertools import chain
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest
import pytest_asyncio
from ruamel.yaml import YAML
from scipy.signal import correlate

from asr.vad.detector import speech_bounds_ms
from telephony.files import read_audio
from tests.support.cli import bot_serving, json_lines, run_bot
from tests.support.participants import PHONE_SCREEN, REQUESTS, Person, chromium
from tests.support.values import CAMPAIGN_NUMBER

TASKS = 2
QUOTAS = {"en-GB": 5, "de-DE": 3}
FORMULA = '=HYPERLINK("x","<b>y</b>")'


def collect(folder, *arguments):
    result = run_bot("collect", *arguments, "--bot", folder, "--json")
    assert result.returncode == 0, result.stderr
    return json_lines(result)


def rows(folder, query, *values):
    with closing(sqlite3.connect(folder / "store/intentline.sqlite")) as database:
        database.row_factory = sqlite3.Row
        return database.execute(query, values).fetchall()


def samples_of(folder, person):
    query = "SELECT s.* FROM samples s JOIN participants p ON s.participant = p.id WHERE reference = ?"
    return rows(folder, query, person.reference)


def is_within(said, stored):
    middle = said.samples[4000:12000]
    return len(stored.samples) > 8000 and np.max(correlate(stored.samples, middle, "valid")) > 0.95 * (middle @ middle)


def assert_kept(folder, person):
    stored = {row["id"]: read_audio(folder / "store/audio" / row["audio_key"]) for row in samples_of(folder, person)}
    for take in list(person.acknowledged):
        if isinstance(take, str):
            assert speech_bounds_ms(stored[take])
        else:
            assert any(is_within(take, audio) for audio in stored.values())


def files_holding(folder, needles):
    needles = [needle.encode() if isinstance(needle, str) else needle for needle in needles]
    contents = ((path, str(path).encode() + path.read_bytes()) for path in folder.rglob("*") if path.is_file())
    return [(path, needle[:40]) for path, content in contents for needle in needles if needle in content]


def make_campaign(bank, folder):
    shutil.copytree(bank.bot.folder, folder)
    collect(folder, "init", "pilot", "--number", CAMPAIGN_NUMBER, "--tasks", TASKS, "--contact", "study@example.org")
    yaml, path = YAML(), folder / "campaigns/pilot.yaml"
    campaign = yaml.load(path)
    campaign.update(quota=QUOTAS, intents={name: campaign["intents"][name] for name in REQUESTS["en-GB"]})
    yaml.dump(campaign, path)
    return campaign["completion_codes"]


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def study(bank, speak, playwright, tmp_path_factory):
    home, microphones = tmp_path_factory.mktemp("study"), tmp_path_factory.mktemp("microphones")
    folder = home / "bank"
    codes = make_campaign(bank, folder)
    english = ("caller", "other_caller", "refuser", "dropper", "silent", "leaver", "recorder", "reader")
    german = ("anruferin", "anrufer", "aufnehmerin", "gast")
    people = {name: Person("en-GB" if name in english else "de-DE", speak) for name in english + german}
    in_browser = ("recorder", "reader", "aufnehmerin", "gast")
    who = SimpleNamespace(**people)
    who.caller.native_language, who.leaver.native_language = FORMULA, "Upper Sorbian"
    who.gast.reference = "guest one"
    for language, requests in REQUESTS.items():
        for text in chain(*requests.values()):
            speak(text, language[:2])
    study = SimpleNamespace(home=home, folder=folder, codes=codes, people=people, who=who)

    async with AsyncExitStack() as stack:
        servers = stack.enter_context(ExitStack())
        server, url = servers.enter_context(bot_serving(folder, home / "first.log"))
        shared = await stack.enter_async_context(chromium(playwright))
        (invitation,) = collect(folder, "invite", who.gast.reference, "--public-url", url)

        async def join(name, person):
            link = invitation["url"] if name == "gast" else person.study_url(f"{url}/collect/pilot")
            if name not in in_browser:
                return await person.join(shared, link)
            own = await stack.enter_async_context(chromium(playwright, microphones / f"{name}.wav"))
            return await person.join(own, link, **PHONE_SCREEN)

        await asyncio.gather(*(join(name, person) for name, person in people.items()))
        restarted = asyncio.Event()

        async def drop_and_resume():
            await who.dropper.ring(url, drop_after=1)
            await who.dropper.page.wait_for_selector("#done[value='1']")
            await who.dropper.ring(url)

        async def record_and_withdraw():
            await who.leaver.ring(url, drop_after=1)
            await restarted.wait()
            while not all(row["recogniser"] for row in samples_of(folder, who.leaver)):  # noqa: ASYNC110
                await asyncio.sleep(0.5)
            (row,) = rows(folder, "SELECT * FROM participants WHERE reference = ?", who.leaver.reference)
            study.traces = [row[key] for key in ("id", "secret", "reference", "session_id", "native_language")]
            for sample in samples_of(folder, who.leaver):
                audio = (folder / "store/audio" / sample["audio_key"]).read_bytes()
                study.traces += [sample["id"], sample["task"], sample["audio_digest"], audio[20_000:20_200]]
            study.traces_before = files_holding(home, study.traces)
            await who.leaver.page.reload()
            await who.leaver.page.click("#withdraw summary")
            await who.leaver.page.click("[value=withdraw]")
            await who.leaver.page.wait_for_selector("#withdrawn")
            study.traces_after = files_holding(home, study.traces)

        async def crash():
            by_phone = [person for name, person in people.items() if name not in in_browser]
            groups = (by_phone, [people[name] for name in in_browser])
            while not all(any(person.acknowledged for person in group) for group in groups):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            server.kill()
            study.finished_before_crash = len(rows(folder, "SELECT id FROM participants WHERE stage = 'completed'"))
            for person in people.values():
                assert_kept(folder, person)
            await asyncio.to_thread(servers.enter_context, bot_serving(folder, home / "second.log", urlsplit(url).port))
            restarted.set()

        async with asyncio.timeout(900):
            await asyncio.gather(
                *(people[name].ring(url) for name in ("caller", "other_caller", "anruferin", "anrufer")),
                *(people[name].record_all(microphones / f"{name}.wav", name == "reader") for name in in_browser),
                who.refuser.ring(url, consent="2"),
                who.silent.ring(url, silent=True),
                drop_and_resume(),
                record_and_withdraw(),
                crash(),
            )
            study.shown = {n: await p.page.inner_text("#completion-code") for n, p in people.items() if n != "silent"}
            study.silent_sees_a_task = await who.silent.page.is_visible("#examples")
            while rows(folder, "SELECT id FROM samples WHERE recogniser IS NULL"):  # noqa: ASYNC110
                await asyncio.sleep(0.5)
    return study


def test_everyone_who_does_the_work_gets_the_completion_code(study):
    left = {"refuser": study.codes["declined"], "leaver": study.codes["withdrawn"]}
    assert study.shown == dict.fromkeys(study.people.keys() - {"silent"}, study.codes["completed"]) | left
    heard = study.who.caller.heard
    assert heard.index("notice") < heard.index("tone") and heard.index("saved") < heard.index("code.completed")


def test_every_acknowledged_sample_survives_the_kill_and_plays(study):
    assert study.finished_before_crash < 9
    for name, person in study.people.items():
        if name != "leaver":
            assert_kept(study.folder, person)
    stored = rows(study.folder, "SELECT * FROM samples")
    assert {(row["language"], row["channel"]) for row in stored} == {(t, c) for t in QUOTAS for c in ("phone", "web")}
    assert {row["recogniser"] for row in stored} == {"nvidia/parakeet-tdt-0.6b-v3"}
    assert max(len(json.loads(row["hypotheses"])) for row in stored) > 1


def test_nothing_is_kept_of_a_refusal_or_of_silence(study):
    assert "tone" not in study.who.refuser.heard
    assert "cannot_hear" in study.who.silent.heard and study.silent_sees_a_task
    assert samples_of(study.folder, study.who.refuser) == samples_of(study.folder, study.who.silent) == []
    early = "SELECT id FROM samples s WHERE NOT EXISTS (SELECT 1 FROM consents c WHERE c.participant = s.participant"
    assert not rows(study.folder, f"{early} AND c.channel = s.channel AND version = '1' AND given_at < recorded_at)")


def test_a_dropped_call_resumes_without_repeating_the_notice_or_a_task(study):
    heard = study.who.dropper.heard
    assert "notice" not in heard[heard.index("saved") :] and "welcome_back" in heard
    assert len({row["task"] for row in samples_of(study.folder, study.who.dropper)}) == TASKS


def test_an_example_read_aloud_is_flagged_and_left_out(study):
    first = min(samples_of(study.folder, study.who.reader), key=lambda row: row["recorded_at"])
    assert "read_example" in first["flags"]
    # A take whose check the kill cut short is flagged afterwards, too late for a retake.
    retaken = any("own words" in notice for notice in study.who.reader.notices)
    assert first["status"] == ("replaced" if retaken else "flagged")


def test_no_cell_is_over_its_quota_but_for_those_finishing(study):
    (status,) = collect(study.folder, "status")
    counted = Counter(map(tuple, rows(study.folder, "SELECT language, intent FROM samples WHERE status = 'clean'")))
    assert len(counted) == len(status["cells"]) == 6
    for cell in status["cells"]:
        assert cell["usable"] == counted[cell["language"], cell["intent"]]
        assert cell["usable"] - cell["past_quota"] <= cell["quota"] == QUOTAS[cell["language"]]
    assert sum(cell["past_quota"] for cell in status["cells"]) < TASKS
    stages = {stage: count for stage, count in status["participants"].items() if count}
    assert stages == {"completed": 9, "started": 1, "declined": 1, "withdrawn": 1}


def test_no_file_holds_a_caller_id_or_anything_of_the_participant_who_withdrew(study):
    assert {needle for _, needle in study.traces_before} >= {trace.encode()[:40] for trace in study.traces[:8]}
    assert study.traces_after == []
    calls = [call_id for person in study.people.values() for call_id in person.call_ids]
    numbers = [person.number[3:] for person in study.people.values()]
    assert files_holding(study.home, [*study.traces, *numbers, *calls]) == []


def test_the_export_trains_a_model_and_replays_unconverted(study, tmp_path):
    (summary,) = collect(study.folder, "export", tmp_path / "corpus", "--split", "3:0:1")
    train, test = (list(csv.DictReader((tmp_path / f"corpus/{s}.csv").open())) for s in ("train", "test"))
    assert len(train) + len(test) == summary["samples"] >= 14
    assert not {row["speaker"] for row in train} & {row["speaker"] for row in test}
    assert f"'{FORMULA}" in {row["native_language"] for row in train + test}
    assert files_holding(tmp_path / "corpus", [person.reference for person in study.people.values()]) == []

    run_bot("init", tmp_path / "new", "--template", "blank")
    trained = run_bot("train", tmp_path / "corpus/train.csv", "--audio", "--bot", tmp_path / "new", "--json")
    assert trained.returncode == 0, trained.stderr
    assert sorted(json_lines(trained)[0]["intents"]) == sorted(REQUESTS["en-GB"])
    parts = (tmp_path / f"corpus/{part}.csv" for part in ("train", "test"))
    replayed = json_lines(run_bot("replay", *parts, "--bot", tmp_path / "new", "--json"))
    assert [line["path"] for line in replayed] == [row["path"] for row in train + test]
    # The synthetic German voice is hard to follow, and chance decides which speakers are held out.
    english = [(line, row) for line, row in zip(replayed, train + test, strict=True) if row["language"] == "en-GB"]
    assert sum(line["intent"] == row["intent"] for line, row in english) > 0.75 * len(english)


def test_those_who_finished_are_listed_for_payment(study, tmp_path):
    owed = collect(study.folder, "export", tmp_path / "pay.csv", "--format", "payments")
    workers = (person for name, person in study.people.items() if name not in ("refuser", "silent", "leaver"))
    assert {line["reference"] for line in owed} == {person.reference for person in workers}
    assert len((tmp_path / "pay.csv").read_text().splitlines()) == 10


@pytest.mark.parametrize("log", ["first.log", "second.log"])
def test_the_server_logs_no_bug(study, log):
    assert "Traceback" not in (study.home / log).read_text()
