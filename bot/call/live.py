"""A live call, from its first frame to its one ending, on any carrier."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

import structlog

from bot.call.line import CallLine
from bot.call.record import Outcome
from bot.errors import EXPLAINED, BotError
from bot.inference.jobs import Heard
from telephony.events import Event, Started, Stopped, Transfer
from telephony.line import Line

_LONGEST_CALL_S = 3600
_TICK_S = 0.1

Dialogue = Callable[[Line[Heard]], Awaitable[None]]

log = structlog.get_logger()


async def run_call(line: CallLine, dialogue: Dialogue, events: AsyncIterator[Event]) -> Outcome:
    """Run until the dialogue or the stream ends. Afterwards `line.ending` is the ending that we chose, if any."""

    async def talk() -> None:
        await dialogue(line)
        await line.hang_up()

    tasks = [asyncio.create_task(work) for work in (talk(), _listen(line, events), _keep_time(line))]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        line.close()
        results = await asyncio.gather(*tasks, return_exceptions=True)
    errors = [result for result in results if isinstance(result, Exception)]
    for error in errors:
        log.error("call failed", error=str(error), exc_info=None if isinstance(error, EXPLAINED) else error)
    if line.ending:
        return Outcome.TRANSFERRED if isinstance(line.ending, Transfer) else Outcome.COMPLETED
    return Outcome.FAILED if errors else Outcome.CALLER_LEFT


async def _listen(line: CallLine, events: AsyncIterator[Event]) -> None:
    async for event in events:
        if isinstance(event, Stopped):
            return
        if not isinstance(event, Started):
            line.receive(event)
        # Bunched frames must not keep the dialogue, or other calls, from running.
        await asyncio.sleep(0)
    raise BotError("The stream closed without a stop message.")


async def _keep_time(line: CallLine) -> None:
    for _ in range(int(_LONGEST_CALL_S / _TICK_S)):
        await asyncio.sleep(_TICK_S)
        line.tick()
    raise BotError(f"The call lasted more than {_LONGEST_CALL_S // 60} minutes.")
