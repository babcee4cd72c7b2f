"""Speech that is made during a call, in a child process, so that no other call waits for it. None reaches the disk."""

import asyncio
import multiprocessing
import os
import re
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from cachetools import TTLCache

from bot import metrics
from bot.child import start_child
from bot.errors import BotError
from bot.terminal import printable
from bot.voice.synthesis import clip_of

_DEADLINE_S = 20
_CACHED_BYTES, _CACHED_FOR_S = 8_000_000, 600
# Both synthesisers take what is in double brackets for phonemes.
_MARKUP = re.compile(r"[\[\]<>]")


class Speaker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "speaker")
        self._child: tuple[BaseProcess, Connection] | None = None
        self._recent: TTLCache[tuple[str, str, str], bytes] = TTLCache(_CACHED_BYTES, _CACHED_FOR_S, getsizeof=len)

    async def speak(self, voice: str, language: str, text: str) -> bytes:
        job = (voice, language, _MARKUP.sub(" ", printable(text)))
        if (clip := self._recent.get(job)) is None:
            with metrics.STAGE_SECONDS.labels("synthesis").time():
                clip = self._recent[job] = await asyncio.get_running_loop().run_in_executor(
                    self._thread, self._run, job
                )
        return clip

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._child:
            self._child[0].kill()
        await asyncio.to_thread(self._thread.shutdown)
        self._stop()

    def _run(self, job: tuple[str, str, str]) -> bytes:
        if not self._child or not self._child[0].is_alive():
            self._stop()
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                self._child = start_child(_serve, theirs), ours
        try:
            self._child[1].send(job)
            if not self._child[1].poll(_DEADLINE_S):
                raise TimeoutError
            clip = self._child[1].recv()
        except (OSError, EOFError):
            self._stop()
            raise BotError("The synthesiser died, or took too long.") from None
        if not isinstance(clip, bytes):
            raise BotError(f"The synthesiser failed with {clip}.")
        return clip

    def _stop(self) -> None:
        if self._child:
            (process, connection), self._child = self._child, None
            process.kill()
            process.join()
            connection.close()


def _serve(connection: Connection) -> None:
    # No higher than recognition, and below moving frames.
    os.nice(5)
    while True:
        job = connection.recv()
        try:
            connection.send(clip_of(*job))
        except Exception as error:
            connection.send(type(error).__name__)
