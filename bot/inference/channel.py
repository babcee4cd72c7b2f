"""Messages between a server and its own worker, over a socket pair that nothing else can reach."""

import asyncio
import pickle
from typing import Any


def send(writer: asyncio.StreamWriter, message: object) -> None:
    body = pickle.dumps(message)
    writer.write(len(body).to_bytes(4) + body)


async def receive(reader: asyncio.StreamReader) -> Any:
    """Raises EOFError or ConnectionError once the other end has gone."""
    length = int.from_bytes(await reader.readexactly(4))
    return pickle.loads(await reader.readexactly(length))
