"""Audio as files under one folder."""

import os
import shutil
from pathlib import Path


class AudioFolder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def write(self, key: str, wav: bytes) -> None:
        path = self._root / key
        new_folders = [folder for folder in path.parents if not folder.exists()]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(wav)
            file.flush()
            os.fsync(file.fileno())
        for entry in (path, *new_folders):
            _sync(entry.parent)

    def read(self, key: str) -> bytes:
        return (self._root / key).read_bytes()

    def location(self, key: str) -> str:
        return str(self._root / key)

    def remove_folder(self, key: str) -> None:
        if (folder := self._root / key).exists():
            shutil.rmtree(folder)
            _sync(folder.parent)


def _sync(folder: Path) -> None:
    """A file's name is durable only once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
