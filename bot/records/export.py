"""Stored calls as a file: whole in JSON Lines, or a row for each turn in CSV."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bot.errors import BotError
from bot.records.reading import Fields
from collection.spreadsheet import row_writer

_OF_CALL = ("id", "carrier_call_id", "started_at", "caller", "dialled", "model", "outcome", "transferred_to")
_OF_TURN = ("turn", "language", "intent", "confidence", "decision", "reason", "key", "secret", "audio")


def export_calls(calls: Iterable[Fields], target: Path) -> int:
    if target.suffix.lower() not in (".csv", ".jsonl"):
        raise BotError(f"Name the export with .csv or .jsonl at its end, not {target.name}.")
    if target.exists():
        raise BotError(f"{target} already exists, and was left as it is. Name a new file.")
    is_csv, count = target.suffix.lower() == ".csv", 0
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export", dir=target.parent) as folder:
        scratch = Path(folder) / target.name
        with scratch.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as file:
            write = row_writer(file, [*_OF_CALL, "call_intent", *_OF_TURN, "text"]) if is_csv else None
            for call in calls:
                count += 1
                if not write:
                    file.write(json.dumps(call, ensure_ascii=False) + "\n")
                    continue
                for turn in call["turns"] or [{"language": call["language"]}]:
                    text = next((hypothesis["text"] for hypothesis in turn.get("hypotheses", ())), "")
                    write([*map(call.get, _OF_CALL), call["intent"], *map(turn.get, _OF_TURN), text])
        scratch.rename(target)
    return count
