'''Example: bot classify "I have lost my card"'''

import sys
from collections.abc import Iterator
from typing import Annotated

import typer
from pydantic import TypeAdapter, ValidationError

from asr.hypotheses import Hypothesis, NBest, ranked
from bot.cli.expecting import question_named
from bot.cli.options import AsJson, BotFolder, Expecting, Language, Now
from bot.cli.output import answer, prediction_fields, print_json, stdout, verdict
from bot.config.folder import open_bot
from bot.errors import BotError
from bot.inference.jobs import request_of
from bot.inference.text import TextClassifier
from bot.terminal import note, printable
from bot.training.pipeline import trained_model
from nlu.data.limits import LONGEST_TEXT

_TEXTS = TypeAdapter(list[str])


def command(
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="With none, lines are read from standard input.")
    ] = None,
    language: Language = None,
    expect: Expecting = None,
    now: Now = None,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    requests = [_checked(text) for text in texts] if texts else map(_checked, _lines())
    bot = open_bot(folder)
    question = question_named(bot, expect, now)(language or bot.config.languages[0]) if expect is not None else None
    predict = TextClassifier(bot, trained_model(bot), with_acts=True)
    for text in requests:
        hypotheses = _n_best(text) if question else (Hypothesis(text, 1),) * bool(text.strip())
        prediction = predict(request_of(hypotheses), language) if hypotheses else None
        value = question.fields(hypotheses, prediction) if question else {}
        if as_json:
            print_json({"text": text, **prediction_fields(prediction), "language": language, **value})
        else:
            stdout.print(answer(value["value"]) if question else verdict(prediction), f" {printable(text)}")


def _n_best(text: str) -> NBest:
    """A JSON array of texts is a list of hypotheses, best first."""
    try:
        texts = _TEXTS.validate_json(text)
    except ValidationError:
        texts = [text]
    return ranked(texts)


def _lines() -> Iterator[str]:
    if sys.stdin.isatty():
        note("Type one request a line, and Ctrl-D to finish.")
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="surrogateescape", closefd=False) as lines:
        while line := lines.readline(LONGEST_TEXT + 1):
            yield line.removesuffix("\n")


def _checked(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise BotError(f"A request is longer than {LONGEST_TEXT:,} characters. Give one request a line.")
    try:
        text.encode()
    except UnicodeError:
        raise BotError(f"The request {text[:40]!a} is not UTF-8 text. Save or send it as UTF-8.") from None
    return text
