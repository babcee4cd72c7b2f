"""A telephone number, as "+442079460000". One that is said with no country is the region's."""

import re
from dataclasses import replace

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat, ValidationResult

from nlu.values.base import Context, Locale, Mention, ValueType
from nlu.values.currencies import region
from nlu.values.digit_runs import corrected, dictated, runs
from nlu.values.number_phrases import phrases, shortfall, spoken
from nlu.values.numerals import tokens

# Of a number of the right length in a range that is not known to be in use.
_UNASSIGNED = 0.2
_LENGTHS = range(6, 19)
# Up to four digits are said together, and more in threes, with no digit left alone.
_GROUP = re.compile(r"\d{1,4}(?!\d)|\d{3}")


def find(text: str, context: Context) -> list[Mention]:
    language = context.locale.language
    found = tokens(text, language)
    said = runs(found, language, asked=context.asked)
    guesses = dictated(said) if context.asked else [Mention((run.digits,), run.start, run.end) for run in said]
    after_plus = {
        token.start
        for index, token in enumerate(found)
        if index and (found[index - 1].text == "+" or phrases(language, "plus").before(found, index)[1])
    }
    mentions = []
    for guess in guesses:
        number = _parsed("+" * (guess.start in after_plus) + guess.readings[0], language)
        if number and ((is_valid := phonenumbers.is_valid_number(number)) or context.asked):
            likelihood = guess.likelihood * (1 if is_valid else _UNASSIGNED)
            mentions.append(replace(guess, readings=(_value(number),), likelihood=likelihood))
    return mentions


def _parsed(digits: str, language: str) -> PhoneNumber | None:
    """None unless it is long enough to be dialled from anywhere."""
    if len(digits) not in _LENGTHS:
        return None
    # A caller may say 00 for the plus, even where the exchange would want something else.
    for text in dict.fromkeys((digits, re.sub("^00", "+", digits))):
        try:
            number = phonenumbers.parse(text, region(language))
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_possible_number_with_reason(number) == ValidationResult.IS_POSSIBLE:
            return number
    return None


def _value(number: PhoneNumber) -> str:
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def _written(value: str, language: str) -> str:
    """As people in the region write it."""
    if not (number := _parsed(value, language)):
        return value
    is_local = number.country_code == phonenumbers.country_code_for_region(region(language))
    return phonenumbers.format_number(
        number, PhoneNumberFormat.NATIONAL if is_local else PhoneNumberFormat.INTERNATIONAL
    )


def keyed(keys: str, context: Context) -> list[str]:
    """A star at the start is the plus."""
    number = _parsed(keys.replace("*", "+"), context.locale.language) if re.fullmatch(r"\*?\d+", keys) else None
    return [_value(number)] if number else []


def correct(text: str, before: str, context: Context) -> list[str]:
    """Places are counted in the number as it was read back."""
    language = context.locale.language
    written = _written(before, language)
    changed = [] if find(text, context) else corrected(text, re.sub(r"\D", "", written), language)
    return [value for digits in changed for value in keyed("*" * written.startswith("+") + digits, context)]


def speak(value: str, locale: Locale, style: str) -> str:
    written = _written(value, locale.language)
    groups = ", ".join(" ".join(group) for group in _GROUP.findall(written))
    return f"{spoken(locale.language, 'plus', '+')} {groups}" if written.startswith("+") else groups or value


TYPE = ValueType(find, speak, keyed, correct, shortfall=shortfall)
