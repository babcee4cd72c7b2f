"""A bot's own examples with one word turned round, as "block" is to "unblock". An encoder hardly tells them apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nlu.data.examples import Example
from nlu.data.labels import OUT_OF_SCOPE
from nlu.languages import language_settings
from nlu.text import UNSPACED

_MOST_OF_A_PAIR = 12
# The opposite is the bot's business too if this share of some intent's examples have it.
_COVERING_SHARE = 0.03


def opposite_examples(requests: Sequence[Example], code: str) -> Iterator[Example]:
    """The requests are all in that language."""
    by_intent = defaultdict(list)
    for example in requests:
        by_intent[example.intent].append(example.request[0][0])
    for word, opposite in language_settings(code).opposites.items():
        has_opposite = _whole(opposite.split()[0]).search
        if any(sum(map(bool, map(has_opposite, own))) >= _COVERING_SHARE * len(own) for own in by_intent.values()):
            continue
        pattern = _whole(word)
        texts = [text for own in by_intent.values() for text in own if pattern.search(text)]
        for text in texts[:: 1 + len(texts) // _MOST_OF_A_PAIR]:
            yield Example(pattern.sub(opposite, text), OUT_OF_SCOPE, code, model_written=True)


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W{UNSPACED}]){re.escape(words)}(?![^\W{UNSPACED}])", re.IGNORECASE)
