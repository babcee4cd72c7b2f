"""The worker's side: load the models, then answer batches until the parent goes."""

import asyncio
import ctypes
import os
import platform
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from bot.child import portable
from bot.inference import channel
from bot.inference.device import load_cublas
from bot.inference.jobs import Heard, Job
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
        engine = _load(plan)
    except Exception as error:
        channel.send(writer, portable(error))
        await writer.drain()
        return
    channel.send(writer, None)

    def reply(number: int, outcomes: "asyncio.Future[Sequence[Heard | Exception]]") -> None:
        channel.send(writer, (number, outcomes.result()))

    lanes = ThreadPoolExecutor(plan.device.lanes)
    while True:
        try:
            number, jobs, beam = await channel.receive(reader)
        except (EOFError, ConnectionError):
            os._exit(0)  # A thread that is stuck in a model must not keep an orphan alive.
        asyncio.wrap_future(lanes.submit(_outcomes, engine, jobs, beam)).add_done_callback(partial(reply, number))


def _load(plan: Plan) -> "Engine":
    if plan.device.name == "cuda":
        load_cublas()
    from bot.inference.engine import Engine

    engine = Engine(plan)
    engine.warm_up()
    return engine


def _outcomes(engine: "Engine", jobs: Sequence[Job], beam: int) -> Sequence[Heard | Exception]:
    """A job that fails does not take its batch with it."""
    try:
        return engine.run(jobs, beam)
    except Exception as error:
        if len(jobs) == 1:
            return [portable(error)]
        return [outcome for job in jobs for outcome in _outcomes(engine, [job], beam)]
