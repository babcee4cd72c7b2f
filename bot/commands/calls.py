"""bot calls"""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands.options import AsJson, BotFolder, Language, checked_number
from bot.commands.output import print_json, stdout
from bot.commands.tables import print_table
from bot.errors import BotError
from bot.records.entries import Outcome
from bot.terminal import note, printable

if TYPE_CHECKING:
    from bot.records.reading import Fields, Filter
    from collection.store import Store

_LISTED = 20
_OUTCOMES = (*Outcome, "in_progress")


def calls(
    call: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Show this call, by its id or the carrier's.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help=f"The newest so many. A table has {_LISTED} without it.")
    ] = None,
    intent: Annotated[str | None, typer.Option(help="Of the caller's first request.")] = None,
    outcome: Annotated[str | None, typer.Option(help=", ".join(_OUTCOMES))] = None,
    language: Language = None,
    caller: Annotated[str | None, typer.Option(metavar="NUMBER", help="The number that rang.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2026-01-31 or 2026-01-31T09:00, in UTC.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Calls that began before this.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to a new .csv or .jsonl file.")
    ] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Delete this call, or those of --caller, for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking first, at a terminal.")] = False,
    folder: BotFolder = None,
    as_json: AsJson = False,
) -> None:
    """List, show, export or erase stored calls."""
    from bot.config.folder import open_bot
    from bot.records.export import export_calls
    from bot.records.reading import Filter, find_calls, open_records

    if outcome not in (None, *_OUTCOMES):
        raise typer.BadParameter(f"Choose from {', '.join(_OUTCOMES)}.", param_hint="--outcome")
    if erase and (not (call or caller) or export or limit):
        raise typer.BadParameter("--erase takes a call's id or --caller, and no --export or --limit.")
    wanted = Filter(call, intent, outcome, language, checked_number(caller, "--caller"), _time(since), _time(until))
    with open_records(open_bot(folder), must_be_current=erase) as store:
        if erase:
            count = _erase(store, wanted, yes)
            print_json({"erased": count}) if as_json else stdout.print(f"Erased {count:,} call(s).")
        elif export:
            count = export_calls(find_calls(store, wanted, limit, with_turns=True), export)
            print_json({"path": str(export), "calls": count}) if as_json else stdout.print(
                f"Wrote {count:,} call(s) to {export}."
            )
        elif as_json or call:
            for found in find_calls(store, wanted, limit, with_turns=bool(call)):
                print_json(found) if as_json else _show(found)
        else:
            _list(list(find_calls(store, wanted, limit or _LISTED)))


def _time(text: str | None) -> float | None:
    try:
        moment = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise typer.BadParameter(f"Write {text!r} as 2026-01-31 or 2026-01-31T09:00.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None


def _erase(store: "Store", wanted: "Filter", yes: bool) -> int:
    from bot.records.reading import call_ids
    from bot.records.writing import delete_calls
    from bot.review.erasing import erase_labels, labelled_calls

    # Labels outlive their calls, so some may be left of calls that have expired.
    count = len(stored := set(call_ids(store, wanted))) + len(expired := labelled_calls(store, wanted) - stored)
    if not count and wanted.id:
        raise BotError(f"There is no stored call {wanted.id}. `bot calls` lists them.")
    if not count:
        raise BotError(
            "No stored call is from that number, so nothing was erased. A hashed number is found only with the "
            "server's own INTENTLINE_CALLER_KEY, or else its TWILIO_AUTH_TOKEN, in the environment."
        )
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Erase {count:,} call(s) for good?", abort=True, err=True)
    count = delete_calls(store, wanted.condition()) + len(expired)
    erase_labels(store, expired)
    store.scrub()
    return count


def _list(found: "list[Fields]") -> None:
    if not found:
        return note("No stored call matches. Calls are stored as `bot serve` takes them.")
    return print_table(
        ["Call", "Began (UTC)", "Seconds", "Language", "Intent", "Outcome"],
        (
            [
                c["id"],
                c["started_at"][:-1].replace("T", " "),
                f"{c['duration_s'] or 0:.0f}",
                c["language"] or "-",
                c["intent"] or "-",
                c["outcome"],
            ]
            for c in found
        ),
    )


def _show(call: "Fields") -> None:
    def line(who: str, text: object, style: str | None = None) -> None:
        stdout.print(f"{who:8}{printable(str(text))}", style=style)

    stdout.print(
        printable(f"{call['id']} ({call['carrier_call_id']}), {call['started_at']}, model {call['model']}"),
        style="bold",
    )
    for turn in call["turns"]:
        if turn["prompts"]:
            line("bot", ", ".join(turn["prompts"]), "cyan")
        if not turn["hypotheses"]:
            line("caller", "(secret)" if turn["secret"] else f"presses {turn['key']}" if turn["key"] else "(silence)")
        for rank, hypothesis in enumerate(turn["hypotheses"]):
            line(
                "" if rank else "caller", f"{hypothesis['weight']:4.0%}  {hypothesis['text']}", "dim" if rank else None
            )
        if turn["decision"]:
            line("", f"{turn['intent']} {turn['confidence']:.0%} {turn['decision']}: {turn['reason']}", "bold")
        if turn["timings"]:
            line("", ", ".join(f"{name.removesuffix('_ms')} {ms} ms" for name, ms in turn["timings"].items()), "dim")
        if turn["audio"]:
            line("", turn["audio"], "dim")
    if call["last_prompts"]:
        line("bot", ", ".join(call["last_prompts"]), "cyan")
    for name, digits in call["values"].items():
        line("value", f"{name} {digits}")
    for result in call["service_results"]:
        line("service", " ".join(f"{result[key]}" for key in ("intent", "result", "error") if key in result))
    transfer = (
        call["transferred_to"] and f"rang {call['transferred_to']} ({call['transfer_status'] or 'no result yet'})"
    )
    line("outcome", ", ".join(filter(None, [call["outcome"], call["error"], transfer])), "bold")
