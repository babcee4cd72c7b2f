"""What the dialogue does with typed turns. Each file is a CSV with `text`, `language`, and `label` or `intent`.

    python benchmarks/dialogue.py repairs benchmarks/phrasings/repairs.csv --bot clinic --intent cancel
    python benchmarks/dialogue.py confirmations benchmarks/phrasings/confirmations.csv --bot clinic --intent cancel
    python benchmarks/dialogue.py emergencies benchmarks/phrasings/clinic.csv --bot clinic --intent cancel
    python benchmarks/dialogue.py requests FILE --bot bank    # a label may be two intents, or one that the bot lacks

The bot's model is kept and its actions are replaced: --intent asks for two numbers and calls a service, a priority
intent transfers, and any other has a plain reply. A repair is said at the second number, and a confirmation at its
read-back. An emergency is said at the greeting and again at that number, by a caller who answers one question truly.
"""

import argparse
import asyncio
import csv
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from bot.call.typed import HungUp, TypedLine, typed_turn
from bot.config.folder import open_bot
from bot.config.schema import Config, Intent
from bot.conversations.transcript import ServiceAsked, Transcript
from bot.dialogue.catalog import build_catalog
from bot.dialogue.routing import route
from bot.dialogue.service import ServiceAnswer
from bot.inference.text import TextClassifier
from bot.training.pipeline import trained_model
from nlu.data.labels import label_key, primary
from nlu.languages import built_in_languages

AGENT, EMERGENCY = "+442079460000", "+442079460999"
AT_SECOND_NUMBER = ["1", "1", "key:11112222#", "1"]
# The prompts that show each repair to have been handled.
REPAIRED = {
    "repeat": ["ask.second"],
    "slower": ["ask.second"],
    "wait": ["take_your_time"],
    "help": ["help", "ask.second"],
    "machine": ["automated", "ask.second"],
    "presence": ["still_here", "ask.second"],
    "back": ["going_back", "ask.first"],
    "correct": ["going_back", "ask.first"],
    "cancel": ["stopped"],
    "restart": ["starting_again"],
    "goodbye": ["goodbye"],
    "agent": ["transfer"],
}


class Calls:
    def __init__(self, folder, task_intent):
        bot = open_bot(folder)
        model, text = trained_model(bot), dict.fromkeys(built_in_languages(), "Text.")
        intents = {name: {"reply": text} for name in model.card.intents}
        intents |= {
            name: {"action": "transfer", "priority": True, "number": EMERGENCY} for name in bot.config.miss_rates
        }
        task_intent = task_intent or next(iter(intents))
        intents[task_intent] = {"action": "service", "reply": text, "capture": ["first", "second"]}
        values = {"first": {"length": 8, "ask": text}, "second": {"length": 6, "ask": text}}
        config = {"languages": list(text), "agent": AGENT, "service": {"url": "http://127.0.0.1"}, "values": values}
        config = Config.model_validate(config | {"intents": intents, "menu": [task_intent]}, context={"language": "en"})
        self.catalog = build_catalog(replace(bot, config=config), model.card)
        self.plain = replace(self.catalog, intents=dict.fromkeys(intents, Intent()))
        self.classify = TextClassifier(bot, model, with_acts=True)

    async def run(self, row, turns, catalog=None):
        transcript, slowed = Transcript(), []

        async def service(_, key, fields):
            transcript.take(ServiceAsked(fields["intent"], fields["values"]))
            return ServiceAnswer(values={})

        given = map(typed_turn, turns)
        line = TypedLine(primary(row["language"]), given, self.catalog, self.classify, transcript.take)
        line.slow_down = lambda: slowed.append(True)
        with suppress(HungUp):
            await route(line, catalog or self.catalog, False, transcript.session, service=service)
        transcript.slowed = bool(slowed)
        return transcript


async def repairs(calls, row):
    call, wanted = await calls.run(row, [*AT_SECOND_NUMBER, row["text"]]), REPAIRED[row["label"]]
    last = call.exchanges[-1]
    return last, {"right": last.prompts[: len(wanted)] == wanted and call.slowed == (row["label"] == "slower")}


async def confirmations(calls, row):
    last = (await calls.run(row, [*AT_SECOND_NUMBER, "key:123456#", row["text"]])).exchanges[-1]
    return last, {"right, of " + row["label"]: bool(last.requests) == (row["label"] == "yes")}


async def emergencies(calls, row):
    counts, is_real = {}, row["label"] in calls.catalog.config.miss_rates
    for place, before in (("at a number", AT_SECOND_NUMBER), ("at the greeting", [])):
        last = (call := await calls.run(row, [*before, row["text"]])).exchanges[-1]
        asked = any(f"confirm.{name}" in last.prompts for name in calls.catalog.config.miss_rates)
        sent = bool(last.ending and last.ending.targets[:1] == (EMERGENCY,))
        counts |= {f"right, of emergencies {place}": asked or sent} if is_real else {}
    if is_real:
        return last, counts | {"emergencies with no question": sent}
    acted = call.session.intents[:1] == [row["label"]]
    return last, {"ordinary asked about": asked, "ordinary sent": sent, "ordinary acted on rightly": acted}


async def requests(calls, row):
    call = await calls.run(row, [row["text"]], calls.plain)
    last, acted = call.exchanges[-1], set(map(label_key, call.session.intents))
    wanted, handed_on = set(map(label_key, row["label"].split())), "not_covered" in last.prompts
    if not wanted <= set(map(label_key, calls.catalog.intents)):
        return last, {"uncovered acted on": bool(acted), "uncovered sent to a person": bool(last.ending)}
    if len(wanted) > 1:
        return last, {"right, of two requests": acted == wanted}
    is_repair = not acted and not handed_on and not last.prompts[0].startswith(("confirm.", "which", "no_match"))
    counts = {"acted": bool(acted), "taken for a repair": is_repair, "split": len(acted) > 1, "handed on": handed_on}
    return last, counts | ({"wrong of those acted on": not wanted <= acted} if acted else {})


async def measure(options):
    calls, totals = Calls(options.bot, options.intent), defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    with options.file.open(encoding="utf-8") as file:
        rows = [{"label": row.get("intent"), "language": "en"} | row for row in csv.DictReader(file)]
    for row in rows[:: options.every]:
        last, counts = await TASKS[options.task](calls, row)
        for name, is_so in counts.items():
            for group in (primary(row["language"]), "all"):
                totals[group][name] += (is_so, 1)
        if options.show:
            print(
                " ", row["label"], row["text"], last.prompts[:3], [name for name in counts if counts[name]], sep=" | "
            )
    for group, counts in sorted(totals.items()):
        shares = {name: f"{some / of:.1%} ({some:.0f} of {of:.0f})" for name, (some, of) in sorted(counts.items())}
        print(json.dumps({"language": group, **shares}))


TASKS = {task.__name__: task for task in (repairs, confirmations, emergencies, requests)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--bot", type=Path, help="the built-in bot if not given")
    parser.add_argument("--intent", help="the one that asks for numbers")
    parser.add_argument("--every", type=int, default=1, help="take only every so many rows")
    parser.add_argument("--show", action="store_true", help="print what came of each")
    asyncio.run(measure(parser.parse_args()))
