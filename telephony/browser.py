"""A browser as a carrier: its messages as neutral events and commands. No I/O.

Audio goes both ways as binary messages of 16-bit samples. What comes in is at the microphone's rate, and is reduced to
the line's 8 kHz mu-law, so the bot hears what it would on the telephone. Everything else is JSON.
"""

import json

import numpy as np
import soxr

from telephony import mulaw
from telephony.audio import LINE_RATE, Audio
from telephony.errors import ProtocolError
from telephony.events import Clear, Command, Event, Frame, Key, Mark, Play, Stopped

_HIGHEST_RATE = 192_000
_FULL_SCALE = 32767


class BrowserStream:
    def __init__(self, start: str) -> None:
        """The first message gives the microphone's rate."""
        match _parsed(start):
            case {"event": "start", "rate": int(rate)} if LINE_RATE <= rate <= _HIGHEST_RATE:
                self._resampler = soxr.ResampleStream(rate, LINE_RATE, 1, quality="LQ")
            case _:
                raise ProtocolError("no start message")

    def read(self, message: str | bytes) -> Event | None:
        if isinstance(message, bytes):
            samples = np.frombuffer(message, "<i2", len(message) // 2).astype(np.float32) / _FULL_SCALE
            on_the_line = mulaw.encode(Audio(self._resampler.resample_chunk(samples), LINE_RATE))
            return Frame(mulaw.decode(on_the_line)) if on_the_line else None
        match _parsed(message):
            case {"event": "key", "key": str(key)} if key in set("0123456789*#"):
                return Key(key)
            case {"event": "mark", "name": str(name)}:
                return Mark(name)
            case {"event": "stop"}:
                return Stopped()
        return None

    @staticmethod
    def write(command: Command) -> str | bytes:
        match command:
            case Play(audio):
                return (mulaw.decode(audio).samples * _FULL_SCALE).astype("<i2").tobytes()
            case Mark(name):
                return json.dumps({"event": "mark", "name": name})
            case Clear():
                return json.dumps({"event": "clear"})


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ProtocolError("unreadable message") from error
