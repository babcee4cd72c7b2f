import pytest

from nlu.consistency import conflicts, parents_of, with_known_intents
from nlu.data import Example, read_examples, read_manifest
from nlu.errors import DataError

CLEAN = 'text,intent,language\n"Hallo, mein Kontostand über alles",balance,de-DE\npay it,pay_bill,en-GB\n'
EXPECTED = [("Hallo, mein Kontostand über alles", "balance", "de-DE"), ("pay it", "pay_bill", "en-GB")]
SEMICOLONS = "text;intent;language\nHallo, mein Kontostand über alles;balance;de-DE\npay it;pay_bill;en-GB\n"


def read(tmp_path, content):
    path = tmp_path / "data.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return with_known_intents(read_examples(path), ["balance", "pay_bill"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        CLEAN.encode("utf-8-sig"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        "Requests, March\n\n" + CLEAN,
        CLEAN.replace("text,intent,language", "Text, INTENT, Language"),
        CLEAN.replace("text,intent,language", "Utterance,Label,LOCALE"),
        CLEAN.replace("pay_bill", "PayBill"),
        CLEAN.replace("pay_bill,en-GB", " Pay Bill ,EN_gb"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, content):
    assert [(e.text, e.intent, e.language) for e in read(tmp_path, content)] == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("words,intent\nhello,balance\n", "column named text or path"),
        ("query,sentence,intent\na,b,balance\n", "both `sentence` and `query`"),
        ("text,intent,text\na,balance,b\n", "two columns named text"),
        (CLEAN + "hello,,en\n", "line 4 has no intent"),
        (CLEAN + ",balance,en\n", "line 4 has neither text nor a path"),
        (CLEAN + "hello,blance,en\n", "line 4 has the intent 'blance'"),
        (CLEAN + "hello,balance,English\n", "line 4: 'English' is not a language tag"),
        (CLEAN + "hello, there,balance,en\n", "line 4 has more cells"),
        (CLEAN + '"hello,balance,en\nmore,balance,en\n', "line 4 is not valid CSV"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, content)


def test_a_manifests_paths_are_relative_to_it(tmp_path):
    (tmp_path / "list.csv").write_text("path,language,text\naudio\\a.wav,fr,\n,de,only text\n")
    (recording,) = read_manifest(tmp_path / "list.csv")
    assert (recording.path, recording.language) == (tmp_path / "audio" / "a.wav", "fr")


def test_a_file_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(1_001_000_000)
    with pytest.raises(DataError, match="more than 1,000 MB"):
        read_examples(tmp_path / "huge.csv")


def test_the_same_words_under_two_intents_are_a_conflict():
    rows = [Example("Pay it.", "pay_bill"), Example("pay it", "pay_bill"), Example("PAY IT!", "balance")]
    assert list(conflicts(rows)) == [(rows[0], rows[2])]


def test_numbered_labels_stay_apart_and_usual_names_for_off_topic_are_known():
    rows = [Example("a", label) for label in ("1.11", "11.1", "1-11", "OOS", "Off topic", "ｆees", "fees")]
    labels = [row.intent for row in with_known_intents(rows[::-1], ())][::-1]
    assert labels == ["1-11", "11.1", "1-11", "out_of_scope", "out_of_scope", "fees", "fees"]
    assert with_known_intents(rows[3:4], ["oos"])[0].intent == "oos"


def test_an_intent_has_one_parent_and_the_bots_own_word_wins():
    rows = [
        Example("a", "price", parent="Fees"),
        Example("b", "price", parent="fees"),
        Example("c", "where", parent="x"),
    ]
    assert parents_of(rows, {"where": "branches"}) == {"price": "Fees", "where": "branches"}
    with pytest.raises(DataError, match="line 9 puts price under branches"):
        parents_of([*rows, Example("d", "price", parent="branches", place="line 9")], {})
