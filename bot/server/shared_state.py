"""Calls' state in the database, where every server can read it.

No caller waits long for the database. While it fails, each server goes by what it remembers itself.
"""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Any, TypeVar

import structlog
from sqlalchemy.exc import SQLAlchemyError

from bot import metrics
from bot.server.state import NEXT_STEP_LIFE_S, CallState, NextStep
from bot.store import expiring
from bot.store.database import first_line
from bot.store.handle import Store
from telephony.events import HangUp, Transfer

T = TypeVar("T")

_WAIT_S = 2.0
_BEAT_S, _ROOM_LASTS_S, _SWEEP_EVERY_S = 0.5, 3, 60
# Past the longest call, whose end would otherwise look like a stream that never opened.
_USED_TOKEN_LIFE_S = 5 * 3600
_THREADS = 4

log = structlog.get_logger()


class SharedState(CallState):
    is_shared = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._name = store, secrets.token_hex()
        self._threads = ThreadPoolExecutor(_THREADS, "state")
        self._failing = False
        expiring.claim(store, "secret", "tokens", expiring.FOR_GOOD_S, secrets.token_hex())
        self.secret = expiring.read(store, "secret", "tokens")

    @asynccontextmanager
    async def heartbeat(self, has_room: Callable[[], bool]) -> AsyncIterator[None]:
        """While this is entered, servers know whether any other of them has room."""
        beating = asyncio.create_task(self._send_heartbeats(has_room))
        try:
            yield
        finally:
            beating.cancel()
            await asyncio.gather(beating, return_exceptions=True)
            await self._ask(None, expiring.post, "room", self._name, 0)
            self._threads.shutdown(wait=False, cancel_futures=True)

    async def never_connected(self, carrier_call_id: str) -> bool:
        return not (carrier_call_id in self._used or await self._ask(True, expiring.read, "token", carrier_call_id))

    async def claim_token(self, carrier_call_id: str) -> bool:
        is_new_here = await super().claim_token(carrier_call_id)
        return is_new_here and await self._ask(True, expiring.claim, "token", carrier_call_id, _USED_TOKEN_LIFE_S)

    async def set_next_step(self, carrier_call_id: str, step: NextStep) -> None:
        await super().set_next_step(carrier_call_id, step)
        await self._ask(None, expiring.post, "step", carrier_call_id, NEXT_STEP_LIFE_S, asdict(step))

    async def next_step(self, carrier_call_id: str) -> NextStep | None:
        if step := await super().next_step(carrier_call_id):
            return step
        return _step(fields) if (fields := await self._ask(None, expiring.read, "step", carrier_call_id)) else None

    async def attempt(self, key: str, most: int, window_s: float) -> bool:
        allowed = await self._ask(None, expiring.attempt, key, most, window_s)
        return await super().attempt(key, most, window_s) if allowed is None else allowed

    async def forgive(self, key: str) -> None:
        await super().forgive(key)
        await self._ask(None, expiring.forgive, key)

    async def _send_heartbeats(self, has_room: Callable[[], bool]) -> None:
        sweep_at = 0.0
        while True:
            await self._try(None, expiring.post, "room", self._name, _ROOM_LASTS_S * has_room())
            self.room_elsewhere = await self._ask(False, expiring.any_but, "room", self._name)
            if time.monotonic() >= sweep_at:
                sweep_at = time.monotonic() + _SWEEP_EVERY_S
                await self._ask(None, expiring.sweep)
            await asyncio.sleep(_BEAT_S)

    async def _ask(self, otherwise: T, work: Callable[..., T], *arguments: object) -> T:
        """After a failure only the beat tries the database, until it answers again."""
        return otherwise if self._failing else await self._try(otherwise, work, *arguments)

    async def _try(self, otherwise: T, work: Callable[..., T], *arguments: object) -> T:
        try:
            async with asyncio.timeout(_WAIT_S):
                result = await asyncio.wrap_future(self._threads.submit(work, self._store, *arguments))
        except (SQLAlchemyError, TimeoutError) as error:
            self._note(first_line(error) or "It gave no answer in time.")
            return otherwise
        self._note(None)
        return result

    def _note(self, problem: str | None) -> None:
        if problem and not self._failing:
            log.error("shared state failing", error=problem)
        elif self._failing and not problem:
            log.info("shared state working again")
        self._failing = bool(problem)
        metrics.STATE_UNSHARED.set(self._failing)


def _step(fields: dict[str, Any]) -> NextStep:
    ending = fields["ending"]
    chosen = None if ending is None else Transfer(tuple(ending["targets"])) if ending else HangUp()
    return NextStep(fields["language"], chosen, fields["intent"], fields["values"])
