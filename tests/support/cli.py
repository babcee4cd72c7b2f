"""Running the real command."""

import json
import os
import signal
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
def bot_serving(folder, log_path, port=0, options=(), **environment):
    """Yields the process, whose standard output is JSON events, and its address."""
    command = [*BOT, "serve", "--bot", str(folder), "--port", str(port), "--json", *options]
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | environment
        ) as server,
    ):
        try:
            ready = server.stdout.readline()
            assert ready, log_path.read_text()
            server.ready = json.loads(ready)
            yield server, server.ready["url"]
        finally:
            server.send_signal(signal.SIGINT)
