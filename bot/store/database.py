"""Opening a bot's store, and bringing its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from bot.errors import BotError
from bot.store.audio import AudioFolder
from collection.errors import NotScrubbed
from collection.store import Store

# The last migration. It is named here so that opening a store which is up to date does not load Alembic.
FORMAT_VERSION = "0003"

_LOCK_WAIT_S = 20
_READER_WAIT_MS = 2000


@contextmanager
def open_store(bot_folder: Path, lock_wait_s: float = _LOCK_WAIT_S) -> Iterator[Store]:
    folder = bot_folder / "store"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / "intentline.sqlite"
    # Values would put participants' and callers' details into tracebacks.
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": lock_wait_s}, hide_parameters=True
    )
    event.listen(engine, "connect", _configure)
    try:
        with FileLock(folder / ".lock"):
            _migrate(engine, path)
        yield Store(engine, AudioFolder(folder / "audio"), partial(_scrub, engine))
    except DBAPIError as error:
        raise BotError(f"Cannot use {path}: {error.orig}.") from error
    finally:
        engine.dispose()


def _configure(connection: sqlite3.Connection, record: object) -> None:
    for setting in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {setting}")


def _migrate(engine: Engine, path: Path) -> None:
    with engine.begin() as db:
        found = db.scalar(text("SELECT version_num FROM alembic_version")) if inspect(db).get_table_names() else ""
        if found == FORMAT_VERSION:
            return
        if (found or "") > FORMAT_VERSION:
            raise BotError(f"{path} has format {found}, and this Intentline reads up to {FORMAT_VERSION}. Upgrade it.")
        from bot.store.migrations import upgrade

        # Python's driver begins no transaction for DDL, and half a migration must never be left behind.
        db.exec_driver_sql("BEGIN IMMEDIATE")
        upgrade(db, FORMAT_VERSION)


def _scrub(engine: Engine) -> None:
    """Zeroing a deleted row misses the copies in the write-ahead log, and those left when pages were split."""
    with suppress(DBAPIError), engine.connect() as db:
        db.exec_driver_sql("VACUUM")
        # Writers wait for as long as this waits for readers, so it gets a short wait, on a connection of its own.
        db.detach()
        db.exec_driver_sql(f"PRAGMA busy_timeout={_READER_WAIT_MS}")
        if not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            return
    raise NotScrubbed(
        "The rows and audio are deleted, but the database is busy or full, so its files may still hold copies. "
        "They go at the next erasure, or when nothing has the store open."
    )
