"""The line that a dialogue talks over. A dialogue is an async function of one `Line`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Protocol, TypeVar

from telephony.audio import Audio

SpeechT_co = TypeVar("SpeechT_co", covariant=True)


class Expect(StrEnum):
    """What a question expects, which sets the line's timeouts."""

    REQUEST = "request"
    YES_OR_NO = "yes_or_no"
    KEY = "key"
    # A number, spoken slowly and in groups, or the first of its keys.
    DIGITS = "digits"
    # Any other value, such as a date or a name, or the first of its keys.
    VALUE = "value"
    # Whatever the caller has to say, with its pauses.
    TEXT = "text"
    # A key, and nothing else: no sound is listened to.
    KEYPAD = "keypad"
    # The same, briefly, when there may be no more keys to come.
    LAST_KEY = "last_key"
    # Audio, which is not recognised. Only a key cuts the prompt short, and long pauses are waited out.
    RECORDING = "recording"
    # Only a key, or the rest of a request that was answered too soon, cuts the prompt short.
    NOTHING = "nothing"


# Here a key is a part of a value, and not a whole answer.
KEYED_VALUES = (Expect.DIGITS, Expect.VALUE, Expect.TEXT, Expect.KEYPAD, Expect.LAST_KEY)


@dataclass(frozen=True)
class Hints:
    """What the recogniser should listen for. The caller may still say anything."""

    # Whole answers, with the commonest first. For digits, the words that each stand for one.
    answers: tuple[str, ...] = ()
    # The fewest and the most digits.
    length: tuple[int, int] | None = None


NO_HINTS = Hints()


@dataclass(frozen=True)
class Prompt:
    name: str
    text: str
    language: str


@dataclass(frozen=True)
class Answer(Generic[SpeechT_co]):
    """A finished turn: speech, audio, a key, or none of them if the caller kept silent."""

    speech: SpeechT_co | None = None
    key: str | None = None
    # The carrier confirmed that the prompt played to its end.
    prompt_heard: bool = True
    # The caller had only paused. `speech` is the whole request, and replaces the previous answer.
    continues: bool = False
    # Of the speech, or of a recording, which comes with `key` if a key ended it.
    audio: Audio | None = None
    # Four or more digits that were keyed where one key or speech was expected. They may be a secret.
    number: str | None = None


class Line(Protocol[SpeechT_co]):
    @property
    def language(self) -> str:
        """The language that the call is in now."""

    def choose_language(self, language: str) -> None:
        """Hold the rest of the call in this language, whatever is heard."""

    def slow_down(self) -> None:
        """Speak more slowly for the rest of the call."""

    async def say(self, *prompts: Prompt) -> bool:
        """Play prompts that cannot be interrupted, and return whether they were heard to the end."""

    async def ask(
        self,
        *prompts: Prompt,
        expect: Expect = Expect.REQUEST,
        secret: bool = False,
        each_key: bool = False,
        hints: Hints = NO_HINTS,
        no_input_ms: int | None = None,
    ) -> Answer[SpeechT_co]:
        """Play prompts that may be interrupted, and wait for a finished turn. Only the dialogue sees a secret.

        With `each_key`, every key that is pressed is reported, even a repeat or a hash that looks like a habit.
        `no_input_ms` replaces the usual wait for an answer to begin.
        """

    async def transfer(self, *targets: str) -> None:
        """Hand the call to the first number or SIP address that answers. Only a call's first ending counts."""

    async def hang_up(self) -> None:
        """End the call. Only a call's first ending counts."""
