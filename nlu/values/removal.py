"""A request without the long number that came with it, which would make it look like a request about numbers."""

from itertools import groupby

from nlu.values.numerals import tokens

_FEWEST_DIGITS = 5
# As in "the number is" and "my account number is". In a script without spaces, these are characters.
_LEAD_INS = (3, 4, 5)
_LONGEST_TEXT = 400


def without_number(text: str, language: str) -> list[str]:
    """One text for each length that its lead-in may have. Empty if there is no such number."""
    words = [each for each in tokens(text[:_LONGEST_TEXT], language) if each.digits or each.text.isalpha()]
    runs = (list(run) for is_number, run in groupby(words, lambda each: bool(each.digits)) if is_number)
    if not (run := next((run for run in runs if sum(len(each.digits) for each in run) >= _FEWEST_DIGITS), None)):
        return []
    before = words[: words.index(run[0])]
    cuts = (before[-size].start for size in _LEAD_INS if size <= min(len(before), len(words) - len(run) - 2))
    return [text[:cut].rstrip(" ,") + text[run[-1].end :] for cut in cuts]
