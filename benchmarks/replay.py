"""`bot replay` against plain faster-whisper, with whisper-base and the same beam and cores, and the accuracy of replay.

    python benchmarks/replay.py dev-audio.csv

Both are timed from start to finish, loading included. Replay also detects speech and classifies; the baseline does not.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from faster_whisper import WhisperModel

from asr.hypotheses import MOST_HYPOTHESES
from asr.language import language_code
from bot.config.folder import open_bot
from bot.inference import device
from bot.models.pretrained import whisper_folder
from bot.training.pipeline import trained_model
from nlu.data.examples import read_examples


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", type=Path, help="CSV with the columns path, language and intent")
    parser.add_argument("--out", type=Path, help="keep replay's JSON lines here")
    options = parser.parse_args()
    examples = [example for example in read_examples(options.manifest) if example.recording]
    bot, cpu = open_bot(None), device.cpu()
    trained_model(bot)
    folder = whisper_folder(device.WHISPER_BASE, bot.folder, cpu.compute_type)

    began = time.perf_counter()
    command = [sys.executable, "-m", "bot", "replay", options.manifest, "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    replay_s = time.perf_counter() - began
    if options.out:
        options.out.write_text(output)

    began = time.perf_counter()
    model = WhisperModel(str(folder), "cpu", compute_type=cpu.compute_type, cpu_threads=cpu.cores)
    for example in examples:
        language = language_code(example.language or "en")
        list(model.transcribe(str(example.recording.path), language=language, beam_size=MOST_HYPOTHESES)[0])
    baseline_s = time.perf_counter() - began

    right = sum(json.loads(line)["intent"] == e.intent for line, e in zip(output.splitlines(), examples, strict=True))
    times = {"replay_s": round(replay_s, 1), "faster_whisper_s": round(baseline_s, 1)}
    ratios = {"ratio": round(replay_s / baseline_s, 3), "accuracy": round(right / len(examples), 4)}
    print(json.dumps({"recordings": len(examples), "cores": cpu.cores, **times, **ratios}))


if __name__ == "__main__":
    main()
