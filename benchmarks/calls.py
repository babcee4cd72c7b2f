"""Reply time, talk-over, memory and start time of `bot serve` under `bot dial`, at several loads.

    python benchmarks/calls.py recordings.csv --at-once 1 4 16 --calls 100 [--pipecat]

Prints one JSON object for each load. `stages_ms` holds the median of each stage over the requests' last recognitions.
With --pipecat, each load is then put to pipecat_server.py too, with the same recordings and greeting, and whisper-base.
Pipecat is installed into an environment of its own, in the cache, the first time.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import venv
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from bot.cache.folders import cache_root
from bot.config.folder import open_bot
from bot.inference.device import WHISPER_BASE, cpu
from bot.models.pretrained import whisper_folder
from bot.server.preparation import prepare
from telephony import mulaw

PIPECAT = "1.15.0"
BOT = [sys.executable, "-m", "bot"]
STAGES = ("pause_ms", "queue_ms", "recognise_ms", "classify_ms", "turn_model_ms")


@contextmanager
def measured_server(bot_options=(), command=None):
    """Yields the server's address, and figures that are complete once it has stopped."""
    figures, stopping = {"peak_mb": 0}, threading.Event()

    def watch_memory(root):
        while not stopping.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                total = sum(process.memory_info().rss for process in (root, *root.children(recursive=True)))
                figures["peak_mb"] = max(figures["peak_mb"], round(total / 1e6))

    began = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        command = command or [*BOT, "serve", "--port", "0", *bot_options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            threading.Thread(target=watch_memory, args=[psutil.Process(server.pid)]).start()
            try:
                if not (ready := server.stdout.readline()):
                    log.seek(0)
                    sys.exit(log.read())
                figures["ready_s"] = round(time.monotonic() - began, 1)
                yield ready.split()[2].rstrip("."), figures
            finally:
                stopping.set()
                server.terminate()
        log.seek(0)
        figures["log"] = [json.loads(line) for line in log if line.startswith("{")]
    turns = [line for line in figures["log"] if "pause_ms" in line]
    figures["stages_ms"] = {stage: statistics.median(turn[stage] for turn in turns) for stage in STAGES if turns}


def pipecat_command(folder):
    home = cache_root() / f"pipecat-{PIPECAT}"
    if not home.exists():
        venv.create(home, with_pip=True)
    wanted = [f"pipecat-ai[whisper,websocket]=={PIPECAT}", "uvicorn"]
    subprocess.run([home / "bin/pip", "install", "--quiet", *wanted], check=True, stdout=sys.stderr)
    prepared, device = prepare(open_bot(folder)), cpu()
    bot, greeting = prepared.bot, home / "greeting.raw"
    clip = prepared.clips[prepared.catalog.prompts[bot.config.languages[0]]["greeting"]]
    (32767 * mulaw.decode(clip).samples).astype("<i2").tofile(greeting)
    whisper = whisper_folder(WHISPER_BASE, bot.folder, device.compute_type)
    server = Path(__file__).with_name("pipecat_server.py")
    return [home / "bin/python", server, whisper, greeting, f"--threads={device.cores}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path, help="a manifest or a folder")
    parser.add_argument("--at-once", type=int, nargs="+", default=[1, 4, 16])
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--bot", type=Path, help="the built-in bot if not given")
    parser.add_argument("--pipecat", action="store_true", help="measure Pipecat too")
    options = parser.parse_args()
    systems = {"Intentline": None, **({"Pipecat": pipecat_command(options.bot)} if options.pipecat else {})}
    for at_once, system in itertools.product(options.at_once, systems):
        with measured_server(["--bot", options.bot] if options.bot else [], systems[system]) as (url, figures):
            load = ["--calls", str(options.calls), "--at-once", str(at_once), "--json"]
            dialled = subprocess.run([*BOT, "dial", url, options.recordings, *load], stdout=subprocess.PIPE)
        del figures["log"]
        print(json.dumps({"system": system} | json.loads(dialled.stdout) | figures), flush=True)


if __name__ == "__main__":
    main()
