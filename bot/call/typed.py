"""The `Line` of a call whose turns are given one by one: typed, keyed or recorded."""

import re
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from asr.hypotheses import Hypothesis, NBest
from asr.language import LanguageChoice
from asr.recogniser import Recognition
from bot.call.keypad import is_number
from bot.dialogue.catalog import PromptCatalog
from bot.dialogue.secrets import may_be_secret
from bot.errors import BotError
from bot.inference.jobs import TurnResult, request_of
from bot.inference.text import TextClassifier
from bot.terminal import printable
from nlu.data.limits import LONGEST_TEXT
from telephony.line import KEYED_VALUES, NO_HINTS, Answer, Expect, Hints, Prompt

Recognise = Callable[[Path, str, Expect, Hints], Awaitable[TurnResult | None]]


class HungUp(BaseException):
    """The turns have run out."""


@dataclass(frozen=True)
class GivenTurn:
    """With none of these, it is silence."""

    hypotheses: NBest = ()
    keys: str = ""
    recording: Path | None = None


@dataclass(frozen=True)
class BotSpoke:
    prompts: tuple[Prompt, ...]

    @property
    def text(self) -> str:
        return " ".join(p.text.rstrip(".") if p.name == "digit" else p.text or f"[{p.name}]" for p in self.prompts)


@dataclass(frozen=True)
class CallerAnswered:
    turn: GivenTurn
    heard: TurnResult | None
    expect: Expect
    secret: bool
    # It has a number that nobody asked for, in a bot that has secrets.
    may_be_secret: bool


@dataclass(frozen=True)
class BotEnded:
    # Empty if it hung up.
    targets: tuple[str, ...]

    @property
    def text(self) -> str:
        return "Transferred to " + ", or else ".join(self.targets) if self.targets else "The bot hung up."


TypedEvent = BotSpoke | CallerAnswered | BotEnded


def typed_turn(line: str) -> GivenTurn:
    """`key:12#` presses keys, and so does one key by itself."""
    if len(typed := printable(line).strip()) > LONGEST_TEXT:
        raise BotError(f"A turn is longer than {LONGEST_TEXT:,} characters.")
    if keys := re.fullmatch(r"key:([0-9*#]+)|([0-9*#])", typed):
        return GivenTurn(keys=keys[1] or keys[2])
    return GivenTurn((Hypothesis(typed, 1),) if typed else ())


class TypedLine:
    def __init__(
        self,
        language: str,
        turns: Iterator[GivenTurn],
        catalog: PromptCatalog,
        classify: TextClassifier,
        observe: Callable[[TypedEvent], None],
        recognise: Recognise | None = None,
    ) -> None:
        self.language = language
        self._turns, self._catalog, self._classify = turns, catalog, classify
        self._observe, self._recognise = observe, recognise
        self._keys: deque[str] = deque()

    def choose_language(self, language: str) -> None:
        self.language = language

    def slow_down(self) -> None:
        """Text has no pace."""

    async def say(self, *prompts: Prompt) -> bool:
        if prompts:
            self._observe(BotSpoke(prompts))
        return True

    async def ask(
        self,
        *prompts: Prompt,
        expect: Expect = Expect.REQUEST,
        secret: bool = False,
        each_key: bool = False,
        hints: Hints = NO_HINTS,
        no_input_ms: int | None = None,
    ) -> Answer[TurnResult]:
        await self.say(*prompts)
        if prompts:
            self._keys.clear()
        if expect in (Expect.NOTHING, Expect.KEYPAD, Expect.LAST_KEY):
            return Answer(key=self._keys.popleft() if self._keys else None)
        if (turn := next(self._turns, None)) is None:
            raise HungUp
        heard = await self._hear(turn, expect, secret, hints)
        is_unasked = expect not in KEYED_VALUES and is_number(turn.keys)
        is_said_unasked = bool(heard and expect not in KEYED_VALUES and may_be_secret(self._catalog, heard))
        self._observe(CallerAnswered(turn, heard, expect, secret or is_unasked, is_said_unasked))
        if is_unasked:
            return Answer(number=turn.keys)
        self._keys.extend(turn.keys)
        return Answer(heard, self._keys.popleft() if turn.keys else None)

    async def transfer(self, *targets: str) -> None:
        self._observe(BotEnded(targets))

    async def hang_up(self) -> None:
        self._observe(BotEnded(()))

    async def _hear(self, turn: GivenTurn, expect: Expect, secret: bool, hints: Hints) -> TurnResult | None:
        if turn.recording and self._recognise:
            return await self._recognise(turn.recording, self.language, expect, hints)
        if not turn.hypotheses:
            return None
        latest = Recognition(turn.hypotheses, LanguageChoice(self.language))
        is_secret = secret or may_be_secret(self._catalog, TurnResult(turn.hypotheses, latest))
        request = request_of(turn.hypotheses)
        prediction = self._classify(request, self.language, may_leave=expect is Expect.REQUEST and not is_secret)
        return TurnResult(turn.hypotheses, latest, prediction)
