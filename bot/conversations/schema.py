"""The keys of a file of conversation tests."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StrictBool, StringConstraints, model_validator

from asr.hypotheses import WIDEST_BEAM
from bot.config.fields import Language, Name, PhoneNumber, Section, Targets, as_list, transfer_target
from bot.config.reading import read_versioned
from bot.errors import ConfigError
from nlu.data.limits import LONGEST_TEXT

FORMAT_VERSION = 1
_SUFFIXES = (".yaml", ".yml")


def _keys(value: object) -> object:
    if not isinstance(value, str) or not value or value.strip("0123456789*#"):
        raise ValueError('Write the keys in quotes, such as "0" or "1234#"')
    return value


def _moment(value: object) -> datetime:
    try:
        return value if isinstance(value, datetime) else datetime.fromisoformat(str(value))
    except ValueError:
        raise ValueError("Write a time such as 2026-03-16T10:00") from None


Names = Annotated[list[Name], BeforeValidator(as_list)]
Said = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT)]
Target = Annotated[str, BeforeValidator(transfer_target)]


class ServiceRequest(Section):
    step: Name | None = None
    intent: Name | None = None
    values: dict[str, str] = {}


class ServiceReply(Section):
    """As the service would answer, or a failure."""

    reply: str | None = None
    values: dict[str, object] = {}
    transfer: StrictBool | Target | None = None
    record: dict[str, object] | None = None
    fails: bool = False


class Outcomes(Section):
    """What must happen, under `expect`, or must not, under `never`."""

    prompts: Names = []
    says: Names = []
    intent: Name | None = None
    values: dict[str, str] = {}
    service: Annotated[
        list[ServiceRequest], BeforeValidator(lambda value: [{}] if value is True else as_list(value))
    ] = []
    transfer: Annotated[str, BeforeValidator(lambda value: "" if value is True else transfer_target(value))] | None = (
        None
    )
    hang_up: bool = False

    @model_validator(mode="before")
    @classmethod
    def _none_false(cls, value: object) -> object:
        for key, item in value.items() if isinstance(value, dict) else ():
            if item is False or item == []:
                raise ValueError(
                    f"This `{key}` would check nothing. For what must not happen, use `never: {{{key}: true}}`"
                )
        return value


class Checked(Section):
    expect: Outcomes = Outcomes()
    never: Outcomes = Outcomes()

    @property
    def checks_something(self) -> bool:
        return bool(self.expect.model_fields_set or self.never.model_fields_set)


class Turn(Checked):
    # Several are an n-best list, best first.
    say: Annotated[list[Said], BeforeValidator(as_list), Field(max_length=WIDEST_BEAM)] = []
    keys: Annotated[str, BeforeValidator(_keys)] = ""
    silence: bool = False
    recording: Name | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(map(bool, (self.say, self.keys, self.silence, self.recording))) != 1:
            raise ValueError("Give a turn exactly one of `say`, `keys`, `silence: true` and `recording`")
        return self


class Conversation(Checked):
    name: Name
    language: Language | None = None
    # Without it, the number is withheld.
    caller: PhoneNumber | None = Field(None, alias="from")
    to: PhoneNumber | None = None
    # A Wednesday morning. With no offset, it is in the time zone of the bot's `hours`.
    now: Annotated[datetime, BeforeValidator(_moment)] = datetime(2026, 1, 14, 10)
    # Stands in for `agent` if bot.yaml has none.
    agent: Targets = []
    service: Annotated[list[ServiceReply], BeforeValidator(as_list)] = []
    turns: Annotated[
        list[Annotated[Turn, BeforeValidator(lambda turn: turn if isinstance(turn, dict) else {"say": turn})]],
        Field(max_length=200),
    ] = []

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.checks_something or any(turn.checks_something for turn in self.turns)):
            raise ValueError("It checks nothing. Add `expect` or `never`, to a turn or to the whole test")
        return self


class ConversationFile(Section):
    version: int = FORMAT_VERSION
    tests: Annotated[list[Conversation], Field(min_length=1)]


def read_conversations(paths: Sequence[Path]) -> list[tuple[Path, Conversation]]:
    files = dict.fromkeys(file for path in paths for file in _files_in(path))
    return [(file, test) for file in files for test in read_versioned(ConversationFile, file, FORMAT_VERSION).tests]


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
        return
    files = sorted(
        file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")
    )
    if not files:
        raise ConfigError(f"{path} has no conversation tests. Make one with `bot dial --text --save-test FILE.yaml`.")
    yield from files
