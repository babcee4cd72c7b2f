"""The server's side of custom dialogues. The call decides how it ends, whatever the dialogue catches."""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import ExitStack, suppress
from typing import Any

import structlog

from bot.child import Child, ChildLost, Exchange
from bot.config.folder import Bot
from bot.dialogue.context import DialogueContext
from bot.dialogue.custom.instructions import Instructions
from bot.dialogue.custom.loading import read_source
from bot.dialogue.custom.messages import Instruction, InstructionResult, Ping, Returned, Start, Stop
from bot.dialogue.custom.process import serve
from bot.dialogue.interruptions import AgentRequested, WentBack
from bot.errors import BotError, ConfigError

_LOAD_WITHIN_S = 120
# For a dialogue's `finally`, and for the tasks that it has left running.
CLEAN_UP_S = 10.0
_POLL_S = 0.1
# Code that never lets go of the interpreter, such as a runaway regular expression, stops the whole process.
_ANSWER_WITHIN_S = 3

log = structlog.get_logger()


class DialogueHost:
    def __init__(self, bot: Bot) -> None:
        self._sources = {name: read_source(bot.folder, name) for name in bot.config.dialogues}
        self._starting = asyncio.Lock()
        # New calls go to the first. The others can no longer be trusted, and are ended after their last call.
        self._current: Child | None = None
        self._children: set[Child] = set()
        self._clean_ups: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        """Finds a file that cannot be loaded before a caller does."""
        if self._sources:
            await self._child()

    async def aclose(self, wait_s: float = 2) -> None:
        if self._clean_ups:
            await asyncio.wait(self._clean_ups, timeout=wait_s)
        for clean_up in self._clean_ups:
            clean_up.cancel()
        await asyncio.gather(*self._clean_ups, *map(_end, self._children), return_exceptions=True)

    async def run(
        self, dialogue: str, context: DialogueContext, intent: str, values: Mapping[str, str]
    ) -> WentBack | None:
        """A function cannot be wound back, so a caller who goes back begins it again. From its first question they
        go back to what came before it, and that wish is returned.
        """
        while True:
            instructions = Instructions(context)
            try:
                await self._run_once(dialogue, context, instructions, intent, values)
                return None
            except WentBack as back:
                if context.is_committed:
                    raise AgentRequested from None
                if not instructions.answers:
                    return back
                if remark := context.optional("going_back"):
                    await context.line.say(*map(context.prompt, remark))

    async def _run_once(
        self,
        dialogue: str,
        context: DialogueContext,
        instructions: Instructions,
        intent: str,
        values: Mapping[str, str],
    ) -> None:
        child = await self._child()
        with ExitStack() as opened:
            exchange = opened.enter_context(child.exchange())
            session, language = context.session, context.line.language
            exchange.send(
                Start(dialogue, intent, dict(values), language, session.call_id, session.caller, session.dialled)
            )
            receiving = [asyncio.create_task(exchange.receive())]
            try:
                returned = await _follow(exchange, receiving, context, instructions)
            except BaseException:
                exchange.send(Stop())
                self._later(self._await_clean_up(dialogue, child, exchange, receiving[0], opened.pop_all()))
                raise
        if returned.error:
            if returned.after_move:
                self._retire(child)
            raise BotError(returned.error)

    async def _child(self) -> Child:
        async with self._starting:
            if (current := self._current) and not await _answers(current, Ping()):
                self._retire(current)
            if not self._current:
                try:
                    async with asyncio.timeout(_LOAD_WITHIN_S):
                        self._current = await Child.start(serve, self._sources)
                except (TimeoutError, ChildLost):
                    files = ", ".join(sorted({str(source.path) for source in self._sources.values()}))
                    raise ConfigError(f"Loading {files} crashed, or took over {_LOAD_WITHIN_S} s.") from None
                self._children.add(self._current)
            return self._current

    async def _await_clean_up(
        self, dialogue: str, child: Child, exchange: Exchange, receiving: "asyncio.Task[Any]", opened: ExitStack
    ) -> None:
        with opened, suppress(TimeoutError, ChildLost):
            async with asyncio.timeout(CLEAN_UP_S):
                message = await receiving
                while not isinstance(message, Returned):
                    message = await exchange.receive()
                return
        log.error("dialogue's process lost" if child.lost.is_set() else "dialogue did not stop", dialogue=dialogue)
        self._retire(child)

    def _retire(self, child: Child) -> None:
        async def end_when_idle() -> None:
            while not child.is_idle:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_S)
            await _end(child)
            self._children.discard(child)

        if self._current is child:
            self._current = None
            self._later(end_when_idle())

    def _later(self, work: Coroutine[None, None, None]) -> None:
        self._clean_ups.add(clean_up := asyncio.create_task(work))
        clean_up.add_done_callback(self._clean_ups.discard)


async def _answers(child: Child, ping: Ping) -> bool:
    with suppress(TimeoutError, ChildLost), child.exchange() as exchange:
        exchange.send(ping)
        async with asyncio.timeout(_ANSWER_WITHIN_S):
            return bool(await exchange.receive())
    return False


async def _end(child: Child) -> None:
    await _answers(child, Ping(is_last=True))
    await child.kill()


async def _follow(
    exchange: Exchange, receiving: "list[asyncio.Task[Any]]", context: DialogueContext, instructions: Instructions
) -> Returned:
    """Carry out instructions until the dialogue returns. `receiving` always holds the wait for its next message."""
    while isinstance(message := await asyncio.shield(receiving[0]), Instruction):
        receiving[0] = asyncio.create_task(exchange.receive())
        doing = asyncio.create_task(getattr(instructions, message.method)(*message.arguments))
        try:
            await asyncio.wait([doing, receiving[0]], return_when=asyncio.FIRST_COMPLETED)
        finally:
            is_done = not doing.cancel()
        if is_done:
            exchange.send(InstructionResult(message.number, doing.result(), context.line.language))
    assert isinstance(message, Returned)
    return message
