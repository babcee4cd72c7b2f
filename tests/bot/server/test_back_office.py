"""What live calls keep and send, with a real store and a mock of Twilio on loopback."""

import asyncio
import base64
import re
import sqlite3
import time
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
import pytest_asyncio
from aiohttp import web
from itsdangerous import URLSafeTimedSerializer
from sqlalchemy import select
from structlog.testing import capture_logs

from bot.call.line import CallSetup
from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.dialogue.back_office import Message
from bot.dialogue.catalog import build_catalog
from bot.inference.backend import Inference
from bot.records.callers import hashed
from bot.records.messages import find_messages
from bot.records.verifications import count_failure
from bot.server import back_office, call_handler
from bot.server.app import serving, site
from bot.server.back_office import UNCOUNTED, LiveBackOffice
from bot.server.call_handler import BotSnapshot
from bot.server.listening import open_socket, url_of
from bot.server.runtime import BotRuntime
from bot.store.database import open_store
from bot.store.expiring import entries
from bot.store.sqlite import sqlite_path
from telephony.audio import Audio
from telephony.files import wav_bytes
from telephony.twilio.credentials import Credentials
from telephony.twilio.simulator import SimulatedCall
from tests.support.stored_messages import CALLER
from tests.support.values import GERMAN_NUMBER

PUBLIC, TOKEN, SID = "https://bot.example", "secret", "AC" + "0" * 32
MESSAGE = Message("c1", "en-GB", "book", "Ring me back", Audio.silence(500), CALLER)


@pytest_asyncio.fixture(loop_scope="session")
async def office(tmp_path):
    async with aclosing(LiveBackOffice(tmp_path)) as office:
        yield office


def stored(folder):
    with open_store(folder) as store:
        return find_messages(store)


@pytest.fixture
def sessions(monkeypatch):
    """The state of each call, in which a message is left and nothing else happens."""
    found = []

    async def leave_a_message(line, session, **_):
        found.append((session, line.language))
        assert await session.back_office.keep_message(replace(MESSAGE, call_id=session.call_id))
        await line.hang_up()

    async def begin_with_no_models(runtime, prepared):
        inference = Inference(SimpleNamespace(overloaded=False, depth=0), None)
        running = SimpleNamespace(worker=SimpleNamespace(ready=True), inference=inference)
        models = SimpleNamespace(running=running, stack=AsyncExitStack())
        runtime._switch_to(prepared, BotSnapshot(prepared.catalog, CallSetup(inference, clips={})), models)

    monkeypatch.setattr(call_handler, "route", leave_a_message)
    monkeypatch.setattr(BotRuntime, "begin", begin_with_no_models)
    monkeypatch.setenv("INTENTLINE_CALLER_KEY", "key")
    return found


@asynccontextmanager
async def server(folder):
    if not (folder / "bot.yaml").exists():
        write_template(folder, "banking", ["en-GB", "de-DE"])
        text = re.sub(r"(?m)^records:.*(\n +.*)*", "records: {enabled: false}", (folder / "bot.yaml").read_text())
        (folder / "bot.yaml").write_text(f'{text}\nnumbers: {{"{GERMAN_NUMBER}": de-DE}}\nmax_calls: 5\n')
    prepared = SimpleNamespace(bot=(bot := open_bot(folder)), catalog=build_catalog(bot))
    with open_socket("127.0.0.1", 0, loopback_only=True) as listener:
        async with serving(prepared, listener, PUBLIC, TOKEN, lambda record, event: None) as runtime:
            yield url_of(listener), runtime


async def connect(call, twiml):
    async with call.connect(twiml.find("Connect/Stream")) as stream:
        async for _ in stream.commands():
            pass


