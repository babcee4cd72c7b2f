"""Reply time, talk-over, memory and start time of `bot serve` under `bot dial`, at several loads.

    python benchmarks/calls.py recordings.csv --at-once 1 4 16 --calls 100

Prints one JSON object for each load. `stages_ms` holds the median of each stage over the requests' last recognitions.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

BOT = [sys.executable, "-m", "bot"]
STAGES = ("pause_ms", "queue_ms", "recognise_ms", "classify_ms", "turn_model_ms")


@contextmanager
def measured_server(bot_options=()):
    """Yields the server's address, and figures that are complete once it has stopped."""
    figures, stopping = {"peak_mb": 0}, threading.Event()

    def watch_memory(root):
        while not stopping.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                total = sum(process.memory_info().rss for process in (root, *root.children(recursive=True)))
                figures["peak_mb"] = max(figures["peak_mb"], round(total / 1e6))

    began = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        command = [*BOT, "serve", "--port", "0", *bot_options]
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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path, help="a manifest or a folder")
    parser.add_argument("--at-once", type=int, nargs="+", default=[1, 4, 16])
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--bot", help="the built-in bot if not given")
    options = parser.parse_args()
    for at_once in options.at_once:
        with measured_server(["--bot", options.bot] if options.bot else []) as (url, figures):
            load = ["--calls", str(options.calls), "--at-once", str(at_once), "--json"]
            dialled = subprocess.run([*BOT, "dial", url, options.recordings, *load], stdout=subprocess.PIPE)
        del figures["log"]
        print(json.dumps(json.loads(dialled.stdout) | figures), flush=True)


if __name__ == "__main__":
    main()
