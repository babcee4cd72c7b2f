"""Encodings of training texts, kept so that training again, or after an interruption, costs only what is new."""

import hashlib
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from bot.cache.folders import cache_root
from bot.inference.device import cpu
from bot.terminal import note, progress
from nlu.encoder import Encoder, Matrix

_BATCH_SIZE = 32


def encode_with_cache(encoder_folder: Path, texts: Sequence[str]) -> Matrix:
    path = cache_root() / "embeddings" / f"{encoder_folder.name}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")

        def stored(text: str) -> bytes:
            row = store.execute("SELECT vector FROM vectors WHERE digest = ?", [_digest(text)]).fetchone()
            return row[0] if row else b""

        # Texts of a like length waste least on padding.
        if missing := sorted({text for text in texts if not stored(text)}, key=lambda text: (len(text), text)):
            note(f"Encoding {len(missing):,} new examples")
            _encode_into(store, encoder_folder, missing)
        return np.stack([np.frombuffer(stored(text), np.float32) for text in texts])


def _encode_into(store: sqlite3.Connection, encoder_folder: Path, texts: list[str]) -> None:
    lanes = cpu().lanes
    encoder = Encoder(encoder_folder, lanes=lanes)
    batches = [texts[start : start + _BATCH_SIZE] for start in range(0, len(texts), _BATCH_SIZE)]
    with ThreadPoolExecutor(lanes) as threads, progress() as bar:
        task = bar.add_task("Encoding", total=len(texts))
        for batch, vectors in zip(batches, threads.map(encoder.encode, batches), strict=True):
            with store:
                rows = zip(map(_digest, batch), (vector.tobytes() for vector in vectors), strict=True)
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            bar.advance(task, len(batch))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