@pytest.mark.parametrize(("sent", "caller"), [(CALLER, CALLER), ("anonymous", None)])
async def test_a_call_knows_its_numbers_on_another_server_and_keeps_a_message_with_records_off(
    tmp_path, database, sessions, sent, caller
):
    with capture_logs() as logs:
        async with server(tmp_path) as (first, _), server(tmp_path) as (second, runtime):
            twiml = await (call := SimulatedCall(first, GERMAN_NUMBER, TOKEN, PUBLIC, sent)).ring()
            assert not (tmp_path / "store").exists()
            elsewhere = SimulatedCall(second, GERMAN_NUMBER, TOKEN, PUBLIC, sent)
            elsewhere.call_sid = call.call_sid
            await connect(elsewhere, twiml)
            assert runtime._recorder, "Messages that are done would never expire."
    ((session, language),), (message,) = sessions, stored(tmp_path)
    assert (session.caller, session.dialled, language) == (caller, GERMAN_NUMBER, "de-DE")
    assert (message["call"], message["caller"]) == (session.call_id, caller and hashed(caller))
    assert logs and CALLER[1:] not in str(logs)


async def test_tokens_are_as_the_previous_release_had_them_and_another_call_s_numbers_are_ignored(tmp_path, sessions):
    previous = URLSafeTimedSerializer(TOKEN, salt="intentline stream token 1")
    async with server(tmp_path) as (url, _):
        calls = [SimulatedCall(url, GERMAN_NUMBER, TOKEN, PUBLIC, CALLER) for _ in range(2)]
        old, swapped = [await call.ring() for call in calls]
        token, numbers = stream = old.find("Connect/Stream")
        fields = {"carrier_call_id": calls[0].call_sid, "language": "de-DE", "campaign_number": None, "caller": ""}
        assert previous.loads(token.get("value")) == fields
        stream.remove(numbers)
        swapped.find("Connect/Stream")[1].set("value", numbers.get("value"))
        for call, twiml in zip(calls, (old, swapped), strict=True):
            await connect(call, twiml)
    assert [(each.caller, each.dialled, language) for each, language in sessions] == [(None, None, "de-DE")] * 2


async def test_a_message_is_stored_whole_even_if_the_caller_hangs_up_meanwhile(tmp_path, database, office):
    keeping = asyncio.create_task(office.keep_message(MESSAGE))
    await asyncio.sleep(0)
    keeping.cancel()
    await office.aclose()
    (message,) = stored(tmp_path)
    assert all(message[name] == getattr(MESSAGE, name) for name in ("text", "language", "intent", "call_back"))
    assert (tmp_path / message["audio"]).read_bytes() == wav_bytes(MESSAGE.audio)


async def test_the_words_are_kept_when_the_audio_cannot_be(tmp_path, office):
    (tmp_path / "store").mkdir()
    (tmp_path / "store/audio").touch()
    assert await office.keep_message(MESSAGE) and not await office.keep_message(replace(MESSAGE, text=""))
    assert [(message["text"], message["audio"]) for message in stored(tmp_path)] == [(MESSAGE.text, None), ("", None)]


@pytest.mark.parametrize("trouble", ["locked", "damaged"])
async def test_a_failing_store_keeps_no_message_and_verifies_nobody(tmp_path, office, trouble, monkeypatch):
    stored(tmp_path)
    monkeypatch.setattr(back_office, "_WITHIN_S", 0.2)
    with closing(sqlite3.connect(sqlite_path(tmp_path))) as db, capture_logs() as logs:
        db.execute("BEGIN IMMEDIATE" if trouble == "locked" else "DROP TABLE messages")
        if trouble == "damaged":
            db.execute("DROP TABLE notices")
        assert not await office.keep_message(MESSAGE)
        assert await office.begin_verification("4711") == UNCOUNTED
        await office.clear_verifications("4711")
    assert len(logs) == 3 and CALLER not in str(logs) and MESSAGE.text not in str(logs)


@pytest.mark.parametrize("key", ["", "key"])
async def test_failures_are_counted_once_each_by_servers_at_once_until_cleared(tmp_path, database, key, monkeypatch):
    monkeypatch.setenv("INTENTLINE_CALLER_KEY", key)
    monkeypatch.setattr(back_office, "_WITHIN_S", 60)
    async with aclosing(LiveBackOffice(tmp_path)) as one, aclosing(LiveBackOffice(tmp_path)) as other:
        counts = await asyncio.gather(*(each.begin_verification("record 4711") for each in (one, other) * 6))
        assert sorted(counts) == list(range(1, 13)) and await one.begin_verification("record 4712") == 1
        await one.clear_verifications("record 4711")
        assert [await other.begin_verification(record) for record in ("record 4711", "record 4712")] == [1, 2]


