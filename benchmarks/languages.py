"""How often a bot with five languages picks the right one, on Asterisk's recorded prompts of 2 s or more.

    python benchmarks/languages.py /usr/share/asterisk/sounds

The prompts are Debian's asterisk-core-sounds-LANG-wav packages.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import soundfile

BOT = [sys.executable, "-m", "bot"]
LANGUAGES = ["en", "es", "fr", "it", "ru"]
# These hold tones, animals or nothing.
NOT_SPEECH = ("silence", "tt-monkeys", "beep", "tone")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sounds", type=Path)
    parser.add_argument("--each", type=int, default=40, help="prompts drawn from each language")
    options = parser.parse_args()
    prompts = {}
    for language in LANGUAGES:
        files = sorted(options.sounds.glob(f"{language}_*/**/*.wav"))
        speech = [file for file in files if not any(word in str(file) for word in NOT_SPEECH)]
        long_enough = [file for file in speech if soundfile.info(file).duration >= 2]
        prompts |= dict.fromkeys(map(str, random.Random(0).sample(long_enough, options.each)), language)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*BOT, "init", folder, "--languages", ",".join(LANGUAGES)], stdout=subprocess.DEVNULL, check=True
        )
        replayed = subprocess.run([*BOT, "replay", "--bot", folder, "--json", *prompts], stdout=subprocess.PIPE)
    results = [json.loads(line) for line in replayed.stdout.splitlines()]
    wrong = {r["path"]: r.get("language") for r in results if r.get("language") != prompts[r["path"]]}
    print(json.dumps({"prompts": len(results), "accuracy": 1 - len(wrong) / len(results), "wrong": wrong}))


if __name__ == "__main__":
    main()
