import pytest

from asr.answers import Calibration, ScoredAnswer, says_more
from asr.hypotheses import Hypothesis
from tests.support.values import nbest

RATIO = Calibration(heard=1, prior=-1, tokens=0, transcribed=0, offset=-3)


def weights(yes, no, transcript, *others):
    answers = [ScoredAnswer("yes", yes, prior=-12, tokens=2), ScoredAnswer("no", no, prior=-4, tokens=1)]
    return {each.text: each.weight for each in RATIO.weigh(answers, ["yes", "no"], (*nbest(transcript), *others))}


def test_the_answer_that_the_audio_raises_most_wins_though_the_other_is_likelier():
    assert weights(yes=-3, no=-2, transcript="No.")["yes"] > 0.95


def test_another_word_stands_if_the_audio_raises_no_answer():
    assert weights(yes=-15, no=-2, transcript="Seven.") == {"Seven.": 1}


def test_a_faint_transcript_does_not_inherit_the_doubt_about_a_likelier_one():
    assert "Yep." not in weights(-15, -6, "No.", Hypothesis("Yep.", 0.03))


def test_an_answer_that_was_written_for_want_of_a_better_is_unclear():
    assert weights(yes=-15, no=-6, transcript="No.") == pytest.approx({"yes": 0.5, "no": 0.5}, abs=0.01)


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Yes.", False),
        ("No, no.", False),
        ("Yet.", False),
        ("Yes, no.", True),
        ("我想查一下余额", True),
        ("Yes, but", True),
        ("Not on Friday", True),
        ("是的但是", True),
    ],
)
def test_an_answer_with_more_words_is_never_cut_down_to_the_answer(text, more):
    assert says_more(nbest(text), ["yes", "no", "是的"]) is more
