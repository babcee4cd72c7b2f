"""The server's side of the worker, which is started again if it dies or hangs."""

import asyncio
import contextvars
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import structlog

from bot.child import Child, ChildLost
from bot.errors import EXPLAINED, BotError, InferenceError
from bot.inference.jobs import Job, TurnResult
from bot.inference.plan import WorkerPlan
from bot.inference.worker_process import work

_RESTART_DELAY_S = 2

log = structlog.get_logger()


class Worker:
    def __init__(self, plan: WorkerPlan, hung_after_s: float) -> None:
        self.plan, self.hung_after_s = plan, hung_after_s
        self._launched = asyncio.Condition()

    @property
    def ready(self) -> bool:
        return not self._child.lost.is_set()

    @property
    def pid(self) -> int | None:
        return self._child.process.pid

    async def start(self) -> None:
        """Returns once a trial inference has succeeded."""
        await self._launch()
        self._supervisor = asyncio.create_task(self._supervise(), context=contextvars.Context())

    async def close(self) -> None:
        self._supervisor.cancel()
        with suppress(asyncio.CancelledError):
            await self._supervisor
        await self._child.kill()

    async def run(self, jobs: Sequence[Job], beam: int) -> Sequence[TurnResult | Exception]:
        """A batch gets a second try, since the worker may have died of another."""
        for _ in range(2):
            child = None
            try:
                async with asyncio.timeout(self.hung_after_s), self._launched:
                    await self._launched.wait_for(lambda: self.ready)
                async with asyncio.timeout(self.hung_after_s):
                    return cast(Sequence[TurnResult | Exception], await (child := self._child).ask(jobs, beam))
            except ChildLost:
                continue
            except TimeoutError:
                if child:
                    await child.kill()
                raise InferenceError(f"The worker gave no result in {self.hung_after_s:g} s.") from None
        raise InferenceError("The worker died twice on the same audio.")

    async def _launch(self) -> None:
        try:
            self._child = await Child.start(work, self.plan)
        except EXPLAINED as error:
            raise InferenceError(f"The models could not be loaded: {error}") from None
        async with self._launched:
            self._launched.notify_all()

    async def _supervise(self) -> None:
        while True:
            await self._child.lost.wait()
            await self._child.kill()
            log.error("worker lost", status=self._child.process.exitcode)
            try:
                await self._launch()
            except (BotError, OSError) as error:
                log.error("worker could not restart", error=str(error))
                await asyncio.sleep(_RESTART_DELAY_S)
