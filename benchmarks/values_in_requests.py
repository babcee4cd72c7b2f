"""How often a date, a time or an amount is taken rightly from a request that nobody asked it in.

    python benchmarks/values_in_requests.py NLUPP_FOLDER [--errors amount]

The folder's dev.csv has PolyAI's NLU++ requests, with the columns `text` and `slots`. Each text goes through `read`
as a request, in British English, on 15 March 2022, with no limits. A labelled value counts as found if it is among
the candidates, and "or asked" also counts it if it is a rival, about which the bot would ask. Times are compared
without am and pm, since a bare "at 4" is labelled 04:00. An amount's currency must match unless it is labelled
ambiguous. The slots `date`, `time` and `amount_of_money` make the main rows; the ends of ranges have their own.

A false value is one found in a request with no label of its kind, where a period or the end of a range counts as a
label. "any" is of the requests with no date, time or amount at all. Errors are listed only for the even rows, so
that the odd ones stay unseen.
"""

import argparse
import csv
import json
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import numpy as np

from nlu.values import type_named
from nlu.values.base import Context, Locale
from nlu.values.reading import read

CONTEXT = Context(Locale("en-GB", datetime(2022, 3, 15, 12)), asked=False)
KINDS = ("date", "time", "amount")


def is_same(kind, label, value):
    if kind == "date":
        return value == f"{label['year']}-{label['month']:02}-{label['day']:02}"
    if kind == "time":
        hour, minute = map(int, value.split(":"))
        return (hour % 12, minute) == (label["hour"] % 12, label["minute"])
    amount, currency = value.split()
    return float(amount) == label["amount"] and label["currency"] in (currency, "ambiguous")


def outcomes(kind, slots, candidates):
    """Each measure that this request counts towards, with whether it holds."""
    labels = {name: slot for name, slot in slots.items() if name.startswith(kind)}
    if not labels:
        yield f"false {kind}", bool(candidates)
    for name, slot in labels.items():
        if "value" in slot:
            measure = f"{kind}, end of a range" if name.endswith(("_from", "_to")) else kind
            values = [each.value for each in candidates]
            rivals = [rival for each in candidates for rival in each.rivals]
            yield measure, any(is_same(kind, slot["value"], value) for value in values)
            yield f"{measure}, or asked", any(is_same(kind, slot["value"], value) for value in values + rivals)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--types", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--errors", choices=KINDS, help="list this type's errors in the even rows")
    arguments = parser.parse_args()
    with (arguments.folder / "dev.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    results, times_ms = defaultdict(lambda: ([], [])), defaultdict(list)
    for index, row in enumerate(rows):
        slots, found = json.loads(row["slots"]), False
        for kind in arguments.types:
            started = time.process_time()
            candidates = read(type_named(kind), [(row["text"], 1.0)], CONTEXT)
            times_ms[kind].append(1000 * (time.process_time() - started))
            found |= bool(candidates)
            for measure, holds in outcomes(kind, slots, candidates):
                results[measure][index % 2].append(holds)
                is_error = holds == measure.startswith("false") and not measure.endswith("asked")
                if is_error and kind == arguments.errors and index % 2 == 0:
                    labels = {name: slot.get("value") for name, slot in slots.items() if name.startswith(kind)}
                    print(f"{measure}: {row['text']!r} gave {[each.value for each in candidates]}, not {labels}")
        if not any(name.startswith(KINDS) for name in slots):
            results["false value, any"][index % 2].append(found)
    print(f"{'':36}{'all':>16}{'even rows':>16}{'odd rows':>16}")
    for measure, (even, odd) in sorted(results.items()):
        shares = (f"{np.mean(part):.1%} of {len(part)}" if part else "-" for part in (even + odd, even, odd))
        print(f"{measure:36}" + "".join(f"{share:>16}" for share in shares))
    for kind, each in times_ms.items():
        print(f"{kind}: {np.percentile(each, 95):.2f} ms for one text at the 95th percentile")


if __name__ == "__main__":
    main()
