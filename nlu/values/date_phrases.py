"""Which runs of a text are dates and which are times. They compete for its numbers, as in "May 5 10 am"."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from nlu.values.grammar import Fields, Parser

Kind = Literal["date", "time"]

# In tokens. Of two ways to cover as many tokens, the one with fewer and plainer phrases is taken.
_PHRASE_COST, _UNWANTED_COST = 0.1, 0.015
_DOUBT_COSTS = {"closed": 0.01, "cued": 0.02, "asked": 0.03}
# Of a bare number in an answer that runs on into other words, which it may be counting.
_RUNS_ON = 0.4


@dataclass(frozen=True)
class Phrase:
    rule: str
    # Among the tokens.
    start: int
    end: int
    fields: Fields
    likelihood: float = 1

    @property
    def worth(self) -> float:
        doubts = sum(cost for flag, cost in _DOUBT_COSTS.items() if flag in self.fields)
        return self.end - self.start - _PHRASE_COST - doubts

    def span(self, parser: Parser) -> tuple[int, int]:
        return parser.tokens[self.start].start, parser.tokens[self.end - 1].end


def phrases(
    parser: Parser, kind: Kind, asked: bool, is_real: Callable[[Fields], object], with_parts: bool = False
) -> list[Phrase]:
    """In the order of the text, and apart from each other. A part is less than a value, such as a month."""
    own = [kind, f"{kind}_part"] if with_parts else [kind]
    found = [phrase for rule in own for phrase in _allowed(parser, rule, kind, asked) if is_real(phrase.fields)]
    if not found:
        return []
    ignored = [Phrase("ignored", *each) for each in parser.everywhere("ignored")]
    inside = {at for phrase in ignored for at in range(phrase.start + 1, phrase.end)}
    rivals = ignored + [phrase for phrase in found if phrase.start not in inside]
    if kind == "time":
        rivals += _allowed(parser, "date", "date", False)
    else:
        # A time that has a day in it, such as "tonight at eight", must leave that day to be found.
        # Parts of the day are here because "mañana" and "Morgen" are both the morning and tomorrow.
        times = [
            *_allowed(parser, "time", "time", asked),
            *(Phrase("part", *each) for each in parser.everywhere("part")),
        ]
        rivals += [each for each in times if not {"shift", "weekday", "run"} & each.fields.keys()]
    return [phrase for phrase in _best_cover(rivals, own, len(parser.tokens)) if phrase.rule in own]


def _allowed(parser: Parser, rule: str, kind: Kind, asked: bool) -> Iterator[Phrase]:
    found = list(parser.everywhere(rule))
    if not found:
        return
    cued = {end for _, end, _ in parser.everywhere(f"{kind}_cue")}
    ranges = {end for _, end, _ in parser.everywhere("range_start")}
    for start, end, fields in found:
        if "like_range" in fields and start in ranges:
            continue
        if "led" in fields:
            start = next(at for at in range(start, end) if parser.tokens[at].number is not None)
        # "Until 2019" and "to 500" have a cue, but are no times.
        is_bare = "asked" in fields or ("cued" in fields and (start not in cued or "run" in fields))
        runs_on = (is_bare or "cued" in fields or "closed" in fields) and not _is_closed(parser, end)
        if not (is_bare or runs_on):
            yield Phrase(rule, start, end, fields)
        elif asked and not _is_fragment(parser, start, end):
            yield Phrase(rule, start, end, fields, _RUNS_ON if runs_on else 1)


def _is_fragment(parser: Parser, start: int, end: int) -> bool:
    """Whether it is only a piece of something like "13:75"."""
    sides = parser.tokens[max(0, start - 2) : start][::-1], parser.tokens[end : end + 2]
    return any(len(side) == 2 and side[0].text in (":", "/") and side[1].number is not None for side in sides)


def _is_closed(parser: Parser, end: int) -> bool:
    """Whether what follows shows that a number is not counting something."""
    following = parser.tokens[end : end + 2]
    if not following:
        return True
    if following[0].text in ",.?!;،؟。，？！":
        goes_on = len(following) == 2 and following[1].number is not None and following[1].start == following[0].end
        return not goes_on
    return any(parser.matches(rule, end) for rule in ("follower", "at", "on", "named_day", "day_and_month", "part"))


def _best_cover(rivals: Sequence[Phrase], wanted: Sequence[str], length: int) -> list[Phrase]:
    starting = defaultdict(list)
    for phrase in rivals:
        starting[phrase.start].append(phrase)
    worth = [0.0] * (length + 1)
    best: dict[int, Phrase] = {}
    for at in reversed(range(length)):
        # Of equal phrases that overlap, the earlier is taken.
        worth[at] = worth[at + 1] - 1e-6 * (at + 1 in best)
        for phrase in starting[at]:
            total = (
                phrase.worth + worth[phrase.end] - _UNWANTED_COST * (phrase.rule not in (*wanted, "ignored", "part"))
            )
            if total > worth[at] + 1e-9:
                worth[at], best[at] = total, phrase
    chosen, at = [], 0
    while at < length:
        if at in best:
            chosen.append(best[at])
        at = best[at].end if at in best else at + 1
    return chosen
