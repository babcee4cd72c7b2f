"""Example: bot eval test.csv --fail-under 0.95 --report report.html"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.options import AsJson, BotFolder, PreferAudio
from bot.cli.output import print_json, print_scores, stdout
from bot.config.folder import open_bot
from bot.errors import BotError
from bot.models.saved import saved_model
from bot.terminal import complain, note, percent
from bot.training.evaluation import evaluate_on, translation_gap
from bot.training.evaluation.gates import Gates, recall_by_intent
from bot.training.evaluation.report import write_report
from bot.training.pipeline import trained_model
from bot.training.summary import describe_gap
from nlu.evaluation.curves import calibration_error
from nlu.evaluation.testing import Evaluation


def _share(text: str) -> float:
    number = float(text.removesuffix("%"))
    if not 0 <= number <= 100:
        raise typer.BadParameter("Give a share such as 0.95 or 95%.")
    return number / 100 if number > 1 or text.endswith("%") else number


def _gate(text: str) -> Any:
    return typer.Option(parser=_share, metavar="SHARE", help=f"Exit with status 1 {text}.")


def _recalls(pairs: list[str]) -> dict[str, float]:
    try:
        return {name: _share(share) for name, share in (pair.rsplit("=", 1) for pair in pairs)}
    except ValueError:
        raise typer.BadParameter("Write it as emergency=97%.", param_hint="--min-recall") from None


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Labelled data, in any format that `bot train` reads.")],
    translated: Annotated[
        Path | None, typer.Argument(metavar="[TRANSLATED]", help="The same rows, translated, to measure the gap.")
    ] = None,
    audio: PreferAudio = False,
    version: Annotated[str | None, typer.Option("--model", help="A model other than the current one.")] = None,
    fail_under: Annotated[float | None, _gate("below this accuracy, such as 0.95")] = None,
    min_acted: Annotated[float | None, _gate("if fewer of the real requests are acted on")] = None,
    max_wrong: Annotated[float | None, _gate("if more of those acted on are wrong")] = None,
    max_off_topic: Annotated[float | None, _gate("if more of the off-topic rows are acted on")] = None,
    min_recall: Annotated[
        list[str] | None,
        typer.Option(metavar="INTENT=SHARE", help="Exit with status 1 if fewer reach it, after at most one question."),
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="PAGE.html", help="Write a self-contained page.")] = None,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise BotError(f"Cannot write a report to {report}. Give a name that ends in .html, in a folder that exists.")
    gates = Gates(fail_under, min_acted, max_wrong, max_off_topic, _recalls(min_recall or []))
    bot = open_bot(folder)
    model = saved_model(bot, version) if version else trained_model(bot)
    result = evaluate_on(bot, model, file, audio)
    twin = evaluate_on(bot, model, translated, False) if translated else None
    gap = translation_gap(result, twin) if twin else None
    if as_json:
        paired = {"translated": _fields(twin), "gap": asdict(gap)} if twin and gap else {}
        print_json({"model": model.version, "thresholds": asdict(model.thresholds), **_fields(result), **paired})
    else:
        _show(result)
        if twin and gap:
            stdout.print(f"Translated: {percent(twin.overall.accuracy)}.", describe_gap(gap, "translated", "native"))
    if report:
        write_report(report, file, model, result, gap)
        note(f"Wrote {report}")
    if failures := list(gates.failures(result)):
        complain(" ".join(failures))
        raise typer.Exit(1)


def _fields(result: Evaluation) -> dict[str, object]:
    parts = {"requests": result.requests, "off_topic": result.off_topic, "top_hypothesis": result.top_hypothesis}
    f1, recall = result.f1_by_intent, recall_by_intent(result)
    intents = {name: asdict(each) | {"f1": f1[name], "recall": recall[name]} for name, each in result.by_intent.items()}
    return {
        **asdict(result.overall),
        **{name: asdict(score) if score else None for name, score in parts.items()},
        "calibration_error": calibration_error(result.outcomes),
        "trained_on": result.trained_on,
        "machine_translated": result.machine_translated,
        "unscored": result.unscored,
        "by_language": {name: asdict(score) for name, score in result.by_language.items()},
        "by_intent": {name: {k: v for k, v in score.items() if k != "macro_f1"} for name, score in intents.items()},
        "by_parent": {name: asdict(score) for name, score in result.by_parent.items()},
        "by_task": {name: asdict(score) for name, score in result.by_task.items()},
    }


def _show(result: Evaluation) -> None:
    print_scores("Intent", result.by_intent, result.f1_by_intent)
    if result.by_parent:
        print_scores("Parent", result.by_parent)
        print_scores("Predicting", {task.value: score for task, score in result.by_task.items()})
    print_scores("Language", result.by_language)
    overall = result.overall
    stdout.print(
        f"Accuracy {percent(overall.accuracy)} on {overall.rows:,} rows (95% interval {percent(overall.interval[0])} "
        f"to {percent(overall.interval[1])}), macro-F1 {percent(overall.macro_f1)}.",
        style="bold",
    )
    if result.top_hypothesis:
        stdout.print(f"With the top hypothesis alone: {percent(result.top_hypothesis.accuracy)}.")
    for kind, score in (("Real requests", result.requests), ("Off-topic rows", result.off_topic)):
        if score:
            wrong = f" ({percent(score.misrouted)} of those wrongly)" * (score is result.requests and score.acted > 0)
            stdout.print(
                f"{kind}: {percent(score.acted)} acted on{wrong}, {percent(score.confirmed)} asked about, "
                f"{percent(score.rejected)} rejected."
            )
