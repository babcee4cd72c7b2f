"""The server's side of the worker, which is started again if it dies or hangs."""

import asyncio
import contextvars
import itertools
import socket
from collections.abc import Sequence
from contextlib import suppress

import structlog

from bot.child import start_child
from bot.errors import BotError, InferenceError
from bot.inference import channel
from bot.inference.jobs import Heard, Job
from bot.inference.plan import Plan
from bot.inference.worker_process import work

_RESTART_DELAY_S = 2

log = structlog.get_logger()


class Worker:
    def __init__(self, plan: Plan, hung_after_s: float) -> None:
        self._plan, self.hung_after_s = plan, hung_after_s
        self._numbers = itertools.count()
        self._pending: dict[int, asyncio.Future[Sequence[Heard | Exception] | None]] = {}
        self._ready = asyncio.Event()

    @property
    def ready(self) -> bool:
        return self._ready.is_set()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    async def start(self) -> None:
        """Returns once a trial inference has succeeded."""
        await self._launch()
        self._supervisor = asyncio.create_task(self._supervise(), context=contextvars.Context())

    async def close(self) -> None:
        self._supervisor.cancel()
        with suppress(asyncio.CancelledError):
            await self._supervisor
        await self._kill()

    async def run(self, jobs: Sequence[Job], beam: int) -> Sequence[Heard | Exception]:
        """A batch gets a second try, since the worker may have died of another."""
        for _ in range(2):
            number = next(self._numbers)
            try:
                async with asyncio.timeout(self.hung_after_s):
                    await self._ready.wait()
                async with asyncio.timeout(self.hung_after_s):
                    self._pending[number] = asyncio.Future()
                    channel.send(self._writer, (number, jobs, beam))
                    if (outcomes := await self._pending[number]) is not None:
                        return outcomes
            except TimeoutError:
                if number in self._pending:
                    self._ready.clear()
                    self._process.kill()
                raise InferenceError(f"The worker gave no result in {self.hung_after_s:g} s.") from None
            finally:
                self._pending.pop(number, None)
        raise InferenceError("The worker died twice on the same audio.")

    async def _launch(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = start_child(work, theirs, self._plan)
        self._reader, self._writer = await asyncio.open_connection(sock=ours)
        try:
            if failure := await channel.receive(self._reader):
                raise InferenceError(f"The models could not be loaded: {failure}")
            self._ready.set()
        except (EOFError, ConnectionError):
            raise InferenceError("The worker died while loading the models. Is there enough memory?") from None
        finally:
            if not self.ready:
                await self._kill()

    async def _kill(self) -> None:
        self._ready.clear()
        self._writer.close()
        self._process.kill()
        await asyncio.to_thread(self._process.join)

    async def _supervise(self) -> None:
        while True:
            with suppress(EOFError, ConnectionError):
                while True:
                    self._resolve(*await channel.receive(self._reader))
            await self._kill()
            log.error("worker lost", status=self._process.exitcode)
            for number in self._pending:
                self._resolve(number, None)
            while not self.ready:
                try:
                    await self._launch()
                except (BotError, OSError) as error:
                    log.error("worker could not restart", error=str(error))
                    await asyncio.sleep(_RESTART_DELAY_S)

    def _resolve(self, number: int, outcomes: Sequence[Heard | Exception] | None) -> None:
        if (future := self._pending.get(number)) and not future.done():
            future.set_result(outcomes)
