"""The back office of live calls: the store for messages and failed verifications, and Twilio for texts.

No caller waits long for either, and what has been begun is finished even if the caller hangs up.
"""

import asyncio
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import structlog
from sqlalchemy.exc import SQLAlchemyError

from bot.dialogue.back_office import Message
from bot.errors import BotError
from bot.records.messages import add_audio, add_message
from bot.records.verifications import clear_failures, count_failure
from bot.store.database import first_line, open_store
from bot.store.handle import Store
from telephony.errors import TelephonyError
from telephony.twilio import texts
from telephony.twilio.credentials import Credentials

T = TypeVar("T")

# Above any limit, so that nobody is verified while tries cannot be counted.
UNCOUNTED = 1_000_000

_WITHIN_S = 4.0
_THREADS = 4

log = structlog.get_logger()


@dataclass(frozen=True)
class LiveBackOffice:
    bot_folder: Path
    # The database that servers share. A bot's own is opened at each use, so that none is made until it is needed.
    shared: Store | None = None
    on_message: Callable[[], None] = lambda: None
    # In the form in which it is stored.
    caller: str | None = None
    _threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(_THREADS, "back office"))
    _unfinished: set[asyncio.Task[Any]] = field(default_factory=set)

    def for_caller(self, caller: str | None) -> "LiveBackOffice":
        return replace(self, caller=caller)

    async def aclose(self) -> None:
        await asyncio.gather(*self._unfinished, return_exceptions=True)
        self._threads.shutdown(wait=False)

    async def keep_message(self, message: Message) -> bool:
        return await self._to_the_end(self._keep(message))

    async def send_text(self, to: str, sender: str | None, text: str) -> bool:
        return await self._to_the_end(_send(to, sender, text))

    async def begin_verification(self, record_key: str) -> int:
        count = partial(count_failure, record_key=record_key)
        return await self._to_the_end(self._in_store(count, UNCOUNTED, "verification not counted"))

    async def clear_verifications(self, record_key: str) -> None:
        clear = partial(clear_failures, record_key=record_key)
        await self._to_the_end(self._in_store(clear, None, "verifications not cleared"))

    async def _keep(self, message: Message) -> bool:
        if is_kept := await self._in_store(partial(_write, message, self.caller), False, "message not stored"):
            self.on_message()
        return is_kept

    async def _to_the_end(self, work: Coroutine[None, None, T]) -> T:
        self._unfinished.add(task := asyncio.create_task(work))
        task.add_done_callback(self._unfinished.discard)
        return await asyncio.shield(task)

    async def _in_store(self, work: Callable[[Store], T], otherwise: T, failure: str) -> T:
        def run() -> T:
            with nullcontext(self.shared) if self.shared else open_store(self.bot_folder, _WITHIN_S) as store:
                return work(store)

        try:
            async with asyncio.timeout(_WITHIN_S):
                return await asyncio.wrap_future(self._threads.submit(copy_context().run, run))
        except (SQLAlchemyError, OSError, BotError, UnicodeError) as error:
            log.error(failure, error=first_line(error) or "The store gave no answer in time.")
            return otherwise


def _write(message: Message, caller: str | None, store: Store) -> bool:
    columns = {name: getattr(message, name) for name in ("language", "intent", "text", "call_back")}
    name = add_message(store, call=message.call_id, caller=caller, **columns)
    try:
        if message.audio:
            add_audio(store, name, message.audio)
    except OSError as error:
        log.error("audio not stored", error=error.strerror)
        # A message is worth keeping without its audio, unless that was all of it.
        return bool(message.text)
    return True


async def _send(to: str, sender: str | None, text: str) -> bool:
    try:
        if not sender:
            raise TelephonyError("The call was not to a telephone number, so there is none to send it from.")
        await texts.send_text(Credentials.from_environment(os.environ), to, sender, text, _WITHIN_S)
    except TelephonyError as error:
        log.error("text not sent", error=str(error))
        return False
    return True
