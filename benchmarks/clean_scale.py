"""Time and memory of `bot data clean` on a large log, and the share of planted duplicates that it finds.

    python benchmarks/clean_scale.py FOLDER REQUESTS.csv... [--rows 600000]

The log is made once, in FOLDER, from the requests given. A first run fills the cache of encodings, and can be
interrupted. The run that is timed has those, but repeats the searches.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from bot.cache.folders import cache_root
from collection.curation.table import read_table


def write_log(path, sources, rows):
    """New requests join the start of one real request to the end of another in its language."""
    chance, by_language = random.Random(0), defaultdict(list)
    for row in read_table(sources):
        if 4 <= len(words := row.text.split()) <= 14:
            by_language[row.language or "en"].append(words)
    languages = [language for language, requests in by_language.items() for _ in requests]
    made = []
    with path.open("w", encoding="utf-8", newline="") as file:
        write = csv.writer(file).writerow
        write(["text", "language", "planted"])
        for _ in range(rows):
            (kind,) = chance.choices(["", "copy", "typo", "junk"], [74, 15, 8, 3]) if made else [""]
            if kind == "junk":
                text, language = chance.choice(["", "???", "Dear {{customer}}, thank you", '{"event": "open"}']), "en"
            elif kind:
                text, language = chance.choice(made)
                at = chance.randrange(len(text))
                kind = kind if len(text) >= 25 else "copy"
                text = text.upper() + "!" if kind == "copy" else text[:at] + "x" + text[at + 1 :]
            else:
                language = chance.choice(languages)
                first, second = chance.choices(by_language[language], k=2)
                made.append((text := " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :]), language))
            write([text, language, kind])


def run_clean(log):
    out = log.with_name("clean.csv")
    for path in log.parent.glob("clean.*"):
        path.unlink()
    began = time.monotonic()
    command = [sys.executable, "-m", "bot", "data", "clean", log, "--out", out, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        summary = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return summary | {"seconds": round(time.monotonic() - began), "peak_gb": round(usage.ru_maxrss * 1024 / 1e9, 2)}


def planted(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return Counter(row["planted"] for row in csv.DictReader(file))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=600_000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if not (log := arguments.folder / f"log-{arguments.rows}.csv").exists():
        write_log(log, arguments.sources, arguments.rows)
    print("first run", run_clean(log), flush=True)
    shutil.rmtree(cache_root() / "neighbours")
    print("with encodings cached", run_clean(log))
    before, after = planted(log), planted(log.with_name("clean.csv"))
    print("dropped", {kind or "others": f"{1 - after[kind] / count:.2%}" for kind, count in before.items()})
