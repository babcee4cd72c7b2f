"""Feeding a call's speech to a streaming recogniser as it arrives, off the event loop and in order."""

import asyncio
from collections.abc import Callable

from asr.hypotheses import NBest
from asr.recogniser import Stream, StreamingRecogniser
from bot.call.input_audio import InputAudioBuffer
from bot.call.messages import Span

_FEED_EVERY_MS = 160


class IncrementalDecoder:
    def __init__(self, model: StreamingRecogniser, input_audio: InputAudioBuffer) -> None:
        self._model, self._input_audio = model, input_audio
        self._stream: Stream | None = None
        self._last_step: asyncio.Task[NBest | None] | None = None
        self._open_from_ms: int | None = None
        self._fed_to_ms = 0
        self._finished: dict[int, asyncio.Task[NBest | None]] = {}

    def follow(self, open_from_ms: int | None) -> None:
        """Keep up with the segment that is growing, and finish the one before it."""
        now_ms = self._input_audio.position_ms
        changed = open_from_ms != self._open_from_ms
        if self._open_from_ms is not None and (changed or now_ms - self._fed_to_ms >= _FEED_EVERY_MS):
            audio = self._input_audio.audio(Span(self._fed_to_ms, now_ms))
            self._step(lambda stream: stream.feed(audio))
            self._fed_to_ms = now_ms
            if changed:
                self._finished[self._open_from_ms] = self._step(lambda stream: stream.finish())
        if changed:
            self._open_from_ms, self._fed_to_ms = open_from_ms, open_from_ms or 0

    def has(self, span: Span) -> bool:
        return span.start_ms in self._finished

    async def hypotheses(self, span: Span) -> NBest:
        return await asyncio.shield(self._finished.pop(span.start_ms)) or ()

    def close(self) -> None:
        """Cancelling the last step cancels those that it waits for."""
        if self._last_step:
            self._last_step.cancel()

    def _step(self, work: Callable[[Stream], NBest | None]) -> "asyncio.Task[NBest | None]":
        async def after(previous: "asyncio.Task[NBest | None] | None") -> NBest | None:
            if previous:
                await previous
            self._stream = self._stream or await asyncio.to_thread(self._model.stream)
            return await asyncio.to_thread(work, self._stream)

        self._last_step = asyncio.create_task(after(self._last_step))
        return self._last_step
