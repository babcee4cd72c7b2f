"""Letters and digits, such as a booking reference."""

import re

from nlu.values.alphabet import negations, places_after, words_of
from nlu.values.base import Context, Mention, ValueType
from nlu.values.respelling import respelt
from nlu.values.spelling import PLAIN, runs, shortfall, spoken


def _find(text: str, context: Context) -> list[Mention]:
    language, limits = context.locale.language, context.limits
    has_limits = bool(limits.pattern or limits.length or limits.choices)
    words = words_of(text, language)
    found = [
        run
        for run in runs(words, language)
        if run.plain_count > 1 or (run.is_whole_text and (run.plain_count or limits.pattern))
    ]
    negated, cued = negations(words, language), places_after(words, language, "code_cues", 4)
    mentions = []
    for run, after in zip(found, [*found[1:], None], strict=False):
        if context.asked and not has_limits and after and after.first == run.last + 1 and after.first not in negated:
            # The word between them was probably part of the code, which would be wrong without it.
            return []
        fitting = next(
            ((code, likelihood) for each, likelihood in run.readings if (code := _fitted(each, context))), None
        )
        value, likelihood = fitting or run.readings[0]
        start, end = words[run.first].start, words[run.last - 1].end
        is_mixed = not (value.isdigit() or value.isalpha())
        stands_out = is_mixed and bool(
            limits.pattern or limits.choices or re.fullmatch("[A-Z0-9-]{5,}", text[start:end])
        )
        is_plain = (
            fitting
            and likelihood >= PLAIN
            and (stands_out or (run.first in cued and (has_limits or not value.isalpha())))
        )
        if (context.asked or is_plain) and run.first not in negated:
            mentions.append(Mention((value,), start, end, likelihood))
    return mentions


def _fitted(characters: str, context: Context) -> str | None:
    """A pattern may want a hyphen, which callers seldom say."""
    limits = context.limits
    if limits.choices:
        return next((each for each in limits.choices if each.replace("-", "").upper() == characters), None)
    forms = [characters]
    if "-" in re.sub(r"\[.*?\]", "", limits.pattern or ""):
        forms += [f"{characters[:at]}-{characters[at:]}" for at in range(1, len(characters))]
    if "O" in characters:
        # A long row of them has more readings than the search keeps.
        forms += [characters[:at] + characters[at:].replace("O", "0") for at in reversed(range(len(characters)))]
    return next(filter(limits.has_shape, forms), None)


def _correct(text: str, before: str, context: Context) -> list[str]:
    changed = respelt(text, before.replace("-", ""), context.locale.language)
    return [code for each in changed if (code := _fitted(each, context))]


TYPE = ValueType(
    _find,
    lambda value, locale, style: spoken(value, locale.language),
    keyed=lambda keys, context: [keys] if keys.isdigit() else [],
    correct=_correct,
    shortfall=shortfall,
)
