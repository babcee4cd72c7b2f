"""Reply times with and without a training that runs as the console runs it.

    python benchmarks/training_load.py FOLDER RECORDINGS [--calls 24] [--at-once 4]

FOLDER is a bot with a model. It is copied, and left as it is.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

BOT = [sys.executable, "-m", "bot"]


def keep_training(folder, done):
    while not done.is_set():
        command = [*BOT, "train", "--bot", folder, "--no-switch", "--background"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as training:
            while training.poll() is None and not done.wait(0.2):
                pass
            training.kill()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("recordings")
    parser.add_argument("--calls", default="24")
    parser.add_argument("--at-once", default="4")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(arguments.folder, Path(scratch, "bot"), ignore=shutil.ignore_patterns("store"))
        serve = [*BOT, "serve", "--bot", folder, "--port", "0", "--json"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            url = json.loads(server.stdout.readline())["url"]
            threading.Thread(target=server.stdout.read, daemon=True).start()
            dial = [*BOT, "dial", url, arguments.recordings, "--calls", arguments.calls, "--at-once", arguments.at_once]
            for is_training in (False, True):
                done = threading.Event()
                if is_training:
                    threading.Thread(target=keep_training, args=(folder, done)).start()
                result = subprocess.run([*dial, "--json"], stdout=subprocess.PIPE, text=True).stdout
                done.set()
                print("training" if is_training else "alone", result.strip(), flush=True)
            server.terminate()
