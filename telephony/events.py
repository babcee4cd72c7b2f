"""What any carrier tells us, and what we tell it, with no trace of its wire format."""

from collections.abc import Mapping
from dataclasses import dataclass

from telephony.audio import Audio


@dataclass(frozen=True)
class Started:
    carrier_call_id: str
    parameters: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Frame:
    """The caller's next audio, of any length, at the line's rate."""

    audio: Audio


@dataclass(frozen=True)
class Key:
    digit: str


@dataclass(frozen=True)
class Mark:
    """Sent after audio, and returned once that audio has been played or cleared."""

    name: str


@dataclass(frozen=True)
class Stopped:
    """The carrier ended the stream, usually because the caller hung up."""


@dataclass(frozen=True)
class Play:
    mulaw: bytes


@dataclass(frozen=True)
class Clear:
    """Drop the audio that has been sent but not yet played."""


@dataclass(frozen=True)
class HangUp:
    pass


@dataclass(frozen=True)
class Transfer:
    # Numbers or SIP addresses, to be rung in turn.
    targets: tuple[str, ...]


Event = Started | Frame | Key | Mark | Stopped
Command = Play | Mark | Clear
Ending = HangUp | Transfer
