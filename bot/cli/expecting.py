"""`--expect`, which takes a recording or a text as the answer to a question."""

from collections.abc import Callable
from functools import cache

import typer

from bot.config.folder import Bot
from bot.dialogue.answers import Digits, YesOrNo
from bot.dialogue.catalog import words_of
from bot.dialogue.digits import DigitReader
from bot.dialogue.words import WordKind
from bot.errors import ConfigError

# Gives the question as it would be put in a language.
Question = Callable[[str], YesOrNo | Digits]


def question_named(bot: Bot, what: str) -> Question:
    if what not in (known := ("yes_or_no", "digits", *bot.config.values)):
        raise typer.BadParameter(f"Give one of {', '.join(known)}.", param_hint="--expect")

    @cache
    def in_language(language: str) -> YesOrNo | Digits:
        words = words_of(bot, language)
        if what != "yes_or_no" or what in bot.config.values:
            return Digits(DigitReader(language, words.lists), bot.config.values.get(what))
        if not words.knows(WordKind.AGREE):
            raise ConfigError(f"There are no words for yes and no in {language}. List them under `words` in bot.yaml.")
        return YesOrNo(words)

    return in_language
