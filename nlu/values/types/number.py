"""A count or a measure, as "-12.5"."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from nlu.data.labels import primary
from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.decimals import (
    DECIMAL,
    Figure,
    figures,
    is_in_range,
    keyed_decimal,
    mistaken_for,
    plainly,
    speak_decimal,
)
from nlu.values.number_phrases import phrases, shortfall
from nlu.values.number_words import spellings, table
from nlu.values.numerals import Token, tokens
from nlu.values.types import amount

# Of an ordinal, of a word such as "one" that may be no number, and of one number among several in a row.
_DOUBTFUL = 0.3


def find(text: str, context: Context) -> list[Mention]:
    language = context.locale.language
    found = tokens(text, language)
    rows = list(_rows(found, language))
    money = set()
    if rows and not context.asked:
        money = {at for mention in amount.find(text, context) for at in range(mention.start, mention.end)}
    mentions = []
    for row in rows:
        start, end = found[row[0].first].start, found[row[-1].end - 1].end
        is_doubtful = found[row[-1].end - 1].is_ordinal or phrases(language, "doubtful").at(found, row[0].first)[1]
        if not context.asked and (is_doubtful or len(row) > 1 or start in money):
            continue
        # As in "one twenty" and "four five".
        joined = "".join(found[each.first].digits for each in row[:-1]) + plainly(row[-1].value)
        if len(row) > 1 and DECIMAL.fullmatch(joined):
            mentions.append(Mention((plainly(Decimal(joined)),), start, end))
        likelihood = _DOUBTFUL if len(row) > 1 or (is_doubtful and len(rows) > 1) else 1
        for each in row:
            mentions.append(
                Mention((plainly(each.value),), found[each.first].start, found[each.end - 1].end, likelihood)
            )
    return mentions


def _rows(found: Sequence[Token], language: str) -> Iterator[list[Figure]]:
    """Figures with nothing between them. One that is denied, as in "not five", is left out."""
    row: list[Figure] = []
    for figure in figures(found, language):
        if row and not (row[-1].end == figure.first == row[-1].first + 1 and not found[row[-1].first].is_ordinal):
            yield row
            row = []
        if not phrases(language, "not").before(found, figure.first)[1]:
            row.append(figure)
    if row:
        yield row


def keyed(keys: str, context: Context) -> list[str]:
    return [] if (number := keyed_decimal(keys)) is None else [plainly(number)]


def correct(text: str, before: str, context: Context) -> list[str]:
    """After 115, "no, fifty" means 150. Any other number is a whole new one."""
    said = [mention.readings[0] for mention in find(text, context)]
    if len(said) == 1 and before.isdecimal() and mistaken_for(Decimal(said[0])) == int(before) % 100:
        return list(dict.fromkeys([str(int(before) // 100 * 100 + int(said[0])), said[0]]))
    return []


def speak(value: str, locale: Locale, style: str) -> str:
    if not DECIMAL.fullmatch(value):
        return value
    if style == "ordinal" and value.isdecimal():
        return _ordinal(int(value), primary(locale.language))
    return speak_decimal(plainly(Decimal(value)), locale.language)


def _ordinal(number: int, language: str) -> str:
    own = table(language)
    names = (
        {each: stem + own["ordinal_endings"][0] for stem, each in own["ordinal_stems"].items()}
        if "ordinals" in own
        else {}
    )
    names |= {each: word for word, each in own.get("ordinals", {}).items()}
    if names:
        parts = [number] if number in names else [number - number % 10, number % 10]
        return " ".join(names[part] for part in parts) if all(part in names for part in parts) else f"{number}."
    # Unicode's rules go wrong for some large ordinals, so only what reads back is trusted.
    for word in spellings(language, number, ordinal=True)[:1]:
        if [(token.number, token.is_ordinal) for token in tokens(word, language) if token.digits] == [(number, True)]:
            return word
    return str(number)


def is_within(value: str, context: Context) -> bool:
    return is_in_range(value, context.limits)


TYPE = ValueType(find, speak, keyed, correct, is_within, shortfall)
