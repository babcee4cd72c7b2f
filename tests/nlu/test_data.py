import pytest

from nlu.data import read_examples, read_manifest, with_known_intents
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
        CLEAN.replace("pay_bill,en-GB", " Pay Bill ,EN_gb"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, content):
    assert [(e.text, e.intent, e.language) for e in read(tmp_path, content)] == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("sentence,intent\nhello,balance\n", "column named text or path"),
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
