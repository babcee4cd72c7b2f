"""`--expect`, which takes a recording or a text as the answer to a question."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

import typer

from bot.config.folder import Bot
from bot.config.values import ValueRule
from bot.dialogue.answers import YesOrNo
from bot.dialogue.catalog import words_of
from bot.dialogue.value_reader import ValueReader
from bot.dialogue.words import WordKind
from bot.errors import ConfigError
from nlu.values import TYPE_NAMES

# Gives the question as it would be put in a language.
Question = Callable[[str], YesOrNo | ValueReader]


def question_named(bot: Bot, what: str, now: str | None = None) -> Question:
    if what not in (known := ("yes_or_no", *TYPE_NAMES, *bot.config.values)):
        raise typer.BadParameter(f"Give one of {', '.join(known)}.", param_hint="--expect")
    if what == "choice" and what not in bot.config.values:
        raise typer.BadParameter("A choice needs its `choices`. Name a value in bot.yaml.", param_hint="--expect")
    zone = ZoneInfo(bot.config.zone_name or "UTC")
    try:
        moment = datetime.fromisoformat(now) if now else datetime.now(zone)
    except ValueError:
        raise typer.BadParameter("Write a time such as 2026-03-15T12:00.", param_hint="--now") from None

    @cache
    def in_language(language: str) -> YesOrNo | ValueReader:
        words = words_of(bot, language)
        if what != "yes_or_no" or what in bot.config.values:
            rule = bot.config.values.get(what) or ValueRule(type=what)
            return ValueReader(rule, language, words, moment.replace(tzinfo=moment.tzinfo or zone).astimezone(zone))
        if not words.knows(WordKind.AGREE):
            raise ConfigError(f"There are no words for yes and no in {language}. List them under `words` in bot.yaml.")
        return YesOrNo(words)

    return in_language
