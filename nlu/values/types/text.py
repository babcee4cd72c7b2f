"""Free text: whatever was said."""

from nlu.values.base import Context, Mention, ValueType


def _find(text: str, context: Context) -> list[Mention]:
    return [Mention((text.strip(),), 0, len(text))] if context.asked and text.strip() else []


TYPE = ValueType(_find, lambda value, locale, style: value)
