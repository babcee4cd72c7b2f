from nlu.data.examples import Example
from nlu.training.opposites import opposite_examples


def made(*rows, code="en"):
    return [each.text for each in opposite_examples([Example(*row) for row in rows], code)]


def test_whole_words_are_turned_round():
    assert made(("Block my card", "freeze"), ("my o'clock blocker", "other")) == ["unblock my card"]
    assert made(("请冻结我的卡", "freeze"), code="zh") == ["请解冻我的卡"]


def test_an_opposite_that_the_bot_covers_is_left_alone():
    assert made(("block my card", "freeze"), ("can you unblock it", "thaw")) == []
