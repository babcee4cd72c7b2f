"""A sum of money, as "12.50 GBP"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import get_currency_precision

from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.currencies import hundredth_name, hundredths, local_currency, unit_name, units
from nlu.values.decimals import (
    DECIMAL,
    Figure,
    figures,
    is_in_range,
    keyed_decimal,
    mistaken_for,
    plainly,
    sign_before,
    signed,
    speak_decimal,
)
from nlu.values.number_phrases import phrases, shortfall, spoken
from nlu.values.number_words import table
from nlu.values.numerals import Token, tokens

# Of a bare number beside an amount that has its currency, and of a word such as "one" that may be no number.
_DOUBTFUL = 0.3
_MOST_LINKS = 4
_MOST_DIGITS = 15


@dataclass(frozen=True)
class _Sum:
    values: tuple[Decimal, ...]
    # Indices of tokens.
    first: int
    end: int
    # Empty if none was said.
    currency: str = ""
    is_hundredths: bool = False


def find(text: str, context: Context) -> list[Mention]:
    language, expected = context.locale.language, _expected(context)
    found = tokens(text, language)
    sums = list(_sums(found, language, expected))
    has_currency = any(each.currency for each in sums)
    is_about_money = bool(sums and phrases(language, "money").anywhere(found))
    mentions = []
    for each in sums:
        is_article = each.end - each.first == 1 == phrases(language, "doubtful").at(found, each.first)[1]
        if not (
            each.currency or context.asked or (is_about_money and not is_article and _is_money(found, each, language))
        ):
            continue
        likelihood = _DOUBTFUL if not each.currency and (has_currency or is_article) else 1
        if readings := _values(each.values, each.currency or expected):
            mentions.append(Mention(readings, found[each.first].start, found[each.end - 1].end, likelihood))
    return mentions


def _expected(context: Context) -> str:
    return context.limits.currency or local_currency(context.locale)


def _values(numbers: Sequence[Decimal], currency: str) -> tuple[str, ...]:
    """Nothing is rounded: a number with too many decimals is no amount."""
    places = get_currency_precision(currency)
    return tuple(f"{number + 0:.{places}f} {currency}" for number in numbers if number == round(number, places))


def _figures(found: Sequence[Token], language: str, expected: str) -> list[Figure]:
    """With digits that are said one by one as a single figure, and the "a" of "a pound fifty" as 1."""
    numbers: list[Figure] = []
    for figure in figures(found, language, max(2, get_currency_precision(expected))):
        is_next_digit = numbers and numbers[-1].end == figure.first == figure.end - 1 and figure.value in range(10)
        if is_next_digit and all(len(token.digits) == 1 for token in found[numbers[-1].first : figure.end]):
            numbers[-1] = Figure(numbers[-1].value * 10 + figure.value, numbers[-1].first, figure.end)
            if numbers[-1].end - numbers[-1].first > _MOST_DIGITS:
                return []
        elif not found[figure.end - 1].is_ordinal:
            numbers.append(figure)
    for index in range(len(found)):
        if phrases(language, "articles").at(found, index)[1]:
            end = index + 1 + units(language, expected).at(found, index + 1)[1]
            if (
                end > index + 1
                and found[end - 1].text.isalpha()
                and (end == len(found) or not found[end].text.isalpha() or found[end].digits)
            ):
                numbers.append(Figure(Decimal(1), index, index + 1))
    return sorted(numbers, key=lambda figure: figure.first)


def _sums(found: Sequence[Token], language: str, expected: str) -> Iterator[_Sum]:
    by_start = {figure.first: figure for figure in _figures(found, language, expected)}
    names, taken = units(language, expected), 0
    for figure in by_start.values():
        if figure.first < taken:
            continue
        value, first, end = figure.value, figure.first, figure.end
        link = phrases(language, "of").at(found, end)[1]
        ahead, ahead_size = names.before(found, first)
        behind, behind_size = names.at(found, end + link)
        if ahead and first - ahead_size >= taken and not (behind and found[first - 1].text.isalpha()):
            sign = sign_before(found, first - ahead_size, language)
            value, first = -value if sign else value, first - ahead_size - sign
        else:
            ahead = ""
        # The second sign of "$5 $6" is the next amount's.
        if behind and not (ahead and not found[end].text.isalpha()):
            end += link + behind_size
        else:
            behind = ""
        part, part_currency, part_end = _part(found, figure, language, expected)
        if currency := behind or ahead:
            cents, end = _rest(found, by_start, end, language, currency) if value % 1 == 0 else (Decimal(0), end)
            each = _Sum((value + cents.copy_sign(value),), first, end, currency)
        elif part_currency:
            each = _Sum((part,), first, part_end, part_currency, is_hundredths=True)
        elif (rest := by_start.get(end)) and value % 1 == 0 and value > 0 and rest.value in range(10, 100):
            # "Twelve fifty" is said of both.
            both = (value + rest.value / 100, value * 100 + rest.value)
            named, size = names.at(found, rest.end)
            # Of two numerals before a currency, the first may belong to something else.
            meant = both if not named else (rest.value, *both) if found[first].text.isdecimal() else both[1:]
            each = _Sum(meant, first, rest.end + size, named)
        else:
            each = _Sum((value,), first, end)
        taken = each.end
        yield each


def _part(found: Sequence[Token], figure: Figure, language: str, expected: str) -> tuple[Decimal, str, int]:
    """Of a figure that counts pence or their like: its worth, its currency and the index after it."""
    if size := phrases(language, "tenths").at(found, figure.end)[1]:
        value, end = figure.value / 10, figure.end + size
        if end < len(found) and (number := found[end].number) and number < 10:
            value, end = value + Decimal(number) / 100, end + 1 + hundredths(language, expected).at(found, end + 1)[1]
        return value, expected, end
    currency, size = hundredths(language, expected).at(found, figure.end)
    if phrases(language, "measures").at(found, figure.end)[1] > size:
        currency = ""
    return figure.value / 100, currency, figure.end + size


def _rest(
    found: Sequence[Token], by_start: dict[int, Figure], end: int, language: str, currency: str
) -> tuple[Decimal, int]:
    """What follows "twelve pounds" and belongs to it, and the index after that."""
    if size := phrases(language, "half").at(found, end)[1]:
        return Decimal("0.5"), end + size
    link = phrases(language, "with").at(found, end)[1]
    if not (figure := by_start.get(end + link)) or figure.value not in range(1, 100):
        return Decimal(0), end
    part, is_named, part_end = _part(found, figure, language, currency)
    if is_named:
        return part, part_end
    is_other = any(each.at(found, figure.end)[1] for each in (phrases(language, "measures"), units(language, currency)))
    is_last = figure.end == len(found) or not found[figure.end].text.isalnum()
    if is_other or get_currency_precision(currency) != 2 or not (is_last or figure.value >= 10):
        return Decimal(0), end
    is_tenths = table(language).get("clipped") and len(found[figure.first].digits) == 1 and not link
    return figure.value / (10 if is_tenths else 100), figure.end


def _is_money(found: Sequence[Token], bare: _Sum, language: str) -> bool:
    """Whether a number with no currency is worded as money is: "pay 50 to Anna", but not "pay 2 bills"."""
    if len(bare.values) > 1 or (found[bare.first].digits.startswith("0") and bare.values[0] >= 1):
        return False
    whole, _, cents = str(bare.values[0]).partition(".")
    if len(cents) == 2 and (int(whole) > 31 or int(cents) > 59):
        return not phrases(language, "measures").at(found, bare.end)[1]
    is_last = bare.end == len(found) or found[bare.end].text in ".,?!;。،؟"
    if not (is_last or phrases(language, "after_amount").at(found, bare.end)[1]):
        return False
    index = bare.first
    for _ in range(_MOST_LINKS):
        meaning, size = phrases(language, "before_amount", "money").before(found, index)
        if meaning != "before_amount":
            return meaning == "money"
        index -= size
    return False


def keyed(keys: str, context: Context) -> tuple[str, ...]:
    return () if (number := keyed_decimal(keys)) is None else _values([number], _expected(context))


def correct(text: str, before: str, context: Context) -> tuple[str, ...]:
    """What is not said again stays: the currency after "no, fifty", and the number after "no, euros"."""
    language, (written, _, currency) = context.locale.language, before.partition(" ")
    found, old = tokens(text, language), Decimal(written)
    sums = [
        each for each in _sums(found, language, currency) if not phrases(language, "not").before(found, each.first)[1]
    ]
    if not sums:
        named = [code for code in units(language, _expected(context)).anywhere(found) if code != currency]
        return _values([old], named[0]) if named else ()
    new, (whole, cents) = sums[-1], divmod(old, 1)
    if len(new.values) > 1:
        return ()
    numbers = [new.values[0]]
    if new.is_hundredths and cents:
        numbers.insert(0, whole + numbers[0].copy_sign(old))
    elif not new.currency and mistaken_for(numbers[0]) == cents * 100:
        numbers.insert(0, whole + numbers[0] / 100)
    elif not new.currency and mistaken_for(numbers[0]) == whole % 100:
        numbers.insert(0, old - whole % 100 + numbers[0])
    return _values(list(dict.fromkeys(numbers)), new.currency or currency)


def speak(value: str, locale: Locale, style: str) -> str:
    written, _, currency = value.partition(" ")
    if not DECIMAL.fullmatch(written):
        return value
    language, currency = locale.language, currency or local_currency(locale)
    number = abs(Decimal(written)).normalize()
    whole, cents = int(number), number % 1 * 100
    small = hundredth_name(currency, int(cents), language)
    if not cents or not small or cents % 1 or table(language).get("says_decimals"):
        text = _counted(plainly(number), unit_name(currency, Decimal(plainly(number)), locale), language)
    elif not whole and _means(small, locale) == currency:
        text = _counted(str(int(cents)), small, language)
    else:
        is_named = cents < 10 or table(language).get("says_hundredths")
        link = spoken(language, "with", "") if table(language).get("says_with") else ""
        rest = _counted(str(int(cents)), small, language) if is_named else str(int(cents))
        main = _counted(str(whole), unit_name(currency, Decimal(whole), locale), language)
        text = " ".join(filter(None, (main, link, rest)))
    return signed(text, Decimal(written) < 0, language)


def _means(hundredth: str, locale: Locale) -> str:
    return hundredths(locale.language, local_currency(locale)).at(tokens(hundredth, locale.language), 0)[0]


def _counted(number: str, name: str, language: str) -> str:
    """A synthesiser would read the numeral 1 as in counting: "eins Euro"."""
    ones = table(language).get("one", {}) if number == "1" else {}
    return f"{ones.get(name.split()[0], ones.get('other')) or speak_decimal(number, language)} {name}"


def is_within(value: str, context: Context) -> bool:
    return is_in_range(value.partition(" ")[0], context.limits)


TYPE = ValueType(find, speak, keyed, correct, is_within, shortfall)
