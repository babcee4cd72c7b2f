"""Recordings through the call path, in audio time, which stands still while inference runs."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Sequence

from asr.language import LanguageChoice
from asr.vad.detector import WINDOW_MS
from bot.call.line import CallLine, CallSetup
from bot.call.messages import AudioEnded
from bot.call.turns import HEAR_OUT
from bot.dialogue.answers import YesOrNo
from bot.dialogue.value_reader import ValueReader
from bot.errors import EXPLAINED
from bot.inference.backend import Inference
from bot.inference.jobs import TurnResult
from nlu.data.examples import Recording
from telephony import mulaw
from telephony.audio import Audio
from telephony.events import Frame
from telephony.files import read_audio
from telephony.line import NO_HINTS, Expect, Hints

_FRAME_BYTES = 32 * WINDOW_MS * mulaw.BYTES_PER_MS
# Lets voice activity catch up with a word that ends where the recording does.
_TRAILING_SILENCE = mulaw.SILENCE * 8 * WINDOW_MS * mulaw.BYTES_PER_MS


def read_recording(recording: Recording, channel: int | None = None) -> Audio:
    return read_audio(recording.path, channel, recording.embedded())


def languages_of(recordings: Iterable[Recording], otherwise: Sequence[str]) -> list[str]:
    """Those that they may be in."""
    return list(dict.fromkeys(tag for each in recordings for tag in ([each.language] if each.language else otherwise)))


async def replay_audio(
    inference: Inference,
    audio: Audio,
    language: LanguageChoice,
    expect: Expect = Expect.REQUEST,
    hints: Hints = NO_HINTS,
) -> TurnResult | None:
    """Hear a whole recording as one turn. None if nothing was said."""
    payload, offset = mulaw.encode(audio) + _TRAILING_SILENCE, 0
    setup = CallSetup(inference, timeouts=HEAR_OUT)
    line = CallLine(setup, language, send=lambda command: None, clock_ms=lambda: offset // mulaw.BYTES_PER_MS)
    asking = asyncio.create_task(line.ask(expect=expect, hints=hints))
    try:
        for offset in range(0, len(payload), _FRAME_BYTES):
            await asyncio.sleep(0)
            line.receive(Frame(mulaw.decode(payload[offset : offset + _FRAME_BYTES])))
        line.receive(AudioEnded())
        return (await asking).speech
    finally:
        asking.cancel()
        line.close()


async def replay_recordings(
    inference: Inference,
    recordings: Iterable[Recording],
    default_language: LanguageChoice,
    channel: int | None = None,
    question: Callable[[str], YesOrNo | ValueReader] | None = None,
) -> AsyncIterator[tuple[Recording, TurnResult | Exception | None]]:
    """Yield results in order, with enough recordings in flight to fill the worker's batches.

    Each is heard as a request, or as the answer to the `question` as that is put in its language.
    """
    at_once = inference.scheduler.full_load
    turns = asyncio.Semaphore(at_once)

    async def replay(recording: Recording) -> tuple[Recording, TurnResult | Exception | None]:
        async with turns:
            try:
                audio = await asyncio.to_thread(read_recording, recording, channel)
                language = LanguageChoice(recording.language) if recording.language else default_language
                if asked := question and question(language.current):
                    return recording, await replay_audio(inference, audio, language, asked.expect, asked.hints)
                return recording, await replay_audio(inference, audio, language)
            except EXPLAINED as error:
                return recording, error

    ahead: deque[asyncio.Task[tuple[Recording, TurnResult | Exception | None]]] = deque()
    try:
        for recording in recordings:
            ahead.append(asyncio.create_task(replay(recording)))
            if len(ahead) >= 4 * at_once:
                yield await ahead.popleft()
        while ahead:
            yield await ahead.popleft()
    finally:
        for task in ahead:
            task.cancel()
