"""How often a dictated number is captured wholly right at the first try, before any read-back.

    python benchmarks/digits.py /usr/share/asterisk/sounds

Strings of 6 to 10 random digits are joined from Debian's asterisk-core-sounds-LANG-wav, with a pause of up to 1.5 s
after each digit. They go through a call's own turn-taking, in audio time, so a turn that ends too soon counts as wrong.
"""

import argparse
import asyncio
import random
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from asr.language import LanguageChoice
from bot.call.endpointing import wait_ms
from bot.call.line import CallLine, CallSetup
from bot.cli.expecting import question_named
from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.config.values import ValueRule
from bot.inference.startup import running_inference
from telephony import mulaw
from telephony.audio import LINE_RATE, Audio
from telephony.events import Frame, Mark
from telephony.files import read_audio

LANGUAGES = ["en", "es", "fr", "it", "ru"]
FRAME_BYTES = 100 * mulaw.BYTES_PER_MS


def dictation(clips, chance):
    digits = "".join(chance.choices("0123456789", k=chance.randint(6, 10)))
    parts = [Audio.silence(500)]
    for digit in digits:
        parts += [clips[int(digit)], Audio.silence(chance.randint(0, 1500))]
    return digits, Audio(np.concatenate([part.samples for part in parts]), LINE_RATE)


async def hear(inference, language, audio, question):
    payload, offset, sent = mulaw.encode(audio), 0, []
    setup = CallSetup(inference, partial(wait_ms, {}))
    line = CallLine(setup, LanguageChoice(language), sent.append, lambda: offset // mulaw.BYTES_PER_MS)
    asking = asyncio.create_task(line.ask(expect=question.expect, hints=question.hints))
    await asyncio.sleep(0)
    line.receive(next(command for command in sent if isinstance(command, Mark)))
    while not asking.done():
        line.receive(Frame(mulaw.decode(payload[offset : offset + FRAME_BYTES].ljust(FRAME_BYTES, mulaw.SILENCE))))
        offset += FRAME_BYTES
        await asyncio.sleep(0)
        while line.recognising:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    speech = asking.result().speech
    return speech.hypotheses if speech else ()


async def measure(bot, options):
    totals = []
    async with running_inference(bot, None, live=False, languages=LANGUAGES) as running:
        turns = asyncio.Semaphore(2 * running.device.concurrency)

        async def judge(language, reader, digits, audio):
            right = []
            for question in (replace(reader, rule=ValueRule(length=length)) for length in ("6-10", len(digits))):
                async with turns:
                    hypotheses = await hear(running.inference, language, audio, question)
                right.append(question.fields(hypotheses)["value"] == digits)
            if options.show and not right[-1]:
                print(" ", digits, [hypothesis.text for hypothesis in hypotheses[:3]])
            return right

        for language in LANGUAGES:
            folder = next(options.sounds.glob(f"{language}_*")) / "digits"
            clips = [read_audio(folder / f"{digit}.wav") for digit in range(10)]
            reader, chance = (
                question_named(bot, "digits")(language),
                random.Random(f"{options.seed}{language}"),
            )
            totals.append(
                np.mean(
                    await asyncio.gather(
                        *(judge(language, reader, *dictation(clips, chance)) for _ in range(options.each))
                    ),
                    axis=0,
                )
            )
            print(
                f"{language}   {totals[-1][0]:.1%} with `length: 6-10`, {totals[-1][1]:.1%} with the length known",
                flush=True,
            )
    print("all  {:.1%}, {:.1%}".format(*np.mean(totals, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sounds", type=Path)
    parser.add_argument("--each", type=int, default=100, help="strings in each language")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each string that was missed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_template(Path(folder), "blank", ["en"])
        asyncio.run(measure(open_bot(Path(folder)), options))


if __name__ == "__main__":
    main()
