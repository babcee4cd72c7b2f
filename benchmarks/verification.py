"""Reading postcodes, and verifying callers by postcode, name and birth date, from a recogniser's n-best lists.

    python benchmarks/verification.py evi/dev.csv

The data is PolyAI's EVI, with the columns dialogue, language, kind, attempt, value and nbest. A hypothesis weighs half
as much as the one before it. Callers are taken in the file's order, and only the even ones were used to set anything.

- First attempt: the top candidate is the caller's postcode. Empty lists are left out, and counted.
- Refused: some field matched in none of its three attempts. An empty list is a failed attempt.
- Impostors: each caller's answers are compared with the records of other callers, drawn at random. A random impostor
  must pass all three fields. One who knows all but a field is taken to pass the other two, and gives their own value
  for that one; pairs in which it is the same value are left out.
"""

import argparse
import csv
import json
import random
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import numpy as np

from nlu.values import type_named
from nlu.values.base import Context, Locale
from nlu.values.matching import matcher, matches
from nlu.values.reading import read

TYPES = {"postcode": "postcode", "name": "name", "dob": "birth_date"}
NOW = datetime(2022, 3, 15, 12)


def callers_in(path):
    """For each caller, the language, the record, and the attempts at each field."""
    callers = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in sorted(csv.DictReader(file), key=lambda row: row["attempt"]):
            _, record, attempts = callers.setdefault(row["dialogue"], (row["language"], {}, defaultdict(list)))
            record[TYPES[row["kind"]]] = row["value"]
            attempts[TYPES[row["kind"]]].append(
                [(text, 0.5**rank) for rank, text in enumerate(json.loads(row["nbest"]))]
            )
    return list(callers.values())


def first_postcodes(callers, context):
    said = [(record["postcode"], attempts["postcode"][0]) for _, record, attempts in callers if attempts["postcode"][0]]
    tops = [(value, read(type_named("postcode"), request, context)[:1]) for value, request in said]
    right = np.mean([[each.value for each in top] == [value] for value, top in tops])
    unread = np.mean([not top for _, top in tops])
    print(f"  postcode at the first attempt {right:.1%} of {len(said)}, nothing read {unread:.1%}", end="")
    print(f"; {len(callers) - len(said)} empty lists left out")


def verification(callers, context, others):
    chance, failed, let_in, refused, strangers = random.Random(0), defaultdict(list), defaultdict(list), [], []
    for _, record, attempts in callers:
        tries = {name: [matcher(name, each, context) for each in attempts[name]] for name in record}
        for name, value in record.items():
            failed[name].append(not any(gives(value) for gives in tries[name]))
        refused.append(any(failed[name][-1] for name in record))
        for _, other, _ in chance.sample(callers, min(others, len(callers))):
            passed = {name: any(gives(other[name]) for gives in tries[name]) for name in record}
            for name in (name for name in record if other[name] != record[name]):
                let_in[name].append(passed[name])
            strangers += [all(passed.values())] if other != record else []
    by_field = ", ".join(f"{name} {np.mean(each):.1%}" for name, each in failed.items())
    print(f"  real callers refused {np.mean(refused):.1%} of {len(callers)} ({by_field})")
    print(f"  random impostors let in {sum(strangers)} of {len(strangers)}")
    print("  impostors who know all but", ", ".join(f"{name} {np.mean(each):.3%}" for name, each in let_in.items()))


def timing(callers, context):
    slowest = []
    for name in TYPES.values():
        times_ms = []
        for _, record, attempts in callers[:100]:
            for request in attempts[name]:
                start = time.process_time()
                matches(name, record[name], request, context)
                times_ms.append(1000 * (time.process_time() - start))
        slowest.append(f"{name} {np.percentile(times_ms, 95):.1f} ms")
    print("  processor time to match one list, 95th percentile:", ", ".join(slowest))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--halves", nargs="+", choices=["even", "odd"], default=["even", "odd"])
    parser.add_argument("--others", type=int, default=200, help="how many records each caller tries as an impostor")
    arguments = parser.parse_args()
    everyone = callers_in(arguments.data)
    for language in sorted({caller[0] for caller in everyone}):
        context = Context(Locale(language, NOW))
        for half in arguments.halves:
            callers = [caller for caller in everyone[half == "odd" :: 2] if caller[0] == language]
            print(f"{language}, {half} callers")
            first_postcodes(callers, context)
            verification(callers, context, arguments.others)
            timing(callers, context)


if __name__ == "__main__":
    main()
