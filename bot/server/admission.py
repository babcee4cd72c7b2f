"""Whether this server can take one more call without harming those that it has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import TTLCache

# How long a place is kept between a webhook and its stream.
_RESERVATION_S = 10


class Admission:
    def __init__(self, max_calls: int, inference_can_cope: Callable[[], bool]) -> None:
        self.calls = 0
        self.closed = False
        self._max_calls, self._inference_can_cope = max_calls, inference_can_cope
        self._reserved: TTLCache[str, bool] = TTLCache(max_calls, _RESERVATION_S)

    @property
    def has_room(self) -> bool:
        return not self.closed and self.calls + len(self._reserved) < self._max_calls and self._inference_can_cope()

    def reserve(self, carrier_call_id: str) -> bool:
        """A webhook that the carrier repeats keeps the place that it already has."""
        if carrier_call_id in self._reserved or self.has_room:
            self._reserved[carrier_call_id] = True
        return carrier_call_id in self._reserved

    @contextmanager
    def in_progress(self, carrier_call_id: str) -> Iterator[None]:
        self._reserved.pop(carrier_call_id, None)
        self.calls += 1
        try:
            yield
        finally:
            self.calls -= 1
