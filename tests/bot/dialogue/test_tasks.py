"""Services and the recording notice, over a scripted line."""

import json
from dataclasses import replace

import pytest

from bot.dialogue.context import SessionState
from bot.errors import ConfigError
from tests.support.scripted_line import converse, presses, says, sure
from tests.support.tasks import (
    BANKING,
    CARD,
    LOGISTICS,
    SECRET,
    answering,
    catalog_with,
    cut_off,
    example_service,
    mock_service,
    service_at,
    slow,
)
from tests.support.values import AGENT

pytestmark = pytest.mark.usefixtures("no_leaked_tasks")

BALANCE = (sure("balance"), says("12345678"), says("yes"))


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("INTENTLINE_SERVICE_SECRET", SECRET)


@pytest.fixture(scope="module")
def banking(tmp_path_factory):
    with example_service() as url:
        yield catalog_with(tmp_path_factory.mktemp("bot"), BANKING, service_at(url))


async def ring(catalog, *answers, url=None, deadline_s=5, session=None):
    if url:
        service = catalog.config.service.model_copy(update={"url": url, "deadline_seconds": deadline_s})
        catalog = replace(catalog, config=catalog.config.model_copy(update={"service": service}))
    return await converse(catalog, *answers, language="en-GB", session=session)


async def test_the_banking_example_works(banking):
    assert "You have 250.75 pounds." in (await ring(banking, *BALANCE)).texts
    assert "Your card is frozen." in (await ring(banking, sure("freeze"), says(CARD))).texts
    unknown = await ring(banking, sure("balance"), says("11112222"), presses("1"))
    assert "I can't find the account 1 1 1 1 2 2 2 2." in unknown.texts


async def test_the_logistics_example_works(tmp_path):
    with example_service() as url:
        catalog = catalog_with(tmp_path, LOGISTICS, service_at(url), template="logistics")
        coming, lost = [
            await ring(catalog, sure("tracking_delay"), says(n), says("yes")) for n in ("1234567890", "1122334455")
        ]
    assert "It will arrive in 2 days." in coming.texts
    assert (lost.said[-2:], lost.endings) == (["reply.tracking_delay.lost", "transfer"], [AGENT])


async def test_the_example_service_refuses_another_secret(banking, monkeypatch):
    monkeypatch.setenv("INTENTLINE_SERVICE_SECRET", "another")
    await ring(banking, *BALANCE, session=(session := SessionState()))
    assert session.service_results[0]["error"] == "status 403"


async def test_a_retry_keeps_its_idempotency_key_and_a_new_task_gets_another(banking):
    handlers = iter([answering(b"", 503), *[answering(b'{"values": {"balance": 1}}')] * 2])
    async with mock_service(lambda body: next(handlers)) as service:
        line = await ring(banking, *BALANCE, *BALANCE, url=service.url)
    first, again, second = (headers["Idempotency-Key"] for headers, _ in service.requests)
    assert first == again != second and line.said.count("reply.balance") == 2
    assert (
        service.requests[0][1].items()
        >= {"intent": "balance", "language": "en-GB", "values": {"account": "12345678"}}.items()
    )


@pytest.mark.parametrize(
    "handler",
    [
        slow,
        cut_off,
        answering(b"", 500),
        answering(b"", 307, Location="/"),
        *map(answering, (b"<html>", b"\xff", b"[]", b"{}", b'{"values": {}}', b'{"values": {"balance": {}}}')),
        *map(
            answering,
            (b'{"reply": null}', b'{"reply": "unknown"}', b'{"transfer": "</Dial>"}', b'{"transfer": "sip:a@b?X=1"}'),
        ),
        *(
            answering(b'{"values": {"balance": %s}}' % v)
            for v in (b'""', b'" \\n"', b"NaN", b"-Infinity", b'"NaN"', b'"None"', b'"[object Object]"', b"1e999")
        ),
        *(answering(json.dumps({"values": {"balance": "9" * size}}).encode()) for size in (1000, 100_000)),
    ],
)
async def test_any_failure_of_the_service_reaches_a_person(banking, handler):
    async with mock_service(lambda body: handler) as service:
        line = await ring(banking, *BALANCE, url=service.url, deadline_s=0.8)
    assert (line.said[-2:], line.endings) == (["service_trouble", "transfer"], [AGENT])
    assert "hold" in line.said or handler is not slow


async def test_a_service_may_name_whom_to_ring_and_its_values_are_not_templates(banking):
    handlers = iter(
        [answering(b'{"values": {"balance": "{account}"}}'), answering(b'{"transfer": "sip:desk@pbx.example"}')]
    )
    async with mock_service(lambda body: next(handlers)) as service:
        line = await ring(banking, *BALANCE, *BALANCE, url=service.url)
    assert "You have {account} pounds." in line.texts and line.targets == ("sip:desk@pbx.example", AGENT)


async def test_half_a_request_never_reaches_the_service(tmp_path):
    async with mock_service(lambda body: slow) as service:
        catalog = catalog_with(
            tmp_path, service_at(service.url), {"intents": {"freeze": {"action": "service", "reply": "Done."}}}
        )
        line = await ring(catalog, sure("freeze"), sure("abroad", continues=True))
    assert service.requests == [] and "reply.abroad" in line.said


async def test_the_recording_notice_comes_first_and_again_in_a_new_language(tmp_path):
    catalog = catalog_with(tmp_path, {"records": {"audio": True}}, languages=("en-GB", "de-DE"))
    line = await converse(catalog, presses("2"), presses("0"), language="en-GB", offer_languages=True)
    assert line.said[:5] == ["recording_notice", "greeting", "choose_language", "recording_notice", "greeting"]
    assert line.texts[0] != line.texts[3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"intents": {"balance": {"action": "service", "reply": "x"}}}, "there is none"),
        ({"intents": {"balance": {"capture": ["acount"], "reply": "x"}}}, "acount is not under `values`"),
        ({"values": {"a": {"length": "ten", "ask": "x"}}}, "values.a.length: Write a number of digits"),
        ({"values": {"a": {"length": 4, "pattern": "(", "ask": "x"}}}, "not a regular expression"),
        (BANKING | {"intents": {"balance": {"reply": "Noted {account}."}}}, "only with `action: service`"),
        (BANKING | {"intents": {"freeze": {"action": "service", "reply": "{card}"}}}, "is secret"),
        (
            {"intents": {"balance": {"action": "service", "replies": {"a": {"en": {"txt": "x"}}}}}},
            "Rename it to `text`",
        ),
        ({"service": {"url": "example.com"}}, "service.url: Write an address"),
        ({"service": {"uri": "https://example.com"}}, "Rename it to `url`"),
        ({"agent": "sip:a@b?X-Other=1"}, "agent: Write a SIP address"),
    ],
)
def test_a_mistake_in_a_task_is_named(tmp_path, change, message):
    with pytest.raises(ConfigError, match=message):
        catalog_with(tmp_path, change)
