"""How often a campaign's checks flag real requests, and how often they catch another language.

    python benchmarks/sample_checks.py dev-audio.csv

Each English MInDS-14 recording is checked as an answer to the banking template's task for its intent, and every third
again as if German had been asked for.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

from bot.campaigns.drafting import Draft, write_campaign
from bot.campaigns.files import chosen_campaign
from bot.campaigns.recognition import transcriber
from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.inference.startup import running_inference
from collection.samples.checks import has_voice, sound_flags, word_flags
from collection.values import Flag
from nlu.data.examples import read_examples
from telephony.files import read_audio


async def measure(bot, examples, show):
    languages = [*sorted({example.language for example in examples}), "de-DE"]
    write_campaign(bot, Draft("checks", languages, 1, 1))
    campaign = chosen_campaign(bot, None)
    async with running_inference(bot, None, live=False, languages=languages) as running:
        transcribe = transcriber(bot, running, languages)

        async def flags_of(example, language):
            audio = read_audio(example.recording.path)
            transcript = await transcribe(audio, language)
            flags = word_flags(transcript, campaign.locales[language], example.intent, [])
            flags |= sound_flags(audio, campaign.long_s) | (set() if has_voice(audio) else {Flag.SILENCE})
            if show and flags and language == example.language:
                print(*flags, "|", example.text, "|", *(h.text for h in transcript.hypotheses[:1]))
            return flags

        own = await asyncio.gather(*(flags_of(example, example.language) for example in examples))
        other = await asyncio.gather(*(flags_of(example, "de-DE") for example in examples[::3]))
    print(f"{sum(map(bool, own))} of {len(own)} flagged:", dict(Counter(f.value for flags in own for f in flags)))
    print(f"{sum(Flag.WRONG_LANGUAGE in flags for flags in other)} of {len(other)} caught as not German")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", type=Path, help="CSV with the columns path, language and intent")
    parser.add_argument("--show", action="store_true", help="print each flagged request")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_template(Path(folder), "banking", ["en-GB"])
        asyncio.run(measure(open_bot(Path(folder)), read_examples(options.manifest), options.show))


if __name__ == "__main__":
    main()
