"""The cluster's client, against a stand-in that fails as it is told to."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager, nullcontext

import numpy as np
import pytest
from aiohttp import web

from asr.language import LanguageChoice
from asr.recogniser import Expected, Segment
from bot.cluster.health import Health
from bot.cluster.model_cache import CachedModel
from bot.errors import InferenceError, Unreachable
from bot.inference.cluster import client, protocol
from bot.inference.cluster.client import ClusterClient
from bot.inference.cluster.protocol import Capabilities, InferenceRequest, Requirements
from bot.inference.jobs import Job
from bot.server.app import site
from bot.server.listening import open_socket, url_of
from telephony import mulaw
from tests.support.values import heard, nbest

NEEDS = Requirements(None, None, ("en",), False, None)
EVERY_LEVEL = mulaw.decode(bytes(range(256)))
EXPECTED = Expected(("eins",), dictation=True, length=(4, 6), vocabulary=("Flexikonto",))
JOB = Job(
    Segment(EVERY_LEVEL, LanguageChoice("de", ("de", "en"), True, True), EXPECTED), nbest("vorher"), "0001", EVERY_LEVEL
)

pytestmark = pytest.mark.usefixtures("no_leaked_tasks")


@asynccontextmanager
async def cluster(faults, trial_faults=()):
    """Each request takes the next fault, if any is left."""

    def answering(left, body):
        async def answer(request):
            match left.pop(0) if left else None:
                case "hang":
                    await over.wait()
                case "drop":
                    request.transport.abort()
                case int(status):
                    return web.Response(status=status, text="A reason.")
            return web.Response(body=body)

        return answer

    app, over = web.Application(), asyncio.Event()
    app.router.add_post(protocol.HEAR_PATH, answering(faults, protocol.RESULT_JSON.dump_json(heard("hello"))))
    app.router.add_post(
        protocol.TRIAL_PATH,
        answering(trial_faults, protocol.CAPABILITIES_JSON.dump_json(Capabilities("whisper", "int8"))),
    )
    with open_socket("127.0.0.1", 0, True) as listener:
        async with site(app, listener):
            executor = ClusterClient(url_of(listener), NEEDS, live=True)
            await executor.start(None)
            yield executor
            await executor.close()
            over.set()


def test_a_job_crosses_unchanged():
    question = protocol.REQUEST_JSON.validate_json(protocol.REQUEST_JSON.dump_json(InferenceRequest.of(JOB, NEEDS, 5)))
    job = question.to_recognise()
    assert (job.speech.language, job.speech.expected, job.earlier) == (JOB.speech.language, EXPECTED, JOB.earlier)
    assert np.array_equal(job.speech.audio.samples, EVERY_LEVEL.samples) and question.classify
    assert np.array_equal(job.ending.samples, EVERY_LEVEL.samples)


def test_what_the_first_release_sends_and_answers_is_still_read():
    sent = json.loads(protocol.REQUEST_JSON.dump_json(InferenceRequest.of(JOB, NEEDS, 5)))
    del sent["expected"], sent["needs"]["optional_languages"]
    assert protocol.REQUEST_JSON.validate_python(sent).to_recognise().speech.expected == Expected(dictation=True)
    assert protocol.CAPABILITIES_JSON.validate_json('{"whisper": "a/b", "compute_type": "int8"}').recognisers == {}


@pytest.mark.parametrize("faults", [[500], ["drop", 503], ["hang"]])
async def test_a_lost_replica_costs_another_try(faults, monkeypatch):
    monkeypatch.setattr(client, "_SECOND_TRY_AFTER_S", 0.5)
    async with cluster(faults) as executor:
        assert await executor.run([JOB], 5) == [heard("hello")] and not faults


async def test_a_refusal_is_not_repeated_and_endless_failure_is_given_up_on(monkeypatch):
    monkeypatch.setitem(client._FAILING_FOR_S, True, 0.2)
    async with cluster(faults := [protocol.REFUSED, *[500] * 100]) as executor:
        (refusal,) = await executor.run([JOB], 5)
        assert isinstance(refusal, InferenceError) and "A reason." in str(refusal) and len(faults) == 100
        (failure,) = await executor.run([JOB], 5)
        assert isinstance(failure, Unreachable) and "answered 500" in str(failure)


async def test_a_cluster_that_is_slow_takes_no_new_calls_until_it_has_caught_up(monkeypatch):
    monkeypatch.setattr(client, "_TRIAL_EVERY_S", 0.1)
    monkeypatch.setattr(client, "_TRIAL_WITHIN_S", 0.3)
    async with cluster([], [None, *["hang"] * 4]) as executor, asyncio.timeout(10):
        for ready in (False, True):
            while executor.ready != ready:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        assert await executor.run([JOB], 5) == [heard("hello")]


async def test_a_replica_is_unhealthy_if_it_hangs_or_cannot_do_the_simplest_job_after_a_failure():
    def broken():
        raise RuntimeError("CUDA failed")

    now, release = [0], threading.Event()
    health = Health(lambda: now[0])
    for trial, expectation in ((lambda: None, nullcontext()), (broken, pytest.raises(RuntimeError, match="CUDA"))):
        health.probe_with(trial)
        with expectation:
            await health.check()
    health = Health(lambda: now[0])
    working = asyncio.create_task(health.run(release.wait))
    await asyncio.sleep(0)
    await health.check()
    now[0] = 600
    with pytest.raises(InferenceError, match="hung"):
        await health.check()
    release.set()
    await working


async def test_a_replica_loads_a_model_once_keeps_the_latest_three_and_tries_a_failed_one_again():
    loads = []

    def load(name):
        loads.append(name)
        if loads == ["a"]:
            raise OSError
        return name.upper()

    held = CachedModel(load)
    with pytest.raises(OSError):
        await held.get("a")
    assert await asyncio.gather(held.get("a"), held.get("a")) == ["A", "A"]
    assert [await held.get(name) for name in "bcadab"] == list("BCADAB") and "".join(loads) == "aabcdb"
