"""The values that a request already holds, each with its role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asr.hypotheses import NBest
from bot.dialogue.value_reader import ValueReader
from nlu.text import UNSPACED, folded
from nlu.values.base import Mention
from nlu.values.reading import Candidate, candidates_of, pooled

# A cue may stand a little before its value, as "to" does in "to this Friday".
_WORDS_AFTER_CUE = 2
_LEAST_WEIGHT = 0.4
_LONGEST_TEXT = 2000


def value_in_request(
    name: str, readers: Mapping[str, ValueReader], cues: Mapping[str, Sequence[str]], hypotheses: NBest
) -> Candidate | None:
    """`readers` has all the values of the intent, in order. If it is not plain which is which, none is taken."""
    reader, found = readers[name], []
    context = replace(reader.context, asked=False)
    for hypothesis in hypotheses:
        text = hypothesis.text[:_LONGEST_TEXT]
        mentions = _apart(reader.kind.find(text, context))
        # A sibling competes only for what would do for it too.
        rivals = [
            other
            for other, each in readers.items()
            if other == name or (each.rule.type == reader.rule.type and _any_allowed(each, mentions))
        ]
        cued = {other: [each for each in mentions if _follows(text, each, cues.get(other, ()))] for other in rivals}
        plain = [other for other in rivals if not cues.get(other)]
        free = [each for each in mentions if not any(each in some for some in cued.values())]
        own = cued[name][-1:] if name not in plain else [free[plain.index(name)]] if len(free) == len(plain) else []
        for mention in own:
            found += candidates_of(reader.kind, mention.readings, hypothesis.weight * mention.likelihood, context)
    return next((candidate for candidate in pooled(found)[:1] if candidate.weight >= _LEAST_WEIGHT), None)


def _apart(mentions: Sequence[Mention]) -> list[Mention]:
    """Of rival guesses at the same words, the likeliest."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: -each.likelihood):
        if all(mention.end <= each.start or each.end <= mention.start for each in kept):
            kept.append(mention)
    return sorted(kept, key=lambda each: each.start)


def _any_allowed(reader: ValueReader, mentions: Sequence[Mention]) -> bool:
    return any(reader.allows(value) for mention in mentions for value in mention.readings)


def _follows(text: str, mention: Mention, cues: Sequence[str]) -> bool:
    if not cues:
        return False
    cue = rf"(?<![^\W{UNSPACED}])(?:{'|'.join(re.escape(folded(each)) for each in cues)})(?![^\W{UNSPACED}])"
    is_before = re.search(rf"{cue}(?:\s+\S+){{0,{_WORDS_AFTER_CUE - 1}}}\s*$", folded(text[: mention.start][-80:]))
    return bool(is_before or re.match(cue, folded(text[mention.start : mention.end])))
