"""How well the call path hears real speakers. Each manifest is a CSV file with `path` and `language`.

    python -m benchmarks.recognition sentences MANIFEST    # with `text`: error rates, when the language is known
    python -m benchmarks.recognition languages MANIFEST    # the caller's language, among five that are drawn at random
    python -m benchmarks.recognition answers MANIFEST      # with `value`: yes, no, or some other word
    python -m benchmarks.recognition dictation MANIFEST    # with `kind` and `value`. The length of digits is known
    python -m benchmarks.recognition intents MANIFEST [--noise FILE...]    # with `intent`; noise is added at 10 dB
    python -m benchmarks.recognition silence FILE...       # music or noise, in stretches of 10 s, in each language

Errors are counted without case, punctuation or Arabic's vowel marks. A numeral for a word counts as an error. A call
in `languages` starts in the first of its five, which is seldom the right one.
"""

import argparse
import asyncio
import csv
import json
import random
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from asr.language import LanguageChoice, language_code
from asr.vad.detector import speech_bounds_ms
from bot.call.replay import replay_audio
from bot.cli.expecting import question_named
from bot.config.folder import open_bot
from bot.config.values import ValueRule
from bot.inference.startup import running_inference
from bot.training.pipeline import trained_model
from nlu.data.labels import label_key
from telephony.audio import LINE_RATE, Audio
from telephony.files import read_audio

BY_CHARACTER = ("ar", "id", "th", "zh")
KINDS = {"digits": "digits", "code": "code", "spelling": "name", "date": "birth_date"}
NOISE_DB, STRETCH = 10, 10 * LINE_RATE


def units(text, language):
    text = re.sub("[\u064b-\u0652\u0640'’]", "", unicodedata.normalize("NFKC", text).casefold())
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()
    return list("".join(words)) if language_code(language) in BY_CHARACTER else words


async def sentences(bot, inference, row):
    heard = await replay_audio(inference, row["audio"], LanguageChoice(row["language"]))
    said, written = (units(text, row["language"]) for text in (row["text"], heard.text if heard else ""))
    return heard, {"errors": (Levenshtein.distance(said, written), len(said))}


async def languages(bot, inference, row):
    chance = random.Random(row["path"])
    five = chance.sample([row["language"], *chance.sample([t for t in row["all"] if t != row["language"]], 4)], 5)
    heard = await replay_audio(inference, row["audio"], LanguageChoice(five[0], tuple(five)))
    return heard, {"right": (bool(heard) and heard.latest.language.current == row["language"], 1)}


async def answers(bot, inference, row):
    heard, value = await answered(inference, row, question_named(bot, "yes_or_no")(row["language"]))
    if row["value"] not in ("yes", "no"):
        return heard, {"other words taken": (value is not None, 1)}
    return heard, {"right": (value == row["value"], 1), "opposite": (value not in (row["value"], None), 1)}


async def dictation(bot, inference, row):
    kind, length = KINDS[row["kind"]], len(row["value"]) if row["kind"] == "digits" else None
    reader = replace(question_named(bot, kind)(row["language"]), rule=ValueRule(type=kind, length=length))
    heard, value = await answered(inference, row, reader)
    return heard, {f"right, of {row['kind']}": (str(value).upper() == row["value"], 1)}


async def answered(inference, row, question):
    heard = await replay_audio(
        inference, row["audio"], LanguageChoice(row["language"]), question.expect, question.hints
    )
    return heard, question.fields(heard.hypotheses if heard else ())["value"]


async def intents(bot, inference, row):
    heard = await replay_audio(inference, row["audio"], LanguageChoice(row["language"]))
    guess = heard and heard.prediction
    right = bool(guess) and label_key(guess.intent) == label_key(row["intent"])
    acted = bool(guess) and guess.decision == "act"
    return heard, {"right": (right, 1), "acted": (acted, 1), "wrong of those": (acted and not right, acted)}


async def silence(bot, inference, row):
    heard, _ = await answered(inference, row, question_named(bot, "yes_or_no")(row["language"]))
    return heard, {"words": (bool(heard and heard.hypotheses), 1)}


def with_noise(audio, noise, chance):
    """The speech's level is taken between its first word and its last."""
    start_ms, end_ms = speech_bounds_ms(audio) or (0, audio.duration_ms)
    level = audio.samples[start_ms * 8 : end_ms * 8].std()
    added = np.resize(np.roll(noise.samples, chance.randrange(len(noise.samples))), len(audio.samples))
    return Audio(audio.samples + added * level / added.std() / 10 ** (NOISE_DB / 20), LINE_RATE)


def rows_of(options):
    if options.task == "silence":
        sounds = {path: read_audio(path).resampled(LINE_RATE).samples for path in options.paths}
        return [
            {"path": f"{path} {at}", "language": tag, "audio": Audio(samples[at : at + STRETCH], LINE_RATE)}
            for tag in options.only or ["en"]
            for path, samples in sounds.items()
            for at in range(0, len(samples), STRETCH)
        ]
    with options.paths[0].open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    tags, chance = sorted({row["language"] for row in rows}), random.Random(0)
    rows = [row for row in rows if not options.only or row["language"] in options.only][:: options.every]
    noises = [read_audio(path).resampled(LINE_RATE) for path in options.noise]
    for row in rows:
        audio = read_audio(options.paths[0].parent / row["path"]).resampled(LINE_RATE)
        row.update(all=tags, audio=with_noise(audio, chance.choice(noises), chance) if noises else audio)
    return rows


async def measure(options):
    bot, rows, totals = open_bot(options.bot), rows_of(options), defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    tags = rows[0]["all"] if options.task == "languages" else [row["language"] for row in rows]
    model = trained_model(bot) if options.task == "intents" else None
    async with running_inference(bot, model, live=False, languages=tags) as running:
        turns = asyncio.Semaphore(running.inference.scheduler.full_load)

        async def judge(row):
            async with turns:
                heard, counts = await TASKS[options.task](bot, running.inference, row)
            if options.show:
                said = heard and [
                    heard.latest.language.current,
                    *((h.text, round(h.weight, 2)) for h in heard.hypotheses),
                ]
                print(" ", row["language"], row.get("value") or row.get("text") or row["path"], counts, said)
            for name, pair in counts.items():
                for group in (row["language"], "all"):
                    totals[group][name] += pair

        await asyncio.gather(*map(judge, rows))
    for group, counts in sorted(totals.items()):
        shares = {name: f"{some / max(of, 1):.1%} ({some:.0f} of {of:.0f})" for name, (some, of) in counts.items()}
        print(json.dumps({"language": group, **shares}))


TASKS = {task.__name__: task for task in (sentences, languages, answers, dictation, intents, silence)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--bot", type=Path, help="the built-in bot if not given")
    parser.add_argument("--noise", type=Path, nargs="+", default=[])
    parser.add_argument("--only", nargs="+", help="languages")
    parser.add_argument("--every", type=int, default=1, help="take only every so many rows")
    parser.add_argument("--show", action="store_true", help="print what was heard in each")
    asyncio.run(measure(parser.parse_args()))
