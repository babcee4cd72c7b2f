"""Entries that wait in files because the database would not take them. Whoever next can, applies them in order."""

import base64
import json
import os
import time
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from bot.errors import BotError
from bot.records.entries import Entry
from bot.records.writing import apply
from collection.store import Store

FORMAT_VERSION = 1


class Spool:
    def __init__(self, bot_folder: Path) -> None:
        self._folder = bot_folder / "store" / "waiting"

    def add(self, entry: Entry) -> None:
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        fields = asdict(entry) | {"mulaw": entry.mulaw and base64.b64encode(entry.mulaw).decode()}
        scratch = self._folder / f"{time.time_ns():020}-{os.getpid()}.partial"
        try:
            with scratch.open("w", encoding="utf-8") as file:
                json.dump({"version": FORMAT_VERSION, "entry": fields}, file)
                file.flush()
                os.fsync(file.fileno())
            scratch.rename(scratch.with_suffix(".json"))
        finally:
            scratch.unlink(missing_ok=True)

    def drain(self, store: Store) -> None:
        if not self._folder.is_dir() or not any(self._folder.glob("*.json")):
            return
        with FileLock(self._folder / ".lock"):
            for path in sorted(self._folder.glob("*.json")):
                apply(store, _read(path))
                path.unlink()


def _read(path: Path) -> Entry:
    try:
        document = json.loads(path.read_bytes())
        if document["version"] != FORMAT_VERSION:
            raise BotError(f"{path} has format {document['version']}. Upgrade Intentline.")
        fields = document["entry"]
        return Entry(**fields | {"mulaw": fields["mulaw"] and base64.b64decode(fields["mulaw"])})
    except (ValueError, LookupError, TypeError):
        raise BotError(f"{path} is damaged, and holds up the records behind it. Delete it.") from None
