"""Progress and notices, which go to standard error so that standard output holds only results."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """Keep text from driving the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def note(message: str) -> None:
    stderr.print(message, style="dim")


def warn(message: str) -> None:
    stderr.print(Text.assemble(("Warning: ", "yellow"), printable(message)))


def complain(message: str) -> None:
    stderr.print(Text.assemble(("Error: ", "bold red"), "\n".join(map(printable, message.split("\n")))))


def progress() -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
        disable=not stderr.is_terminal,
    )
