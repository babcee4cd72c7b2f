"""What a call and its custom dialogue tell each other. The call sends `Start`, any `Results`, and then `Stop`."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["say", "ask", "confirm", "read_value", "transfer", "hang_up"]


@dataclass(frozen=True)
class Start:
    # As bot.yaml names it.
    dialogue: str
    intent: str
    values: dict[str, str]
    language: str
    call_id: str
    caller: str | None = None
    dialled: str | None = None


@dataclass(frozen=True)
class Instruction:
    """It replaces any earlier one that is still being carried out."""

    number: int
    method: Method
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class InstructionResult:
    number: int
    value: object
    language: str


@dataclass(frozen=True)
class Stop:
    """The call has gone on without the dialogue."""


@dataclass(frozen=True)
class Ping:
    """It is sent back. With `is_last`, the process first runs its exit handlers and flushes its files."""

    is_last: bool = False


@dataclass(frozen=True)
class Returned:
    # The kind and place of what it raised. The message is left out, since it may quote the caller.
    error: str | None
    # Some dialogue has left the shared event loop, and may have tied a shared lock or pool to another.
    after_move: bool = False
