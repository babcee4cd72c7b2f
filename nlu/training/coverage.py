"""Which of the built-in topics a bot's own intents cover."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from nlu.encoders.encoder import Matrix

_MOST_VOTERS = 200
# A topic is covered if it has this share of the votes that an intent gives to its favourite.
_COVERING_SHARE = 0.3

# The text and the label of each row.
Labelled = Sequence[tuple[str, str]]


def covered_topics(own: Labelled, own_vectors: Matrix, written: Labelled, written_vectors: Matrix) -> set[str]:
    """Each example votes for the nearest topic, by encoding and by spelling, which tells "block" from "unblock".

    An intent that has no topic here costs the bot the nearest ones, which does less harm than keeping a covered one.
    """
    topics, targets = np.unique([topic for _, topic in written], return_inverse=True)
    means = normalize(np.eye(len(topics), dtype=np.float32)[targets].T, "l1")
    centroids, centre = means @ written_vectors, written_vectors.mean(axis=0)
    # Whitening plays down what varies within a topic, such as language and tone.
    variances, axes = np.linalg.eigh(np.cov(written_vectors - centroids[targets], rowvar=False))
    whitening = axes / np.sqrt(variances + variances.mean())
    spellings = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, dtype=np.float32)
    by_spelling = normalize(means @ spellings.fit_transform([text for text, _ in written])).T
    by_meaning = normalize((centroids - centre) @ whitening).T
    by_intent, covered = defaultdict(list), set()
    for at, (_, intent) in enumerate(own):
        by_intent[intent].append(at)
    for rows in by_intent.values():
        voters = rows[:: -(-len(rows) // _MOST_VOTERS)]
        likeness = normalize((own_vectors[voters] - centre) @ whitening) @ by_meaning
        likeness += spellings.transform([own[at][0] for at in voters]) @ by_spelling
        votes = Counter(topics[likeness.argmax(axis=1)].tolist())
        covered |= {topic for topic, count in votes.items() if count >= _COVERING_SHARE * max(votes.values())}
    return covered
