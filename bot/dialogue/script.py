"""Everything that a bot can say, worked out before any call so that it can all be synthesised ahead."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bot.config.folder import Bot
from bot.config.languages import PHRASEBOOKS, for_language, translation_in
from bot.config.schema import Destination, IntentTexts, Prompts, Wording
from bot.dialogue.destinations import Destinations, destinations_of
from bot.dialogue.words import Kind, Words
from bot.errors import ConfigError
from nlu.card import ModelCard
from telephony.line import Prompt

MORE_KEY = "9"

_PLACEHOLDERS = {"choose_language": {"key"}, "confirm": {"name"}, "menu_option": {"name", "key"}, "menu_more": {"key"}}
# Twilio speaks these itself, when there is no stream to play a file over.
_NEED_TEXT = ("busy", "trouble")


@dataclass(frozen=True)
class Script:
    languages: Sequence[str]
    intents: Mapping[str, Destination]
    # Those that have an action of their own.
    parents: Mapping[str, Destination]
    agent: str | None
    # The keypad menu's pages, each from key to intent.
    menu: Sequence[Mapping[str, str]]
    language_keys: Mapping[str, str]
    words: dict[str, Words] = field(default_factory=dict)
    # By language, then by name: `goodbye`, or `confirm.balance` for one that is about an intent.
    prompts: dict[str, dict[str, Prompt]] = field(default_factory=dict)
    files: dict[Prompt, Path] = field(default_factory=dict)

    def all_prompts(self) -> list[Prompt]:
        return [prompt for prompts in self.prompts.values() for prompt in prompts.values()]


def write_script(bot: Bot, card: ModelCard | None = None) -> Script:
    config, destinations = bot.config, destinations_of(bot.config, card)
    intents = destinations.intents
    menu = [name if name in intents else destinations.hierarchy.target(name) for name in config.menu]
    has_menu = config.language_menu and len(config.languages) > 1
    script = Script(
        config.languages,
        intents,
        destinations.parents,
        config.agent,
        _pages(list(dict.fromkeys(menu or intents))),
        dict(zip("123456789", config.languages, strict=False)) if has_menu else {},
    )
    problems = [f"menu: {name} is not an intent. Remove it" for name in menu if name not in intents]
    known = set(card.parents.values()) | set(config.parent_of.values()) if card else set(config.parents)
    problems += [f"parents.{name}: No intent has this parent. Correct it" for name in config.parents.keys() - known]
    for language in config.languages:
        problems += _Writer(bot, script, destinations, language).write()
    if problems:
        shown = [f"  {problem}." for problem in list(dict.fromkeys(problems))[:12]]
        raise ConfigError("\n".join([f"{bot.config_path} is not ready for calls:", *shown]))
    return script


def _pages(intents: Sequence[str]) -> list[dict[str, str]]:
    if len(intents) <= 9:
        return [dict(zip("123456789", intents, strict=False))]
    return [dict(zip("12345678", intents, strict=False)), *_pages(intents[8:])]


class _Writer:
    """Fills in one language from bot.yaml, else from translations/, else from the built-in phrasebook."""

    def __init__(self, bot: Bot, script: Script, destinations: Destinations, language: str) -> None:
        self._bot, self._script, self._destinations, self._language = bot, script, destinations, language
        self._fallbacks = [translation_in(folder, language) for folder in (bot.folder / "translations", PHRASEBOOKS)]
        self._prompts = script.prompts.setdefault(language, {})
        self._problems: list[str] = []

    def write(self) -> list[str]:
        """Returns what is wrong."""
        frames = {name: self._frame(name) for name in Prompts.model_fields}
        for name in frames.keys() - _PLACEHOLDERS.keys():
            self._add(name, frames[name])
        self._add("menu_more", frames["menu_more"], key=MORE_KEY)
        for key, language in self._script.language_keys.items():
            if language == self._language:
                self._add("choose_language", frames["choose_language"], key=key)
        keys = {intent: key for page in self._script.menu for key, intent in page.items()}
        for intent, destination in self._script.intents.items():
            section = "parents" if intent in self._destinations.merged else "intents"
            self._write_reply(f"reply.{intent}", section, intent, destination)
            spoken = self._spoken_name(section, intent, destination)
            self._add(f"confirm.{intent}", frames["confirm"], name=spoken)
            if intent in keys:
                self._add(f"menu_option.{intent}", frames["menu_option"], name=spoken, key=keys[intent])
            for number in range(1, self._destinations.most_choices(intent) + 1):
                self._add(f"choice_{number}.{intent}", frames["menu_option"], name=spoken, key=str(number))
        for parent, destination in self._script.parents.items():
            self._write_reply(f"parent_reply.{parent}", "parents", parent, destination)
        self._write_words()
        return self._problems

    def _texts(self, section: str, name: str, own: IntentTexts) -> list[IntentTexts]:
        return [own, getattr(self._fallbacks[0], section).get(name, IntentTexts())]

    def _write_reply(self, label: str, section: str, name: str, destination: Destination) -> None:
        reply = self._first([texts.reply for texts in self._texts(section, name, destination)])
        if not reply and (destination.reply or destination.action == "say"):
            self._missing(f"{section}.{name}.reply")
        self._add(label, reply)

    def _spoken_name(self, section: str, name: str, own: IntentTexts) -> str:
        """A parent with no name goes by its intents' names."""
        spoken = self._first([texts.name for texts in self._texts(section, name, own)])
        if not spoken and own.name:
            self._missing(f"{section}.{name}.name")
        if spoken and spoken.file:
            self._problems.append(f"{section}.{name}.name: It is put into other prompts. Give text, not a file")
        if spoken:
            return spoken.text
        leaves = self._bot.config.intents.items() if section == "parents" else ()
        names = [self._spoken_name("intents", leaf, intent) for leaf, intent in leaves if intent.parent == name]
        return ", ".join(names) or name.replace("_", " ")

    def _write_words(self) -> None:
        own = for_language(self._bot.config.words, self._language)
        words = Words([*(source.words for source in self._fallbacks), *([own] if own else [])])
        self._script.words[self._language] = words
        for kind in (Kind.AGREE, Kind.DISAGREE, Kind.AGENT):
            if not words.knows(kind):
                self._problems.append(f"words.{self._language}.{kind}: This is missing. List what callers say")

    def _frame(self, name: str) -> Wording | None:
        sources = [self._bot.config.prompts, *(fallback.prompts for fallback in self._fallbacks)]
        wording = self._first([getattr(source, name) for source in sources])
        needed = _PLACEHOLDERS.get(name, set())
        if not wording:
            self._missing(f"prompts.{name}")
        elif not wording.text and name in _NEED_TEXT:
            self._problems.append(f"prompts.{name}: The carrier speaks this one. Give text, not a file")
        elif set(re.findall(r"\{(\w*)\}", wording.text)) != needed or (needed and wording.file):
            wanted = " and ".join(f"{{{key}}}" for key in sorted(needed)) or "no {placeholder}"
            self._problems.append(f"prompts.{name}: In {self._language}, make this text with {wanted} in it")
        return wording

    def _first(self, sources: Sequence[Mapping[str, Wording]]) -> Wording | None:
        return next(filter(None, (for_language(source, self._language) for source in sources)), None)

    def _missing(self, key: str) -> None:
        self._problems.append(f"{key}: There is no text for {self._language}. Add `{self._language}: ...` under it")

    def _add(self, label: str, wording: Wording | None, **values: str) -> None:
        if not wording:
            return
        text = re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), wording.text)
        prompt = self._prompts[label] = Prompt(label, text, self._language)
        if wording.file:
            self._script.files[prompt] = self._bot.folder / wording.file
