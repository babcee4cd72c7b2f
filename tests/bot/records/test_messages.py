"""Messages in the store and at the command line: expiry, erasure and copying."""

import time
from dataclasses import replace

import pytest

from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.operations.store_copy import copy_store
from bot.records.callers import hashed
from bot.records.messages import add_audio, count_open, find_messages, mark_done, reopen
from bot.records.reading import Filter, call_ids
from bot.records.writing import tidy
from bot.store.database import open_store
from telephony.audio import Audio
from tests.support import services
from tests.support.cli import json_lines, run_bot
from tests.support.stored_calls import store_call, turn
from tests.support.stored_messages import CALLER, store_message

DAY_S = 86400


@pytest.fixture
def folder(tmp_path):
    write_template(tmp_path, "blank", ["en-GB"])
    return tmp_path


@pytest.fixture
def store(folder, database):
    with open_store(folder) as store:
        yield store


def ids(store):
    return [message["id"] for message in find_messages(store)]


def test_an_open_message_outlives_its_call_and_a_done_one_expires_from_when_it_was_done(store):
    call = store_call(store, turn("hello"), started_at=time.time() - 99 * DAY_S)
    waiting, just_done, long_done = (store_message(store, days_ago=days, call=call) for days in (99, 98, 97))
    mark_done(store, just_done, "me")
    mark_done(replace(store, clock=lambda: time.time() - 31 * DAY_S), long_done, "me")
    tidy(store, 30)
    assert (ids(store), call_ids(store, Filter())) == ([waiting, just_done], [])
    assert {key.split("/")[1] for key in store.audio.every_key()} == {waiting, just_done}


def test_the_first_to_mark_it_done_stands_and_only_that_marking_is_undone(store):
    name = store_message(store)
    for moment, user in ((1.1e9 + 1 / 3, "first"), (1.2e9, "second")):
        mark_done(replace(store, clock=lambda moment=moment: moment), name, user)
    reopen(store, name, 1.2e9)
    assert [message["done_by"] for message in find_messages(store)] == ["first"]
    reopen(store, name, 1.1e9 + 1 / 3)
    assert count_open(store) == 1


def test_audio_that_comes_after_an_erasure_is_not_kept(store):
    add_audio(store, "erased", Audio.silence(100))
    assert store.audio.every_key() == []


def test_erasing_a_caller_or_a_call_takes_their_messages_whether_or_not_the_call_is_stored(folder, store, monkeypatch):
    monkeypatch.setenv("INTENTLINE_CALLER_KEY", "key")
    withheld, other = (store_call(store, turn("hello")) for _ in range(2))
    store_message(store, "private", call=store_call(store, turn("hello"), caller=hashed(CALLER)), call_back=None)
    store_message(store, "private", call="never stored", caller=hashed(CALLER), call_back="+447700900999")
    store_message(store, "private", call=withheld)
    kept = [store_message(store, call=call, call_back="+447700900999") for call in (other, "expired")]
    (shown,) = json_lines(run_bot("calls", other, "--json", cwd=folder))
    assert [message["id"] for message in shown["messages"]] == kept[:1]

    assert json_lines(run_bot("calls", "--caller", CALLER, "--erase", "--json", cwd=folder)) == [{"erased": 3}]
    assert (ids(store), call_ids(store, Filter())) == (kept, [other])
    assert not any(b"private" in path.read_bytes() for path in folder.glob("store/*.sqlite*"))
    for call in (other, "expired"):
        assert run_bot("calls", call, "--erase", cwd=folder).returncode == 0
    assert ids(store) == store.audio.every_key() == []


def test_the_command_lists_open_ones_oldest_first_and_marks_one_done(folder):
    def listed(*options):
        return json_lines(run_bot("messages", *options, "--json", cwd=folder))

    assert listed() == [] and "No message is open" in run_bot("messages", cwd=folder).stderr
    with open_store(folder) as store:
        newer = store_message(store, "", has_audio=False, call_back=None)
        older = store_message(store, "[red]Ring\x1b[2J me", days_ago=1, intent="book")
    assert [message["id"] for message in listed()] == [older, newer]
    text = run_bot("messages", cwd=folder).stdout
    assert all(part in text for part in ("[red]Ring [2J me", CALLER, "book", "message.wav", "asked to be called back"))
    (done,) = listed("--done", older)
    assert done["done_by"] and done["done_at"] and listed("--done", older) == [done]
    assert [message["id"] for message in listed()] == [newer] and listed("--all")[0] == done
    unknown = run_bot("messages", "--done", "m0", cwd=folder)
    assert unknown.returncode == 1 and "no message m0" in unknown.stderr


def test_a_copy_of_the_store_has_them_with_their_audio(folder, postgres, s3, monkeypatch):
    with open_store(folder) as store:
        mark_done(store, store_message(store), "me")
        (before,), (key,) = find_messages(store), store.audio.every_key()
        wav = store.audio.read(key)
    shared = services.new_storage(s3) | {"DATABASE_URL": postgres.new_database()}
    for name, value in shared.items():
        monkeypatch.setenv(name, value)
    assert copy_store(open_bot(folder), shared["DATABASE_URL"], shared["STORAGE_URL"])["messages"] == 1
    with open_store(folder) as store:
        assert find_messages(store) == [before | {"audio": store.audio.location(key)}] and store.audio.read(key) == wav
        tidy(store, 0)
        assert ids(store) == store.audio.every_key() == []
