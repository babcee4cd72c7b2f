"""Fit the constants in bot/call/endpointing.py to the pauses in real requests, and say what they would do.

    python benchmarks/fit_endpointing.py train-audio.csv pauses.pickle

Finding the pauses takes about a second a recording, so they are kept in the second file. The figures printed are
cross-validated by recording, and assume that recognition is ready when the wait ends.
"""

import argparse
import asyncio
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from asr.language import LanguageChoice
from bot.call import endpointing
from bot.call.line import CallLine, CallSetup
from bot.config.folder import open_bot
from bot.dialogue.catalog import build_catalog
from bot.inference.scheduler import Scheduler
from bot.inference.startup import running_inference
from bot.training.pipeline import trained_model
from nlu.data.examples import read_manifest
from telephony import mulaw
from telephony.events import Frame
from telephony.files import read_audio

NEVER_MS = 10**6
# No wait is shorter than this, so shorter pauses teach nothing.
SHORTEST_WAIT_MS = 450
WINDOW_BYTES = 256


async def pauses_in(inference, path):
    """At each pause: what had been heard, the pace so far, and how long the pause then lasted."""
    seen = []
    setup = CallSetup(inference, lambda _, heard, timing: seen.append((heard, timing)) or NEVER_MS)
    line = CallLine(setup, LanguageChoice("en"), send=lambda command: None, clock_ms=lambda: 0)
    asking = asyncio.create_task(line.ask())
    payload = mulaw.SILENCE * 8000 + mulaw.encode(read_audio(path)) + mulaw.SILENCE * 8000
    for offset in range(0, len(payload), WINDOW_BYTES):
        await asyncio.sleep(0)
        while line.recognising:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        line.receive(Frame(mulaw.decode(payload[offset : offset + WINDOW_BYTES])))
    asking.cancel()
    seen = [(heard, timing) for heard, timing in seen if heard.prediction]
    lengths_ms = [*seen[-1][1].pauses_ms, NEVER_MS] if seen else []
    return [(heard, timing, lengths_ms[len(timing.pauses_ms)]) for heard, timing in seen]


async def collect(bot, manifest):
    async with running_inference(bot, trained_model(bot), live=True) as running:
        # A live scheduler would take all this work for pressure, and skip the turn model.
        scheduler = Scheduler(running.worker, running.device.concurrency, 1, 64, degrade=False)
        inference, turns = replace(running.inference, scheduler=scheduler), asyncio.Semaphore(scheduler.full_load)

        async def one(recording):
            async with turns:
                return await pauses_in(inference, recording.path)

        return await asyncio.gather(*map(one, read_manifest(manifest)))


def report(name, table, cues, sure, lengths_ms, recording):
    finished, useful = lengths_ms == NEVER_MS, lengths_ms >= SHORTEST_WAIT_MS

    def weights(rows):
        return (
            LogisticRegression(fit_intercept=False).fit(cues[rows][useful[rows]], finished[rows][useful[rows]]).coef_[0]
        )

    waits = np.zeros(len(cues))
    for train, test in GroupKFold(5).split(cues, groups=recording):
        fitted = weights(train)
        waits[test] = [endpointing.wait_for(fitted, table, cues[row], sure[row]) for row in test]
    print(f"{name} = {tuple(weights(np.arange(len(cues))).round(2).tolist())}")
    pressed = {"under pressure": waits.clip(*endpointing.UNDER_PRESSURE_MS)} if table is endpointing.WAITS else {}
    for load, used in {"at ease": waits, **pressed}.items():
        cut_off = np.unique(recording[~finished & (lengths_ms > used)])
        p50, p95 = np.percentile(used[finished & ~np.isin(recording, cut_off)], [50, 95])
        print(f"  {load}: cut off {len(cut_off) / finished.sum():.1%}, last wait p50 {p50:.0f} ms, p95 {p95:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", type=Path, help="English recordings, one request each")
    parser.add_argument("pauses", type=Path)
    parser.add_argument("--bot", type=Path, help="whose recogniser to fit for; the built-in bot if not given")
    options = parser.parse_args()
    bot = open_bot(options.bot)
    if not options.pauses.exists():
        options.pauses.write_bytes(pickle.dumps(asyncio.run(collect(bot, options.manifest))))
    words, recordings = build_catalog(bot).words[bot.config.languages[0]], pickle.loads(options.pauses.read_bytes())
    tells_ends = any(heard.latest.sentence_end for pauses in recordings for heard, _, _ in pauses)
    rows = [
        (endpointing.cues(words, heard, timing), endpointing.is_sure(heard), length_ms, number)
        for number, pauses in enumerate(recordings)
        for heard, timing, length_ms in pauses
        if heard.latest.sentence_end or not tells_ends
    ]
    cues, *rest = map(np.array, zip(*rows, strict=True))
    if tells_ends:
        report("WITH_SENTENCE_END", endpointing.SENTENCE_END_WAITS, cues, *rest)
    else:
        report("WITH_TURN_MODEL", endpointing.WAITS, cues, *rest)
        report("WITHOUT_TURN_MODEL", endpointing.WAITS, cues[:, :-1], *rest)


if __name__ == "__main__":
    main()
