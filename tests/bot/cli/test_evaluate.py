"""`bot eval` and `bot experiment`, as a user runs them."""

import pytest
from sklearn.metrics import f1_score

from nlu.data.examples import read_examples
from telephony.files import write_wav
from tests.support.cli import json_lines, run_bot

WHERE, INVOICE = "Where is my parcel? It should have come yesterday.", "Could you send me an invoice, please?"
MARKUP = "<script>document.title = 'run'</script> & where is my parcel"


def test_scores_agree_with_classifying_each_row(courier, tmp_path):
    rows = [example for example in read_examples(courier.parent / "zh.csv") if example.intent != "out_of_scope"][::3]
    (tmp_path / "test.tsv").write_text("text\tintent\n" + "".join(f"{row.text}\t{row.intent}\n" for row in rows))
    (scores,) = json_lines(run_bot("eval", tmp_path / "test.tsv", "--json", cwd=courier))
    each = json_lines(run_bot("classify", *(row.text for row in rows), "--json", cwd=courier))
    truths, answers = [row.intent for row in rows], [result["intent"] for result in each]
    # Rounding to int8 differs a little with the batch, which may turn a row that is on the edge.
    assert scores["accuracy"] == pytest.approx(f1_score(truths, answers, average="micro"), abs=0.02)
    assert scores["macro_f1"] == pytest.approx(f1_score(truths, answers, average="macro"), abs=0.02)
    assert scores["interval"][0] < scores["accuracy"] <= scores["by_task"]["parent"]["accuracy"]
    assert (len(scores["by_intent"]), len(scores["by_parent"]), scores["trained_on"]) == (17, 13, 0)


@pytest.mark.slow
def test_paired_files_give_a_gap_and_fail_under_sets_the_status(courier, tmp_path):
    (native := tmp_path / "a.csv").write_text(f'text,intent\n{WHERE},tracking_delay\n"{INVOICE}",invoice_request\n')
    (twin := tmp_path / "b.csv").write_text(f"text,intent\n{WHERE},tracking_delay\n{WHERE},invoice_request\n")
    paired = run_bot("eval", native, twin, "--fail-under", "100%", "--json", cwd=courier)
    (scores,) = json_lines(paired)
    assert (paired.returncode, scores["gap"]["difference"], scores["translated"]["accuracy"]) == (0, -0.5, 0.5)
    failed = run_bot("eval", twin, "--fail-under", 0.9, cwd=courier)
    assert (failed.returncode, "50.00%, is under 90.00%" in failed.stderr) == (1, True)
    assert "same rows in the same order" in run_bot("eval", native, courier.parent / "th.csv", cwd=courier).stderr


async def test_the_report_stands_alone_plays_its_errors_and_keeps_text_as_text(courier, speak, tmp_path, page):
    write_wav(tmp_path / "where.wav", speak(WHERE))
    (tmp_path / "test.csv").write_text(
        f"text,path,intent\nunheard,where.wav,tracking_delay\n,where.wav,price_inquiry\n{MARKUP},,branch_location\n"
    )
    options = ["eval", tmp_path / "test.csv", "--audio", "--json", "--report", tmp_path / "report.html"]
    (scores,) = json_lines(run_bot(*options, cwd=courier))
    assert scores["accuracy"] == scores["top_hypothesis"]["accuracy"] == pytest.approx(1 / 3)
    assert "Transcribing" not in run_bot(*options, cwd=courier).stderr

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    await page.goto((tmp_path / "report.html").as_uri())
    assert await page.title() == "Model 0001 on test.csv"
    assert await page.get_by_text(MARKUP).is_visible()
    assert await page.get_by_role("img").count() == 2
    assert await page.get_by_title("price_inquiry taken for tracking_delay").inner_text() == "1"
    seconds = await page.locator("audio").evaluate("async audio => { await audio.play(); return audio.duration }")
    assert seconds == pytest.approx(len(speak(WHERE).samples) / 8000, abs=0.01)
    assert [url for url in fetched if not url.startswith("data:")] == [page.url]


@pytest.mark.slow
def test_gerz_prints_both_recipes_says_what_it_left_out_and_resumes(courier):
    options = ["experiment", "gerz", courier.parent / "id.csv", "--data", "no-aux", "--splits", 1]
    options += ["--setups", "target-only,translate-to-en"]
    first = run_bot(*options, "--json", cwd=courier)
    results = json_lines(first)
    assert [(result["recipe"], result["setup"]) for result in results] == [
        ("paper", "target-only"),
        ("ours", "target-only"),
    ]
    assert all(result["by_language"]["id"] > 0.5 for result in results)
    assert "has no English translation" in first.stderr
    again = run_bot(*options, cwd=courier)
    assert "2 of 2 trainings are done" in again.stderr
    assert f"{100 * results[1]['accuracy']:.1f}" in again.stdout.split("ours, target-only, no-aux")[-1]


def test_he_scores_three_tasks_on_seen_and_unseen_languages(courier):
    command = ["experiment", "he", courier / "data", courier / "data", "--seen", "en", "--json"]
    results = {(r["task"], r["measure"]): r["by_language"] for r in json_lines(run_bot(*command, cwd=courier))}
    assert {task for task, _ in results} == {"parent", "flat", "hierarchical"}
    flat, parent = results["flat", "accuracy"], results["parent", "accuracy"]
    assert flat["seen"] == flat["en"] > flat["unseen"] > 0.6
    # Each task has its own model, and the two are within a few rows of each other, which int8's rounding can turn.
    assert parent["unseen"] > flat["unseen"] - 0.02


def test_gates_see_decisions_and_one_intents_recall(bank_copy, tmp_path):
    (file := tmp_path / "a.csv").write_text("text,intent\nwhat is my balance,balance\nplease freeze my card,freeze\n")
    gates = ("--fail-under", "100%", "--min-acted", "90%", "--max-wrong", "0%", "--min-recall", "Freeze=97%")
    assert run_bot("eval", file, *gates, cwd=bank_copy).returncode == 0
    with (bank_copy / "bot.yaml").open("a") as config:
        config.write("thresholds: {act: 1, confirm: 1}\n")
    failed = run_bot("eval", file, *gates, "--max-off-topic", "4%", cwd=bank_copy)
    assert failed.returncode == 1 and "accuracy" not in failed.stderr
    assert all(words in failed.stderr for words in ("acted on, 0.00%", "Freeze, 0.00%", "cannot be measured"))
