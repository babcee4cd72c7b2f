"""Results on standard output, for people and as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from asr.hypotheses import NBest, as_fields
from bot.inference.jobs import TurnResult
from bot.terminal import percent, printable
from nlu.prediction.decision import Decision, Prediction
from nlu.prediction.scores import Score

stdout = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

_COLOURS = {Decision.ACT: "green", Decision.CONFIRM: "yellow", Decision.REJECT: "red"}


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields), flush=True)


def print_result(as_json: bool, fields: Mapping[str, object], text: str) -> None:
    print_json(fields) if as_json else stdout.print(text)


def prediction_fields(prediction: Prediction | None) -> dict[str, object]:
    if prediction is None:
        return {"intent": None, "confidence": 0.0, "decision": Decision.REJECT}
    parent = {"parent": prediction.parent} if prediction.parent else {}
    choices = {"choices": prediction.choices} if prediction.choices else {}
    fields = {"intent": prediction.intent, "confidence": round(prediction.confidence, 4)}
    priority = {"priority": prediction.priority} if prediction.priority else {}
    requests = {"requests": prediction.requests} if len(prediction.requests) > 1 else {}
    act = max(prediction.acts, key=prediction.chance_of, default=None)
    kind = {"dialogue_act": act} if act and prediction.chance_of(act) >= 0.5 else {}
    return {**fields, "decision": prediction.decision, **parent, **choices, **priority, **requests, **kind}


def heard_fields(heard: TurnResult | None) -> dict[str, object]:
    hypotheses = as_fields(heard.hypotheses) if heard else []
    english = {"english": as_fields(heard.english)} if heard and heard.english else {}
    return {**prediction_fields(heard.prediction if heard else None), "hypotheses": hypotheses, **english}


def verdict(prediction: Prediction | None) -> Text:
    if prediction is None:
        return Text("nothing said", style="dim")
    decision = (prediction.decision.value, _COLOURS[prediction.decision])
    others = f" (or {', '.join(prediction.choices[1:])})" if prediction.choices else ""
    others += f", in turn {' and '.join(prediction.requests)}" if len(prediction.requests) > 1 else ""
    others += f", priority {prediction.priority}" if prediction.priority else ""
    name = printable(prediction.intent)
    return Text.assemble((name, "bold"), f" {prediction.confidence:.0%} ", decision, printable(others))


def answer(value: object) -> Text:
    text = " ".join(filter(None, value.values())) if isinstance(value, dict) else printable(str(value))
    return Text(text, style="bold") if value else Text("unclear", style="dim")


def print_hypotheses(hypotheses: NBest, indent: int) -> None:
    for hypothesis in hypotheses:
        stdout.print(f"{'':{indent}}{hypothesis.weight:4.0%}  {printable(hypothesis.text)}", style="dim")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(header):
        table.add_column(Text(printable(name)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # A file or a pipe has no width to fit.
    stdout.width = stdout.width if stdout.is_terminal else 1000
    stdout.print(table, "", sep="\n", soft_wrap=False)


def print_scores(kind: str, scores: Mapping[str, Score], f1: Mapping[str, float] | None = None) -> None:
    """Given each row's own `f1`, that is shown in place of macro-F1."""
    shares = {name: (s.accuracy, f1[name] if f1 else s.macro_f1, s.acted, s.misrouted) for name, s in scores.items()}
    rows = ([name, f"{score.rows:,}", *map(percent, shares[name])] for name, score in scores.items())
    print_table([kind, "Rows", "Accuracy", "F1" if f1 else "Macro-F1", "Acted on", "Wrong of those"], rows)
