"""The keys of bot.yaml."""

import re
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from nlu.hierarchy import Task
from nlu.labels import OUT_OF_SCOPE, label_key, language_tag

FORMAT_VERSION = 1


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, value: object) -> object:
        if isinstance(value, dict):
            return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}
        return {} if value is None else value


def phone_number(value: object) -> str:
    number = re.sub(r"[\s().-]", "", value.replace("(0)", "")) if isinstance(value, str) else ""
    if not re.fullmatch(r"\+[1-9][0-9]{6,14}", number):
        raise ValueError('Write the number in quotes, with + and its country code, such as "+442079460000"')
    return number


def as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _rate(value: object) -> float:
    text = str(value).strip()
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = 0
    if not 0.00001 <= rate < 0.5:
        raise ValueError("Write a share from 0.001% to under 50%, such as 1% or 0.01")
    return rate


Rate = Annotated[float, BeforeValidator(_rate)]
Action = Literal["say", "transfer", "hang_up"]
Language = Annotated[str, AfterValidator(language_tag)]
PhoneNumber = Annotated[str, BeforeValidator(phone_number)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Probability = Annotated[float, Field(ge=0, le=1)]


class Wording(Section):
    """Text to synthesise, or an audio file to play."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = ""
    file: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.text and not self.file:
            raise ValueError("This is empty. Give some text, or {file: path/to/audio.wav}")
        return self


def _by_language(value: object, info: ValidationInfo) -> object:
    """A wording with no language is in the language of its file, or else in the bot's first."""
    if not isinstance(value, dict) or value.keys() & Wording.model_fields.keys():
        value = {(info.context or {})["language"]: value}
    return {tag: item if isinstance(item, dict | None) else {"text": item} for tag, item in value.items()}


Localised = Annotated[dict[Language, Wording], BeforeValidator(_by_language)]


class IntentTexts(Section):
    description: Localised = {}
    name: Localised = {}
    reply: Localised = {}


class Destination(IntentTexts):
    """Where a request can lead: an intent or a parent. A parent with no action has the bot ask which intent."""

    action: Action | None = None
    number: PhoneNumber | None = None

    @model_validator(mode="after")
    def _number_is_used(self) -> Self:
        if self.number and self.action != "transfer":
            raise ValueError("It has a number but does not transfer. Add `action: transfer`, or remove the number")
        return self


class Intent(Destination):
    action: Action = "say"
    parent: Name | None = None
    misroute_rate: Rate | None = None


class Prompts(Section):
    greeting: Localised = {}
    choose_language: Localised = {}
    no_input: Localised = {}
    no_match: Localised = {}
    confirm: Localised = {}
    yes_or_no: Localised = {}
    which: Localised = {}
    rephrase: Localised = {}
    menu: Localised = {}
    menu_option: Localised = {}
    menu_more: Localised = {}
    menu_agent: Localised = {}
    anything_else: Localised = {}
    go_ahead: Localised = {}
    goodbye: Localised = {}
    transfer: Localised = {}
    no_agent: Localised = {}
    busy: Localised = {}
    trouble: Localised = {}
    closed: Localised = {}
    announcement: Localised = {}
    recording_notice: Localised = {}
    hold: Localised = {}
    service_trouble: Localised = {}
    digits_heard: Localised = {}
    digits_right: Localised = {}
    digits_more: Localised = {}
    digits_invalid: Localised = {}
    digits_again: Localised = {}
    digits_keypad: Localised = {}


class WordLists(Section):
    agree: list[str] = []
    disagree: list[str] = []
    decline: list[str] = []
    finished: list[str] = []
    thanks: list[str] = []
    agent: list[str] = []
    agent_request: list[str] = []
    first: list[str] = []
    second: list[str] = []
    third: list[str] = []
    fourth: list[str] = []
    filler: list[str] = []
    double: list[str] = []
    triple: list[str] = []
    digit_0: list[str] = []
    digit_1: list[str] = []
    digit_2: list[str] = []


class Translation(Section):
    """One language's texts: a file in translations/, or a built-in phrasebook."""

    intents: dict[str, IntentTexts] = {}
    parents: dict[str, IntentTexts] = {}
    prompts: Prompts = Prompts()
    words: WordLists = WordLists()


class Models(Section):
    device: Literal["auto", "cpu", "cuda"] = "auto"
    whisper: Name | None = None
    vosk: dict[Language, Name] = {}
    encoder: Name = "sentence-transformers/LaBSE"
    predict: Task = Task.FLAT
    turn: Name = "auto"


class ThresholdSettings(Section):
    """These replace the ones that training derived."""

    act: Probability | None = None
    confirm: Probability | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.act is not None and (self.confirm or 0) > self.act:
            raise ValueError("`confirm` is above `act`. Lower it")
        return self


class Config(Section):
    version: int = FORMAT_VERSION
    languages: Annotated[list[Language], Field(min_length=1)]
    agent: PhoneNumber | None = None
    numbers: dict[PhoneNumber, Language] = {}
    detect_language: bool = True
    language_menu: bool = True
    max_calls: Annotated[int, Field(ge=1)] | None = None
    models: Models = Models()
    misroute_rate: Rate = 0.01
    thresholds: ThresholdSettings = ThresholdSettings()
    voices: dict[Language, Name] = {}
    intents: dict[Name, Intent] = {}
    parents: dict[Name, Destination] = {}
    menu: list[Name] = []
    prompts: Prompts = Prompts()
    words: dict[Language, WordLists] = {}

    @field_validator("languages")
    @classmethod
    def _each_once(cls, languages: list[str]) -> list[str]:
        return list(dict.fromkeys(languages))

    @field_validator("numbers")
    @classmethod
    def _in_languages(cls, numbers: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        for number, language in numbers.items():
            if language not in info.data.get("languages", [language]):
                raise ValueError(f"{number} is answered in {language}. Add that to `languages`")
        return numbers

    @field_validator("intents")
    @classmethod
    def _distinct(cls, intents: dict[str, Intent]) -> dict[str, Intent]:
        keys = [label_key(name) for name in intents]
        if label_key(OUT_OF_SCOPE) in keys:
            raise ValueError(f"{OUT_OF_SCOPE} labels what the bot rejects, and is not an intent. Remove it")
        if twice := {key for key in keys if keys.count(key) > 1}:
            raise ValueError(f"Two intents differ from {min(twice)} only in case or separators. Rename one")
        return intents

    @field_validator("intents")
    @classmethod
    def _only_stricter(cls, intents: dict[str, Intent], info: ValidationInfo) -> dict[str, Intent]:
        for name, intent in intents.items():
            if (intent.misroute_rate or 0) > info.data.get("misroute_rate", 1):
                raise ValueError(f"The misroute_rate of {name} is above the bot's own. It can only be stricter")
        return intents

    @property
    def parent_of(self) -> dict[str, str]:
        return {name: intent.parent for name, intent in self.intents.items() if intent.parent}
