"""One call's custom dialogue, in the child process.

Its coroutine is stepped here and not by a task, so that it can go on in another event loop if its own is blocked.
"""

import asyncio
import itertools
import threading
import types
from collections.abc import Callable, Generator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot.api import Line
from bot.dialogue.custom.loading import CustomDialogue, place_of
from bot.dialogue.custom.messages import Instruction, InstructionResult, Method, Returned, Start

# Clean-up may use the line a few times after the call. Code that goes on doing so is in a loop, and is left waiting.
_MOST_LATE_INSTRUCTIONS = 3


class _Moved(BaseException):
    """Thrown into a dialogue's wait for a result, in the event loop that it has moved to."""


class DialogueRun:
    def __init__(self, dialogue: CustomDialogue, path: Path, start: Start, send: Callable[[object], None]) -> None:
        self.language, self.call_id = start.language, start.call_id
        self.caller, self.dialled = start.caller, start.dialled
        self._path, self._send = path, send
        self._coroutine = self._converse(dialogue, Line(self, start.intent, start.values))
        self._stepping, self._one_at_a_time = threading.Lock(), asyncio.Lock()
        self._numbers, self._late = itertools.count(), itertools.count(1)
        self._number, self._result = -1, Future[object]()
        self._waits_for_result: object = None
        # What the coroutine last yielded, and the task that is stepping it. Both are None until it has begun.
        self._awaited: object = None
        self._task: asyncio.Task[Any] | None = None
        self._moves, self._is_stopped = 0, False

    async def perform(self, method: Method, *arguments: object) -> Any:
        async with self._one_at_a_time:
            if self._is_stopped:
                await (asyncio.Future() if next(self._late) > _MOST_LATE_INSTRUCTIONS else asyncio.sleep(0))
                raise asyncio.CancelledError
            self._number, self._result = next(self._numbers), Future()
            self._waits_for_result = waiting = asyncio.wrap_future(self._result)
            self._send(Instruction(self._number, method, arguments))
            with suppress(_Moved):
                await waiting
            return self._result.result()

    def take(self, result: InstructionResult) -> None:
        self.language = result.language
        if result.number == self._number:
            with suppress(InvalidStateError):
                self._result.set_result(result.value)

    def stop(self) -> None:
        self._is_stopped = True
        if task := self._task:
            with suppress(RuntimeError):  # It has returned, and its loop has closed.
                task.get_loop().call_soon_threadsafe(task.cancel)

    def leave_loop(self) -> bool:
        """Possible only if it is ready to go on, and waits for nothing that belongs to its loop."""
        if not self._stepping.acquire(blocking=False):
            return False
        is_ready = self._awaited is self._waits_for_result and (self._result.done() or self._is_stopped)
        may_leave = not self._moves and (is_ready or not self._task)
        self._moves += may_leave
        self._stepping.release()
        return may_leave

    async def drive(self, moved: bool) -> None:
        await self._steps(moved)

    @types.coroutine
    def _steps(self, moved: bool) -> Generator[object, None, None]:
        error: BaseException | None = None
        while True:
            with self._stepping:
                if self._moves != moved:
                    return
                if self._task is not (task := asyncio.current_task()):
                    had_begun, self._task = bool(self._task), task
                    error = asyncio.CancelledError() if self._is_stopped else _Moved() if had_begun else None
                try:
                    self._awaited = self._coroutine.throw(error) if error else self._coroutine.send(None)
                except BaseException as ending:
                    self._finish(ending)
                    return
            try:
                error = None
                yield self._awaited
            except (Exception, asyncio.CancelledError) as thrown:
                error = thrown

    @staticmethod
    async def _converse(dialogue: CustomDialogue, line: Line) -> None:
        await dialogue(line)

    def _finish(self, ending: BaseException) -> None:
        self._is_stopped, self._awaited = True, self
        self._result.cancel()
        raised = f"{type(ending).__name__} was raised in {place_of(ending, self._path)}."
        self._send(Returned(None if isinstance(ending, StopIteration) else raised))
