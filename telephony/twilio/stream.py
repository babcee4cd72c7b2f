"""The messages of a Media Stream, as neutral events and commands. No I/O."""

import base64
import json
from typing import Any

from telephony import mulaw
from telephony.audio import LINE_RATE
from telephony.errors import ProtocolError
from telephony.events import Clear, Command, Event, Frame, Key, Mark, Play, Started, Stopped

MEDIA_FORMAT = {"encoding": "audio/x-mulaw", "sampleRate": LINE_RATE, "channels": 1}

# Twilio takes any length. A short first message lets playback begin before a long prompt has all arrived.
_MESSAGE_BYTES = 500 * mulaw.BYTES_PER_MS
_KEYS = frozenset("0123456789*#")


def is_call_id(text: str) -> bool:
    return 0 < len(text) <= 64 and text.isascii() and text.isprintable()


class Stream:
    """Our end of one stream."""

    def __init__(self) -> None:
        self._stream_sid: str | None = None

    def read(self, text: str) -> Event | None:
        """Turn a message into an event, or into None if it is of no concern to a call."""
        try:
            return self._event(json.loads(text))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ProtocolError(f"unreadable message ({type(error).__name__})") from error

    def write(self, command: Command) -> list[str]:
        match command:
            case Play(audio):
                parts = (audio[start : start + _MESSAGE_BYTES] for start in range(0, len(audio), _MESSAGE_BYTES))
                return [self._message("media", media={"payload": base64.b64encode(part).decode()}) for part in parts]
            case Mark(name):
                return [self._message("mark", mark={"name": name})]
            case Clear():
                return [self._message("clear")]

    def _message(self, event: str, **body: dict[str, str]) -> str:
        return json.dumps({"event": event, "streamSid": self._stream_sid, **body})

    def _event(self, message: dict[str, Any]) -> Event | None:
        kind = message["event"]
        if kind == "start":
            return self._start(message)
        if kind not in ("media", "dtmf", "mark", "stop"):
            return None
        if self._stream_sid is None:
            raise ProtocolError(f"{kind} before start")
        if kind == "stop":
            return Stopped()
        body = message[kind]
        if kind == "dtmf":
            return Key(digit) if (digit := _text(body["digit"])) in _KEYS else None
        if kind == "mark":
            return Mark(_text(body["name"]))
        if body.get("track", "inbound") != "inbound":
            return None
        return Frame(mulaw.decode(base64.b64decode(body["payload"], validate=True)))

    def _start(self, message: dict[str, Any]) -> Started:
        if self._stream_sid is not None:
            raise ProtocolError("a second start")
        start = message["start"]
        if any(start["mediaFormat"][key] != value for key, value in MEDIA_FORMAT.items()):
            raise ProtocolError("the audio is not mono 8 kHz mu-law")
        parameters = {name: _text(value) for name, value in start.get("customParameters", {}).items()}
        started = Started(_text(start["callSid"]), parameters)
        self._stream_sid = _text(message["streamSid"])
        return started


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not a string")
    return value
