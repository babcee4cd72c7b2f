"""The public interface for a dialogue of your own: an async function that takes a `Line`.

Whatever is being asked, the bot deals with repairs such as "say that again", with priority intents, and with a wish
for a person. When the call ends or moves on, the function is cancelled, and catching that changes nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, Protocol

from bot.config.fields import transfer_target
from bot.config.values import ValueRule

__all__ = ["Line", "Reply", "Value"]

_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Reply:
    """What the caller said, or the key that they pressed. Both are empty if they kept silent."""

    text: str = ""
    key: str = ""
    # Set if the words are a request that the bot is sure of.
    intent: str | None = None
    # The recogniser's other hypotheses, likeliest first.
    alternatives: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Value:
    """In its type's own form, such as "2026-03-04", "15:30" or "12.50 GBP"."""

    value: str
    # As the bot would say it.
    spoken: str
    # Others that were heard and keep to the limits, likeliest first.
    alternatives: tuple[str, ...] = ()


class _Call(Protocol):
    language: str
    call_id: str
    caller: str | None
    dialled: str | None

    async def perform(self, method: Any, *arguments: object) -> Any: ...


class Line:
    """One call. The bot makes it; `intent` is why the dialogue runs, and `values` holds what `capture` asked for."""

    def __init__(self, call: _Call, intent: str, values: Mapping[str, str]) -> None:
        self.intent, self.values = intent, values
        self._call = call

    @property
    def language(self) -> str:
        return self._call.language

    @property
    def call_id(self) -> str:
        """As `bot calls` lists it."""
        return self._call.call_id

    @property
    def caller(self) -> str | None:
        """The caller's number, or None if it is withheld. It can be forged, so it proves nothing."""
        return self._call.caller

    @property
    def dialled(self) -> str | None:
        return self._call.dialled

    async def say(self, text: str) -> None:
        """Speak, without being interrupted."""
        await self._call.perform("say", _checked(text))

    async def ask(self, text: str, *, secret: bool = False, repairs: bool = True) -> Reply:
        """Ask an open question. A secret answer is not stored or printed. Without `repairs`, "go back" is an answer."""
        reply: Reply = await self._call.perform("ask", _checked(text), bool(secret), bool(repairs))
        return reply

    async def confirm(self, text: str) -> bool:
        """Ask for yes or no, or 1 or 2. Two unclear answers count as no."""
        return bool(await self._call.perform("confirm", _checked(text)))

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
        limits = {"length": length, "pattern": pattern, "luhn": luhn, "secret": secret, "read_back": read_back}
        return (await self.read_value(text, "digits", **limits)).value

    async def read_value(self, text: str, type: str, **limits: object) -> Value:
        """Get a value of any type. The limits are the keys of `values` in bot.yaml, such as `when="future"`."""
        rule = ValueRule.model_validate({**limits, "type": type})
        if rule.choices_from:
            raise ValueError("Pass the list itself, as `choices`.")
        value: Value = await self._call.perform("read_value", _checked(text), rule)
        return value

    async def transfer(self, to: str | None = None) -> NoReturn:
        """Put the caller through to a number or a SIP address, or else to the intent's `number` or the `agent`."""
        await self._call.perform("transfer", None if to is None else transfer_target(to))
        raise AssertionError

    async def hang_up(self) -> NoReturn:
        await self._call.perform("hang_up")
        raise AssertionError


def _checked(text: str) -> str:
    """As plain text, since a class of the user's own could not be sent to the call."""
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"A prompt has at most {_LONGEST_TEXT} characters.")
    return "".join(text)
