import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.prediction.clauses import clauses


@pytest.mark.parametrize(
    ("language", "text", "parts"),
    [
        ("en", "Hello, I lost my card and I want my balance", ["Hello, I lost my card", "and I want my balance"]),
        ("en", "Hi there, my balance, please.", []),
        ("en", "I need a card, e.g. for a trip", ["I need a card,", "e.g. for a trip"]),
        ("de", "Meine Karte ist weg und ich bin umgezogen", ["Meine Karte ist weg", "und ich bin umgezogen"]),
        ("zh", "我的银行卡丢了，我想查一下余额", ["我的银行卡丢了，", "我想查一下余额"]),
        ("sw", "nimepoteza kadi yangu na nataka salio langu", []),
    ],
)
def test_a_turn_is_cut_where_a_request_may_begin(language, text, parts):
    assert clauses(text, language) == parts


@given(st.lists(st.sampled_from(["and", "card", "my,", "lost.", "。", "卡"]), max_size=300).map(" ".join))
def test_there_are_few_clauses_and_no_word_is_lost(text):
    parts = clauses(text, "en")
    assert len(parts) <= 5 and (not parts or "".join(parts).replace(" ", "") == text.replace(" ", ""))
