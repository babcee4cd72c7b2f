"""The cluster, as the inference queue's executor. Ray chooses the replica, and makes the batches."""

import asyncio
import contextvars
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

import aiohttp
import structlog

from asr.kinds import RecogniserKind
from bot.errors import BotError, InferenceError, Unreachable
from bot.inference import device
from bot.inference.cluster import protocol
from bot.inference.cluster.protocol import Capabilities, InferenceRequest, Requirements
from bot.inference.device import Device
from bot.inference.jobs import Job, TurnResult
from bot.inference.plan import RecogniserTable
from nlu.retries import retried

T = TypeVar("T")

DEFAULT_MAX_CALLS = 100

# A call has a job out for about a tenth of its time, so a third means that the cluster is behind. The queue then
# does less, as it does for a worker.
_CALLS_A_JOB, _LEAST_CONCURRENCY, _CONCURRENCY_FOR_RECORDINGS = 3, 8, 16
# By whether a caller waits: for an answer in all, and while every try fails.
_ANSWER_WITHIN_S, _FAILING_FOR_S = {True: 10, False: 600}, {True: 3, False: 60}
_SECOND_TRY_AFTER_S = 4
_RETRY_S, _CONNECT_S, _FIRST_TRIAL_S = 0.1, 1, 300
# A trial queues as a job does, so a slow one shows a cluster that should be given no more callers.
_TRIAL_EVERY_S, _TRIAL_WITHIN_S, _FAILED_TRIALS = 1, 2, 2

log = structlog.get_logger()


class ClusterClient:
    def __init__(self, url: str, needs: Requirements, live: bool) -> None:
        self.ready = False
        self._url, self._needs, self._live = url.rstrip("/"), needs, live
        self._name = f"The cluster at {urlsplit(url).netloc.rpartition('@')[2]}"
        self._watching: asyncio.Task[None] | None = None

    async def start(self, max_calls: int | None) -> tuple[Device, RecogniserTable]:
        """Returns once a replica has loaded the model, with what the queue should take the cluster for."""
        self._http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_S)
        )
        try:
            offer = await self._trial(_FIRST_TRIAL_S, _FAILING_FOR_S[True])
        except BaseException:
            await self._http.close()
            raise
        self.ready, concurrency = True, _CONCURRENCY_FOR_RECORDINGS
        if self._live:
            self._watching = asyncio.create_task(self._watch(), context=contextvars.Context())
            concurrency = max(_LEAST_CONCURRENCY, (max_calls or DEFAULT_MAX_CALLS) // _CALLS_A_JOB)
        sizes = replace(device.cpu(), concurrency=concurrency, batch_size=1, default_max_calls=DEFAULT_MAX_CALLS)
        table = RecogniserTable(offer.recognisers, (offer.whisper, RecogniserKind.WHISPER))
        return replace(sizes, compute_type=offer.compute_type), table

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.gather(self._watching, return_exceptions=True)
        await self._http.close()

    async def run(self, jobs: Sequence[Job], beam: int) -> Sequence[TurnResult | Exception]:
        return await asyncio.gather(*(self._hear(job, beam) for job in jobs))

    async def _hear(self, job: Job, beam: int) -> TurnResult | Exception:
        body = protocol.REQUEST_JSON.dump_json(InferenceRequest.of(job, self._needs, beam))
        ask = partial(self._post, protocol.HEAR_PATH, body, _ANSWER_WITHIN_S[self._live], _FAILING_FOR_S[self._live])
        try:
            return protocol.RESULT_JSON.validate_json(
                await (_twice_if_slow(ask, _SECOND_TRY_AFTER_S) if self._live else ask())
            )
        except BotError as error:
            return error

    async def _trial(self, within_s: float, failing_for_s: float) -> Capabilities:
        answer = await self._post(
            protocol.TRIAL_PATH, protocol.REQUIREMENTS_JSON.dump_json(self._needs), within_s, failing_for_s
        )
        try:
            return protocol.CAPABILITIES_JSON.validate_json(answer)
        except ValueError:
            raise Unreachable(f"{self._name} is not Intentline's. Check INFERENCE_URL.") from None

    async def _post(self, path: str, body: bytes, within_s: float, failing_for_s: float) -> bytes:
        """Jobs change nothing, so any of them can be sent again."""
        try:
            async with asyncio.timeout(within_s):
                return await retried(partial(self._try, path, body), Unreachable, _waits(failing_for_s))
        except TimeoutError:
            raise Unreachable(f"{self._name} gave no answer in {within_s:g} s.") from None

    async def _try(self, path: str, body: bytes) -> bytes:
        try:
            async with self._http.post(self._url + path, data=body, allow_redirects=False) as response:
                if response.status == protocol.REFUSED:
                    raise InferenceError(f"{self._name} refused: {await response.text()}")
                if response.status == 200:
                    return await response.read()
                problem = f"answered {response.status}"
        except (aiohttp.ClientError, ValueError):
            problem = "cannot be reached"
        raise Unreachable(f"{self._name} {problem}. Check INFERENCE_URL, and `bot cluster deploy`.")

    async def _watch(self) -> None:
        failures = 0
        while True:
            await asyncio.sleep(0 if failures == 1 else _TRIAL_EVERY_S)
            try:
                await _twice_if_slow(partial(self._trial, _TRIAL_WITHIN_S, _TRIAL_WITHIN_S / 2), _TRIAL_WITHIN_S / 3)
            except BotError as error:
                if (failures := failures + 1) == _FAILED_TRIALS:
                    log.error("cluster failing", error=str(error))
            else:
                if not self.ready:
                    log.info("cluster working again")
                failures = 0
            self.ready = failures < _FAILED_TRIALS


def _waits(for_s: float) -> Iterator[float]:
    give_up_at = time.monotonic() + for_s
    while time.monotonic() < give_up_at:
        yield _RETRY_S


async def _twice_if_slow(ask: Callable[[], Awaitable[T]], after_s: float) -> T:
    """A replica whose machine has vanished says nothing, and the second try may well reach another."""
    tries = [asyncio.ensure_future(ask())]
    try:
        done, _ = await asyncio.wait(tries, timeout=after_s)
        if not done:
            tries.append(asyncio.ensure_future(ask()))
            done, _ = await asyncio.wait(tries, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for task in tries:
            task.cancel()
        await asyncio.gather(*tries, return_exceptions=True)
