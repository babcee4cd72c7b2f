"""bot dial --text"""

import asyncio
import logging
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, suppress
from pathlib import Path

import typer

from asr.hypotheses import Hypothesis
from asr.language import LanguageChoice
from asr.recogniser import Recognition
from bot.call.keypad import is_number
from bot.cli.output import prediction_fields, print_json, stdout, verdict
from bot.config.folder import open_bot
from bot.config.languages import for_language
from bot.dialogue.catalog import build_catalog
from bot.dialogue.custom.host import DialogueHost
from bot.dialogue.routing import route
from bot.dialogue.service import service_secret
from bot.errors import BotError
from bot.inference.jobs import TurnResult
from bot.inference.text import TextClassifier
from bot.logs import configure_logs
from bot.terminal import note, printable, warn
from bot.training.pipeline import trained_model
from nlu.data.examples import Request
from nlu.data.limits import LONGEST_TEXT
from nlu.prediction.decision import Prediction
from telephony.line import NO_HINTS, Answer, Expect, Hints, Prompt
from telephony.twilio.numbers import dialled_number


class _HungUp(BaseException):
    """The typing has run out."""


class TypedLine:
    def __init__(
        self, language: str, lines: Iterator[str], predict: Callable[[Request, str], Prediction], as_json: bool
    ) -> None:
        self.language = language
        self._lines, self._predict, self._as_json = lines, predict, as_json
        self._keys: deque[str] = deque()

    def choose_language(self, language: str) -> None:
        self.language = language

    async def say(self, *prompts: Prompt) -> bool:
        if prompts:
            text = " ".join(p.text.rstrip(".") if p.name == "digit" else p.text or f"[{p.name}]" for p in prompts)
            self._show("bot", text, {"prompts": [prompt.name for prompt in prompts]})
        return True

    async def ask(
        self,
        *prompts: Prompt,
        expect: Expect = Expect.REQUEST,
        secret: bool = False,
        each_key: bool = False,
        hints: Hints = NO_HINTS,
    ) -> Answer[TurnResult]:
        await self.say(*prompts)
        if prompts:
            self._keys.clear()
        if not prompts or expect is Expect.NOTHING:
            return Answer(key=self._keys.popleft() if self._keys else None)
        if (typed := next(self._lines, None)) is None:
            raise _HungUp
        if len(typed := printable(typed).strip()) > LONGEST_TEXT:
            raise BotError(f"A turn is longer than {LONGEST_TEXT:,} characters.")
        shown = "(secret)" if secret else typed
        if keys := re.fullmatch(r"key:([0-9*#]+)|([0-9*#])", typed):
            if expect is not Expect.DIGITS and is_number(keys[1] or ""):
                self._show("caller", "(secret)", {})
                return Answer(number=keys[1])
            self._show("caller", shown, {})
            self._keys.extend(keys[1] or keys[2])
            return Answer(key=self._keys.popleft())
        is_classified = typed and expect is not Expect.DIGITS and not secret
        prediction = self._predict([(typed, 1)], self.language) if is_classified else None
        self._show("caller", shown, prediction_fields(prediction) if prediction else {})
        if prediction and expect is Expect.REQUEST and not self._as_json:
            stdout.print("       ", verdict(prediction), f"({prediction.reason})")
        hypotheses = (Hypothesis(typed, 1),)
        heard = TurnResult(hypotheses, Recognition(hypotheses, LanguageChoice(self.language)), prediction)
        return Answer(heard if typed else None)

    async def transfer(self, *targets: str) -> None:
        self._show("end", "Transferred to " + ", or else ".join(targets), {"dialled": targets[0]})

    async def hang_up(self) -> None:
        self._show("end", "The bot hung up.", {"dialled": None})

    def _show(self, event: str, text: str, fields: dict[str, object]) -> None:
        if self._as_json:
            print_json({"event": event, "text": text, **fields})
        elif event != "caller" or not sys.stdin.isatty():
            speaker = "" if event == "end" else event
            stdout.print(f"{speaker:8}{printable(text)}", style="cyan" if event == "bot" else None)


def talk_by_typing(folder: Path | None, given: Sequence[str], language: str | None, to: str, as_json: bool) -> None:
    configure_logs(logging.WARNING)
    bot = open_bot(folder)
    config, model = bot.config, trained_model(bot)
    catalog = build_catalog(bot, model.card)
    by_number = config.numbers.get(dialled_number(to, config.numbers) or "")
    chosen = for_language({tag: tag for tag in config.languages}, language) if language else by_number
    if language and not chosen:
        raise typer.BadParameter(f"The bot speaks {', '.join(config.languages)}.", param_hint="--language")
    if config.service:
        service_secret()
    for warning in config.warnings_of_hours:
        warn(warning)
    if not given and sys.stdin.isatty():
        note("Type what you would say, key:12# to press keys, nothing for silence, and Ctrl-D to hang up.")
    turns = iter(given) if given else _typing()
    line = TypedLine(chosen or config.languages[0], turns, TextClassifier(bot, model), as_json)

    async def converse() -> None:
        async with aclosing(DialogueHost(bot)) as dialogues:
            await dialogues.start()
            await route(line, catalog, offer_languages=not chosen, dialogues=dialogues)

    # Not asyncio.run, which would hold Ctrl-C back until the next line had been typed.
    with suppress(_HungUp), asyncio.Runner() as runner:
        runner.get_loop().run_until_complete(converse())


def _typing() -> Iterator[str]:
    with suppress(EOFError):
        while True:
            yield input("caller  " if sys.stdin.isatty() and stdout.is_terminal else "")
