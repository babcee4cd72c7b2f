"""Examples of what a bot is not for, from each language's model-written sentences.

There are three kinds: chatter, remarks about the conversation, and real requests to other businesses. The last teach
a model that a request can be near its intents and still be none of them.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nlu.data.examples import Example
from nlu.data.labels import OUT_OF_SCOPE, primary
from nlu.encoders.encoder import Encode, Matrix
from nlu.languages import DIALOGUE_ACTS, OFF_TOPIC, REQUESTS, language_files, language_table, off_topic_sentences
from nlu.training.coverage import covered_topics
from nlu.training.opposites import opposite_examples

# A sentence is dropped if it is nearer to a bot's example than this share of the examples are to one another.
_TYPICAL_SHARE = 0.25
_MOST_COMPARED = 1000
_MOST_OF_A_TOPIC = 40
# They differ from real requests by one word, so more would cast doubt on those.
_OPPOSITE_WEIGHT = 0.4
# Each kind counts for at most this much beside a bot's own examples.
_MOST_WEIGHT = {OFF_TOPIC: 0.5, DIALOGUE_ACTS: 0.5, REQUESTS: 1.0}
# A trained model depends on the order of its rows, so this one is fixed. Any other language follows alphabetically.
_FIRST = ("en", "de", "fr", "es", "ru", "zh", "it", "pt", "nl", "pl", "cs", "ko", "ar", "id", "th")


def off_topic_examples(examples: Sequence[Example], encode: Encode) -> list[tuple[Example, float]]:
    """With the weight of each. They follow the examples' languages, or a language would come to mean "off-topic"."""
    requests = [example for example in examples if example.intent != OUT_OF_SCOPE]
    codes = dict.fromkeys((*_FIRST, *language_files(OFF_TOPIC)))
    tags = ["en" if example.english else primary(example.language or "en") for example in requests]
    spoken = Counter(tag if tag in codes else "en" for tag in tags)
    in_language = {code: [each for each, tag in zip(requests, tags, strict=True) if tag == code] for code in spoken}
    opposites = [(made, _OPPOSITE_WEIGHT) for code, own in in_language.items() for made in opposite_examples(own, code)]
    # English has the most sentences, so it always helps to tell which topics are covered.
    written = [row for code in codes if code in spoken or code == "en" for row in _written(code)]
    available = Counter((code, kind) for _, code, kind, _ in written)

    vectors = encode([*(example.request[0][0] for example in requests), *(text for text, *_ in written)])
    own, others = vectors[: len(requests)], vectors[len(requests) :]
    sample = own[:: -(-len(own) // _MOST_COMPARED)]
    typical = np.quantile(_nearest(sample, own), _TYPICAL_SHARE)
    on_topic = _nearest(others, own, itself=True) > np.maximum(typical, _nearest(others, others))
    topical = [at for at, (*_, topic) in enumerate(written) if topic]
    labelled = [(example.request[0][0], example.intent) for example in requests]
    covered = covered_topics(labelled, own, [(written[at][0], written[at][3]) for at in topical], others[topical])
    return opposites + [
        (
            Example(text, OUT_OF_SCOPE, code, model_written=True),
            min(1.0, _MOST_WEIGHT[kind] * spoken[code] / available[code, kind]),
        )
        for (text, code, kind, topic), dropped in zip(written, on_topic, strict=True)
        if spoken[code] and not dropped and topic not in covered
    ]


def _written(code: str) -> list[tuple[str, str, str, str]]:
    """The text, language, kind and topic of each. Chatter has no topic."""
    rows = [(text, code, OFF_TOPIC, "") for text in off_topic_sentences(code)]
    for kind in (DIALOGUE_ACTS, REQUESTS):
        for topic, texts in language_table(code, kind).items():
            rows += [(text, code, kind, topic) for text in texts[:: -(-len(texts) // _MOST_OF_A_TOPIC)]]
    return rows


def _nearest(vectors: Matrix, among: Matrix, itself: bool = False) -> Matrix:
    """Each vector's greatest cosine with any of `among`, counting a copy of itself only if asked."""
    best = np.full(len(vectors), -1, np.float32)
    for start in range(0, len(among), 2048):
        cosines = vectors @ among[start : start + 2048].T
        best = np.maximum(best, np.where(itself | (cosines < 0.999), cosines, -1).max(axis=1))
    return best