def test_a_failure_counts_for_a_day_under_a_name_that_depends_on_the_key(tmp_path, database, monkeypatch):
    with open_store(tmp_path) as store:

        def count(key, hours):
            monkeypatch.setenv("INTENTLINE_CALLER_KEY", key)
            return count_failure(replace(store, clock=lambda: time.time() + 3600 * hours), "record 4711")

        assert [count("one", hours) for hours in (0, 23, 25, 50)] == [1, 2, 2, 1]
        assert count("another", 50) == 1 and "record" not in str(store.rows(select(entries)))


@asynccontextmanager
async def twilio(monkeypatch, status=201, body='{"sid": "SM1", "status": "queued"}', hangs=False):
    requests, over = [], asyncio.Event()

    async def answer(request):
        requests.append((request.path, request.headers["Authorization"], dict(await request.post())))
        if hangs:
            await over.wait()
        return web.Response(status=status, text=body, headers={"Location": "/elsewhere"})

    (app := web.Application()).router.add_post("/{path:.*}", answer)
    with open_socket("127.0.0.1", 0, loopback_only=True) as listener:
        for name, value in {"ACCOUNT_SID": SID, "AUTH_TOKEN": TOKEN, "API_URL": url_of(listener)}.items():
            monkeypatch.setenv(f"TWILIO_{name}", value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        async with site(app, listener):
            yield requests
            over.set()


async def test_a_text_is_posted_to_the_account_s_messages(office, monkeypatch):
    async with twilio(monkeypatch) as requests:
        assert await office.send_text(CALLER, GERMAN_NUMBER, "Grüße & 3+4")
    login = "Basic " + base64.b64encode(f"{SID}:{TOKEN}".encode()).decode()
    form = {"To": CALLER, "From": GERMAN_NUMBER, "Body": "Grüße & 3+4"}
    assert requests == [(f"/2010-04-01/Accounts/{SID}/Messages.json", login, form)]


@pytest.mark.parametrize(
    ("answer", "logged"),
    [
        ({"status": 400, "body": f'{{"code": 21211, "message": "{CALLER} is invalid"}}'}, "HTTP 400, error 21211"),
        ({"status": 503, "body": "<html>"}, "HTTP 503"),
        ({"status": 307}, "not Twilio's"),
        ({"status": 200, "body": "[1]"}, "not Twilio's"),
        ({"body": '{"sid": "SM1", "status": "failed"}'}, "could not send"),
        ({"hangs": True}, "no answer"),
    ],
)
async def test_a_text_that_fails_is_not_tried_again_and_its_number_is_not_logged(office, monkeypatch, answer, logged):
    monkeypatch.setattr(back_office, "_WITHIN_S", 1 if "hangs" in answer else 60)
    with capture_logs() as logs:
        async with twilio(monkeypatch, **answer) as requests:
            assert not await office.send_text(CALLER, GERMAN_NUMBER, "Hello")
    assert len(requests) == 1 and logged in logs[0]["error"] and CALLER[1:] not in str(logs)


async def test_no_text_is_sent_without_a_sender_or_an_account(office, monkeypatch):
    async with twilio(monkeypatch) as requests:
        assert not await office.send_text(CALLER, None, "Hello")
        monkeypatch.delenv("TWILIO_ACCOUNT_SID")
        assert not await office.send_text(CALLER, GERMAN_NUMBER, "Hello")
    assert requests == []


@pytest.mark.parametrize(
    ("region", "edge", "host"),
    [("", "", "api"), ("IE1", "", "api.dublin.ie1"), ("au1", "x", "api.sydney.au1"), ("", "tokyo", "api.tokyo.us1")],
)
def test_a_region_has_its_own_host(region, edge, host):
    environment = {"TWILIO_ACCOUNT_SID": SID, "TWILIO_AUTH_TOKEN": TOKEN, "TWILIO_REGION": region, "TWILIO_EDGE": edge}
    assert Credentials.from_environment(environment).base_url == f"https://{host}.twilio.com"
