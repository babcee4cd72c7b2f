"""How often a date of birth is read rightly from a recogniser's n-best list at the first attempt.

    python benchmarks/birth_dates.py EVI.csv

The data is PolyAI's EVI, with the columns language, kind, attempt, value and nbest. Hypotheses are weighted by
0.5 ** rank, and only the top candidate counts. Turns with an empty n-best list are left out and counted. The reader was
written with the errors of each language's even rows in view, so the odd rows are the fairer figure.
"""

import argparse
import csv
import json
import time
from datetime import datetime
from pathlib import Path

import numpy as np

from nlu.values import type_named
from nlu.values.base import Context, Locale
from nlu.values.reading import read

# The year in which the data was published.
NOW = datetime(2022, 3, 15, 12)


def measure(language, rows, show_errors):
    kind, context = type_named("birth_date"), Context(Locale(language, NOW))
    read(kind, [("1 2 1990", 1)], context)  # Loads the language.
    right, times_ms, unread = ([], []), [], 0
    for index, row in enumerate(rows):
        if not (hypotheses := json.loads(row["nbest"])):
            continue
        started = time.perf_counter()
        candidates = read(kind, [(text, 0.5**rank) for rank, text in enumerate(hypotheses)], context)
        times_ms.append(1000 * (time.perf_counter() - started))
        value = candidates[0].value if candidates else None
        unread += value is None
        right[index % 2].append(value == row["value"])
        if show_errors and index % 2 == 0 and value != row["value"]:
            print(row["value"], value, hypotheses)
    even, odd = right
    print(
        f"{language}: {np.mean(even + odd):.1%} of {len(times_ms)} right (even rows {np.mean(even):.1%},",
        f"odd rows {np.mean(odd):.1%}), {unread / len(times_ms):.1%} with no date;",
        f"{len(rows) - len(times_ms)} empty lists left out; 95th percentile {np.percentile(times_ms, 95):.1f} ms",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the CSV file, or a folder that holds dev.csv")
    parser.add_argument("--errors", action="store_true", help="list the errors of the even rows")
    arguments = parser.parse_args()
    path = arguments.data / "dev.csv" if arguments.data.is_dir() else arguments.data
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "dob" and row["attempt"] == "0"]
    for language in sorted({row["language"] for row in rows}):
        measure(language, [row for row in rows if row["language"] == language], arguments.errors)


if __name__ == "__main__":
    main()
