"""The worker's side: load the models, then answer batches until the parent goes."""

import asyncio
import ctypes
import os
import platform
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from bot.child import portable
from bot.inference import channel
from bot.inference.device import load_cublas
from bot.inference.jobs import Heard
from bot.inference.plan import Plan

if TYPE_CHECKING:
    from bot.inference.engine import Engine

_M_ARENA_MAX = -8


def work(connection: socket.socket, plan: Plan) -> None:
    # Moving frames on time matters more than any one recognition.
    os.nice(5)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise every thread keeps a heap of its own, each as large as the largest batch that it has run.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    asyncio.run(_serve(connection, plan))


async def _serve(connection: socket.socket, plan: Plan) -> None:
    reader, writer = await asyncio.open_connection(sock=connection)
    try:
        engine = loaded(plan)
    except Exception as error:
        channel.send(writer, portable(error))
        await writer.drain()
        return
    channel.send(writer, None)

    def reply(number: int, outcomes: "asyncio.Future[list[Heard | Exception]]") -> None:
        channel.send(writer, (number, outcomes.result()))

    lanes = ThreadPoolExecutor(plan.device.lanes)
    while True:
        try:
            number, jobs, beam = await channel.receive(reader)
        except (EOFError, ConnectionError):
            os._exit(0)  # A thread that is stuck in a model must not keep an orphan alive.
        asyncio.wrap_future(lanes.submit(engine.outcomes, jobs, beam)).add_done_callback(partial(reply, number))


def loaded(plan: Plan) -> "Engine":
    if plan.device.name == "cuda":
        load_cublas()
    from bot.inference.engine import Engine

    engine = Engine(plan)
    engine.warm_up()
    return engine
