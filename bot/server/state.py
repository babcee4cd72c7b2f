"""What must outlive one request. A call's webhook, stream and action URL need not reach the same server."""

from dataclasses import dataclass
from typing import Protocol

from cachetools import TTLCache

from bot.server.tokens import TOKEN_LIFE_S
from telephony.events import Ending

_NEXT_STEP_LIFE_S = 600
_MOST_ENTRIES = 100_000


@dataclass(frozen=True)
class NextStep:
    """What to do with a caller whose stream is over."""

    language: str
    # None if we did not choose to end the stream.
    ending: Ending | None = None


class CallState(Protocol):
    async def claim_token(self, nonce: str) -> bool:
        """True only the first time."""

    async def set_next_step(self, carrier_call_id: str, step: NextStep) -> None: ...

    async def next_step(self, carrier_call_id: str) -> NextStep | None:
        """Reading does not consume it, since the carrier may ask twice."""


class MemoryState:
    """For a single server."""

    def __init__(self) -> None:
        self._used: TTLCache[str, bool] = TTLCache(_MOST_ENTRIES, 2 * TOKEN_LIFE_S)
        self._steps: TTLCache[str, NextStep] = TTLCache(_MOST_ENTRIES, _NEXT_STEP_LIFE_S)

    async def claim_token(self, nonce: str) -> bool:
        is_new = nonce not in self._used
        self._used[nonce] = True
        return is_new

    async def set_next_step(self, carrier_call_id: str, step: NextStep) -> None:
        self._steps[carrier_call_id] = step

    async def next_step(self, carrier_call_id: str) -> NextStep | None:
        return self._steps.get(carrier_call_id)
