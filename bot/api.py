"""The public interface for a dialogue of your own: an async function that takes a `Line`.

Whatever is being asked, a caller who says "agent" or presses 0 is put through, and the function does not go on.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

from bot.config.fields import transfer_target
from bot.config.tasks import DigitRule
from bot.dialogue.capture import capture
from bot.dialogue.talk import CallEnded, PersonWanted, Talk
from telephony.line import Expect, Prompt

__all__ = ["Line", "Reply"]

_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Reply:
    """What the caller said, or the key that they pressed. Both are empty if they kept silent."""

    text: str = ""
    key: str = ""
    # Set if the words are a request that the bot is sure of.
    intent: str | None = None


class Line:
    """One call. The bot makes it; `intent` is why the dialogue runs, and `values` holds what `capture` asked for."""

    def __init__(self, talk: Talk, intent: str, values: Mapping[str, str]) -> None:
        self.intent, self.values = intent, values
        self._talk = talk

    @property
    def language(self) -> str:
        return self._talk.line.language

    @property
    def call_id(self) -> str:
        """As `bot calls` lists it."""
        return self._talk.notes.call_id

    async def say(self, text: str) -> None:
        """Speak, without being interrupted."""
        await self._talk.line.say(self._prompt(text))

    async def ask(self, text: str, *, secret: bool = False) -> Reply:
        """Ask an open question. A secret answer is not stored or printed."""
        answer = await self._talk.ask(self._prompt(text), secret=secret)
        # The rest of an earlier answer is no answer to this question.
        while answer.continues:
            answer = await self._talk.ask(self._prompt(text), secret=secret)
        return Reply(answer.speech.text if answer.speech else "", answer.key or "", self._talk.sure_intent(answer))

    async def confirm(self, text: str) -> bool:
        """Ask for yes or no, or 1 or 2. Two unclear answers count as no."""
        for help_ in ([], ["yes_or_no"]):
            answer = await self._talk.ask(self._prompt(text), *help_, expect=Expect.YES_OR_NO)
            if not answer.continues and (agrees := self._talk.agrees(answer)) is not None:
                return agrees
        return False

    async def read_digits(
        self,
        text: str,
        length: int | str,
        *,
        pattern: str | None = None,
        luhn: bool = False,
        secret: bool = False,
        read_back: bool | None = None,
    ) -> str:
        """Get a number, as for `values` in bot.yaml. After three failed tries the caller is put through."""
        rule = {"length": length, "pattern": pattern, "luhn": luhn, "secret": secret, "read_back": read_back}
        return await capture(self._talk, DigitRule.model_validate(rule), self._prompt(text))

    async def transfer(self, to: str | None = None) -> NoReturn:
        """Put the caller through to a number or a SIP address, or else to the intent's `number` or the `agent`."""
        if to is None:
            raise PersonWanted
        await self._talk.put_through(transfer_target(to))

    async def hang_up(self) -> NoReturn:
        await self._talk.line.hang_up()
        raise CallEnded

    def _prompt(self, text: str) -> Prompt:
        if len(text) > _LONGEST_TEXT:
            raise ValueError(f"A prompt has at most {_LONGEST_TEXT} characters.")
        return Prompt("custom", text, self.language)
