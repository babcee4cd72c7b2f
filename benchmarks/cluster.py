"""What Ray adds to a reply: the same calls to a server with its own worker, and to one that uses a local cluster.

    python -m benchmarks.cluster FOLDER RECORDINGS [--calls 60] [--at-once 1]

FOLDER is a bot with a model. Needs `make install-dev`. Both get a lane on each core, and the same recordings.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from unittest.mock import patch

from benchmarks.calls import BOT, measured_server
from tests.support.ray_cluster import ray_cluster


def measure(name, options):
    with measured_server(["--bot", options.folder]) as (url, figures):
        load = ["--calls", options.calls, "--at-once", options.at_once, "--json"]
        dialled = subprocess.run([*BOT, "dial", url, options.recordings, *load], stdout=subprocess.PIPE)
    del figures["log"]
    print(json.dumps({"inference": name} | json.loads(dialled.stdout) | figures), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("recordings")
    parser.add_argument("--calls", default="60")
    parser.add_argument("--at-once", default="1")
    options = parser.parse_args()
    measure("worker", options)
    replicas = [f"--recognisers={os.cpu_count()}", "--classifiers=1"]
    with ray_cluster(options.folder, *replicas) as cluster, patch.dict(os.environ, INFERENCE_URL=cluster.url):
        measure("ray", options)
