"""The beam search, on made-up networks that are small enough to try every path."""

import math
import zlib
from collections import defaultdict

import numpy as np
import pytest
from scipy.special import log_softmax

from asr.transducer.guides import Boosting, Dictation, Guide, OneOf
from asr.transducer.search import Limits, Search
from asr.transducer.vocabulary import Vocabulary

WORDS = Vocabulary(["▁a", "▁b", "▁c"])
NO_PENALTIES = np.zeros(4, np.float32)
MOST_TOKENS = 2
UNLIMITED = Limits(10**6, 1000, MOST_TOKENS)


class RandomNetwork:
    """Its prediction depends on every token so far."""

    blank, durations, first_state = 3, (0, 1, 2), np.zeros(1, np.int64)

    def predict(self, tokens, states):
        after = 5 * states + np.array(tokens)[:, None] + 1
        return np.array([np.random.default_rng(zlib.crc32(state)).normal(size=7) for state in after]), after

    def join(self, summed, penalties):
        return log_softmax(summed[:, :4] + penalties, axis=1), log_softmax(summed[:, 4:], axis=1)


def frames_of(seed, count=3):
    return 2 * np.random.default_rng(seed).normal(size=(count, 7))


def exhaustive(frames):
    network, totals = RandomNetwork(), defaultdict(float)

    def walk(at, written, last, state, here, probability):
        if at >= len(frames):
            totals[" ".join(written)] += probability
            return
        prediction, after = network.predict([last], state)
        (tokens,), (durations,) = map(np.exp, network.join(frames[at] + prediction, NO_PENALTIES))
        for step, of_step in zip(network.durations, durations, strict=True):
            walk(at + max(step, 1), written, last, state, 0, probability * tokens[3] * of_step)
            step = max(step, here + 1 == MOST_TOKENS)
            for token in range(3):
                onward = probability * tokens[token] * of_step
                walk(at + step, (*written, "abc"[token]), token, after, 0 if step else here + 1, onward)

    walk(0, (), network.blank, network.first_state[None], 0, 1.0)
    return totals


def searched(frames, limits=UNLIMITED, guide=None):
    return Search(RandomNetwork(), WORDS, NO_PENALTIES, limits, guide or Guide()).run(frames)


@pytest.mark.parametrize("seed", range(4))
def test_with_no_limits_each_text_gets_the_sum_over_all_of_its_alignments(seed):
    found = {each.text: math.exp(each.score) for each in searched(frames_of(seed))}
    assert found == pytest.approx(exhaustive(frames_of(seed)), rel=1e-4)


def test_a_narrow_beam_mostly_finds_the_likeliest_text_and_never_overrates_one():
    hits = 0
    for seed in range(12):
        exact, found = exhaustive(frames_of(seed)), searched(frames_of(seed), Limits(5, 5, MOST_TOKENS))
        assert all(math.exp(each.score) <= exact[each.text] * 1.0001 for each in found)
        hits += found[0].text == max(exact, key=exact.get)
    assert hits >= 10


def test_even_the_narrowest_search_reaches_the_end():
    for guide in (Guide(), Boosting(WORDS, ["a b c a b c"]), Dictation(WORDS, ["a"], (2, 2))):
        assert all(searched(frames_of(seed, 30), Limits(1, 0), guide) for seed in range(30))


def test_a_closed_guide_gives_only_its_phrases_with_their_exact_probabilities():
    exact, found = exhaustive(frames_of(0)), searched(frames_of(0), guide=OneOf(WORDS, ["A, b!", "c"]))
    assert {each.text: math.exp(each.score) for each in found} == pytest.approx(
        {text: exact[text] for text in ("a b", "c")}, rel=1e-4
    )


def test_a_boosted_phrase_gains_only_once_it_is_whole():
    found = {each.text: each for each in searched(frames_of(0), guide=Boosting(WORDS, ["a b"]))}
    assert found["c a b"].bonus == found["a b"].bonus > 0
    assert found["a"].bonus == found["a c"].bonus == found["b a"].bonus == 0
    assert math.exp(found["a b"].log_probability) == pytest.approx(exhaustive(frames_of(0))["a b"], rel=1e-4)


def test_dictation_favours_its_symbols_at_the_expected_length():
    bonus = {each.text: each.bonus for each in searched(frames_of(0), guide=Dictation(WORDS, ["a", "b"], (2, 2)))}
    assert bonus["a b"] == bonus["a a"] == 0 > bonus["a c b"] > bonus["a"] == bonus["a b a"]
