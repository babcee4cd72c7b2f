"""Telling when a caller may have said a secret that was not asked for."""

from bot.config.values import ValueRule
from bot.dialogue.catalog import PromptCatalog
from bot.inference.jobs import TurnResult

_SHORTEST_SECRET = 4


def may_be_secret(catalog: PromptCatalog, heard: TurnResult) -> bool:
    """A caller may give a secret before it is asked for, or again afterwards. So any such number counts."""
    if not catalog.config.has_secrets:
        return False
    lengths = [value.length[0] for value in catalog.config.values.values() if value.secret and value.length]
    numbers = catalog.reader(ValueRule(), heard.latest.language.current).unlimited(heard.hypotheses)
    return any(len(number.value) >= min([_SHORTEST_SECRET, *lengths]) for number in numbers)
