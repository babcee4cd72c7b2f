"""Running the real command."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

BOT = [sys.executable, "-m", "bot"]


def run_bot(*arguments, input=None, cwd=None, **environment):
    command = [*BOT, *map(str, arguments)]
    env = os.environ | {"COLUMNS": "200"} | environment
    return subprocess.run(command, input=input, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@contextmanager
def bot_serving(folder, log_path, port=0, **environment):
    """Yields the process, whose standard output is JSON events, and its address."""
    command = [*BOT, "serve", "--bot", str(folder), "--port", str(port), "--json"]
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | environment
        ) as server,
    ):
        try:
            ready = server.stdout.readline()
            assert ready, log_path.read_text()
            yield server, json.loads(ready)["url"]
        finally:
            server.terminate()
