"""Child processes, which keep torch and Piper out of the process that takes calls."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

from bot.errors import EXPLAINED, BotError

T = TypeVar("T")


def start_child(function: Callable[..., object], *arguments: object) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(function, *arguments), daemon=True)
    process.start()
    return process


def run_in_child(function: Callable[..., T], *arguments: object) -> T:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    with receiver:
        with sender:
            process = start_child(_report, sender, function, *arguments)
        try:
            succeeded, outcome = receiver.recv()
        except EOFError:
            process.join()
            raise BotError(f"A child process died (status {process.exitcode}). Is there enough memory?") from None
        finally:
            process.kill()
            process.join()
    if not succeeded:
        raise outcome
    return cast(T, outcome)


def portable(error: Exception) -> Exception:
    """The error being handled, in a form that the parent can unpickle without importing the child's libraries."""
    return error if isinstance(error, EXPLAINED) else BotError("".join(traceback.format_exception(error)).strip())


def _run(function: Callable[..., object], *arguments: object) -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to decide what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    function(*arguments)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _report(sender: Connection, function: Callable[..., object], *arguments: object) -> None:
    try:
        sender.send((True, function(*arguments)))
    except Exception as error:
        sender.send((False, portable(error)))
