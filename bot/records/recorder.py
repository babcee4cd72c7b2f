"""Writing call records on a thread of their own. No call ever waits for the store.

An entry goes to the database; failing that to the spool; and failing that it waits in memory.
"""

import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import structlog
from sqlalchemy.exc import DBAPIError

from bot import metrics
from bot.errors import BotError
from bot.records.entries import Entry
from bot.records.spool import Spool
from bot.records.writing import apply, tidy
from bot.store.database import first_line, open_store
from collection.store import Store

_LOCK_WAIT_S = 0.3
_RETRY_EVERY_S = 1.0
_TIDY_EVERY_S = 600
_MOST_WAITING, _MOST_WAITING_WITH_AUDIO = 50_000, 500
_CLOSE_WITHIN_S = 10
_TROUBLES = (DBAPIError, OSError, BotError)

log = structlog.get_logger()


class Recorder:
    def __init__(self, bot_folder: Path, keep_days: float) -> None:
        self.keep_days = keep_days
        self._folder, self._spool = bot_folder, Spool(bot_folder)
        self._waiting: deque[Entry] = deque()
        self._wake, self._closing = threading.Event(), threading.Event()
        self._open = ExitStack()
        self._store: Store | None = None
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def keep(self, entry: Entry) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(entry if len(self._waiting) < _MOST_WAITING_WITH_AUDIO else replace(entry, mulaw=None))
            self._wake.set()

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        self._thread.join(_CLOSE_WITHIN_S)
        if self._waiting:
            log.error("records lost", entries=len(self._waiting))

    def _run(self) -> None:
        retry_at = tidy_at = 0.0
        with self._open:
            while True:
                self._wake.clear()
                is_last = self._closing.is_set()
                if self._failing:
                    self._spool_all()
                if is_last or time.monotonic() >= retry_at:
                    should_tidy = time.monotonic() >= tidy_at and not is_last
                    if not self._write_all(should_tidy):
                        self._spool_all()
                        retry_at = time.monotonic() + _RETRY_EVERY_S
                    elif should_tidy:
                        tidy_at = time.monotonic() + _TIDY_EVERY_S
                if is_last:
                    return
                self._wake.wait(_RETRY_EVERY_S)

    def _write_all(self, should_tidy: bool) -> bool:
        try:
            store = self._store = self._store or self._open.enter_context(open_store(self._folder, _LOCK_WAIT_S))
            self._spool.drain(store)
            while self._waiting:
                apply(store, self._waiting[0])
                self._waiting.popleft()
            if should_tidy:
                self._tidy(store)
        except _TROUBLES as error:
            if not self._failing:
                log.error("store failing", error=first_line(error))
            # Opening it afresh also finds a file that has been put back or replaced.
            self._open.close()
            self._store, self._failing = None, True
        else:
            if self._failing:
                log.info("store working again")
            self._failing = False
        metrics.STORE_BEHIND.set(self._failing)
        return not self._failing

    def _tidy(self, store: Store) -> None:
        """Audio that cannot be deleted now must not hold up the records."""
        try:
            tidy(store, self.keep_days)
        except OSError as error:
            log.error("expired calls not deleted", error=error.strerror)

    def _spool_all(self) -> None:
        with suppress(OSError):
            while self._waiting:
                self._spool.add(self._waiting[0])
                self._waiting.popleft()
