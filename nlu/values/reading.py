"""From an n-best list, or from keys, to the values that they may give."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nlu.data.examples import Request
from nlu.values.base import Context, ValueType

# Of two mentions in one answer, the later is likelier to be the one that is meant, as in "Monday, no, Tuesday".
_EARLIER_MENTION = 0.6
_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Candidate:
    value: str
    weight: float
    # What the same words may equally mean, within the limits.
    rivals: tuple[str, ...] = ()


def allows(kind: ValueType, value: str, context: Context) -> bool:
    limits = context.limits
    return (
        limits.has_shape(value) and (not limits.choices or value in limits.choices) and kind.is_within(value, context)
    )


def read(kind: ValueType, request: Request, context: Context) -> list[Candidate]:
    """Likeliest first. Hypotheses that spell one value differently pool their weight."""
    found = []
    for text, weight in request:
        mentions = kind.find(text[-_LONGEST_TEXT:], context)
        last_start = max((mention.start for mention in mentions), default=0)
        for mention in mentions:
            share = _EARLIER_MENTION if context.asked and mention.end <= last_start else 1
            found += candidates_of(kind, mention.readings, weight * share * mention.likelihood, context)
    return pooled(found)


def read_correction(kind: ValueType, request: Request, before: str, context: Context) -> list[Candidate]:
    """A change to one part of the value, or else a whole new one."""
    changed = (
        candidates_of(kind, kind.correct(text, before, context)[:1], weight, context) for text, weight in request
    )
    found = pooled(each for some in changed for each in some) or read(kind, request, context)
    return [candidate for candidate in found if candidate.value != before]


def read_keys(kind: ValueType, keys: str, context: Context) -> list[Candidate]:
    return candidates_of(kind, kind.keyed(keys, context) if kind.keyed else (), 1, context)


def candidates_of(kind: ValueType, readings: Sequence[str], weight: float, context: Context) -> list[Candidate]:
    allowed = [value for value in readings if allows(kind, value, context)]
    return [Candidate(allowed[0], weight, tuple(allowed[1:]))] if allowed else []


def pooled(candidates: Iterable[Candidate]) -> list[Candidate]:
    """A value is ambiguous if it was in its weightiest mention."""
    by_value = defaultdict(list)
    for candidate in candidates:
        by_value[candidate.value].append(candidate)
    totals = (
        Candidate(value, sum(each.weight for each in same), max(same, key=lambda each: each.weight).rivals)
        for value, same in by_value.items()
    )
    return sorted(totals, key=lambda candidate: -candidate.weight)
