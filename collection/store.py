"""Where campaigns keep their rows and their audio. Both are given from outside."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection, Engine, insert, select, update
from sqlalchemy.exc import IntegrityError

from collection.tables import campaigns


class AudioStore(Protocol):
    def write(self, key: str, wav: bytes) -> None:
        """Returns only once the audio would survive a power cut."""

    def read(self, key: str) -> bytes:
        """Raises `FileNotFoundError` if there is none."""

    def location(self, key: str) -> str:
        """Where a person can find it."""

    def remove_folder(self, key: str) -> None: ...


@dataclass(frozen=True)
class Store:
    engine: Engine
    audio: AudioStore
    # Clears what deleted rows leave behind in the database's own files.
    scrub: Callable[[], None] = lambda: None
    clock: Callable[[], float] = time.time

    def add_campaign(self, name: str) -> None:
        with self.engine.connect() as db:
            if db.scalar(select(campaigns.c.name).where(campaigns.c.name == name)):
                return
        try:
            with self.engine.begin() as db:
                db.execute(insert(campaigns).values(name=name))
        except IntegrityError:
            return  # Another process was quicker.

    @contextmanager
    def changing(self, campaign: str) -> Iterator[Connection]:
        """A transaction. A campaign has one at a time, over all threads, processes and servers."""
        with self.engine.begin() as db:
            db.execute(update(campaigns).where(campaigns.c.name == campaign).values(revision=campaigns.c.revision + 1))
            yield db


def folder_of(campaign: str, participant: str) -> str:
    return f"campaigns/{campaign}/{participant}"
