"""Making a conversation test from a call. It expects what the bot did, and stops before the first secret."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Any

from bot.call.typed import CallerAnswered
from bot.config.templates import as_yaml
from bot.conversations.schema import FORMAT_VERSION
from bot.conversations.transcript import Transcript
from bot.dialogue.catalog import PromptCatalog
from bot.errors import BotError
from bot.records.reading import Fields
from bot.terminal import note, warn
from nlu.values.placeholders import PLACEHOLDER
from telephony.line import Expect

# Whether these are played depends on timing or on settings, and not on what the caller says.
_INCIDENTAL = ("hold", "recording_notice", "choose_language", "digit")


def check_new(path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml") or path.exists():
        raise BotError(f"Cannot save a test as {path}. Give a new file's name that ends in .yaml.")


def save_typed(
    path: Path, transcript: Transcript, setting: Fields, answers: Sequence[Fields], secrets: Iterable[str]
) -> None:
    turns: list[Fields | None] = []
    for exchange in transcript.exchanges[1:]:
        given = next(event for event in exchange.events if isinstance(event, CallerAnswered))
        values = ({k: v for k, v in each.values.items() if k not in secrets} for each in exchange.requests)
        service = [{"intent": each.intent, "values": own} for each, own in zip(exchange.requests, values, strict=True)]
        ending = exchange.ending
        ended = {} if not ending else {"transfer": ending.targets[0]} if ending.targets else {"hang_up": True}
        said = [each.text for each in given.turn.hypotheses]
        turns.append(
            None
            if given.secret or given.may_be_secret
            else _turn(said, given.turn.keys, exchange.prompts, service=service, **ended)
        )
    used = sum(len(exchange.requests) for exchange in transcript.exchanges[: 1 + len(list(takewhile(bool, turns)))])
    _write(path, setting, answers[:used], turns)


def save_stored(path: Path, call: Fields, catalog: PromptCatalog) -> None:
    """The service's answers were not stored, so each is made up from the reply that followed it."""
    stored = call["turns"]
    turns: list[Fields | None] = []
    following = [*(turn["prompts"] for turn in stored[1:]), call["last_prompts"]]
    keys = ""
    for at, (turn, prompts) in enumerate(zip(stored, following, strict=False)):
        keys += turn["key"] or ""
        later = stored[at + 1] if at + 1 < len(stored) else None
        goes_on = later and (later["continues"] or later["expected"] in (Expect.KEYPAD, Expect.LAST_KEY))
        if turn["secret"]:
            turns.append(None)
        elif not goes_on and (turn["expected"] != Expect.NOTHING or turn["continues"]):
            turns.append(_turn([each["text"] for each in turn["hypotheses"]], keys, prompts))
        keys = keys if goes_on else ""
    language = stored[0]["language"] if stored else call["language"]
    # A key chooses the language only in a call that begins with none.
    is_chosen = any(
        name == "greeting" for turn, prompts in zip(stored, following, strict=False) if turn["key"] for name in prompts
    )
    began = datetime.fromisoformat(call["started_at"])
    setting = {"name": f"call {call['id']}", "language": None if is_chosen else language, "now": began}
    replies = [name for prompts in following for name in prompts if name.startswith("reply.")]
    _write(path, setting, list(_made_up_answers(call, replies, catalog.prompts.get(language, {}))), turns)


def _made_up_answers(call: Fields, replies: list[str], prompts: Mapping[str, Any]) -> Iterator[Fields]:
    for result in call["service_results"]:
        own = f"reply.{result['intent']}"
        if result["result"] != "answered":
            yield {"transfer": True} if result["result"] == "transfer" else {"fails": True}
            continue
        name = next((name for name in replies if name == own or name.startswith(f"{own}.")), own)
        replies = replies[replies.index(name) + 1 :] if name in replies else replies
        wanted = PLACEHOLDER.findall(prompts[name].text) if name in prompts else []
        chosen = {"reply": name.removeprefix(f"{own}.")} if name != own else {}
        yield {**chosen, "values": {key: 1 for key, _ in wanted if key not in call["values"]}}


def _turn(said: Sequence[str], keys: str, prompts: Sequence[str], **expected: object) -> Fields:
    given = (
        {"say": said[0] if len(said) == 1 else list(said)} if said else {"keys": keys} if keys else {"silence": True}
    )
    expected = {"prompts": [name for name in prompts if name not in _INCIDENTAL], **expected}
    return given | ({"expect": kept} if (kept := {key: value for key, value in expected.items() if value}) else {})


def _write(path: Path, setting: Fields, answers: Sequence[Fields], turns: Sequence[Fields | None]) -> None:
    kept = list(takewhile(bool, turns))
    if not any(turn and "expect" in turn for turn in kept):
        raise BotError("No test was saved, since the bot answered no turn that could be kept.")
    if len(kept) < len(turns):
        warn(f"Turn {len(kept) + 1} was secret, so the test ends before it. Add the rest with a made-up number.")
    setting = {key: value for key, value in setting.items() if value}
    test = setting | {"now": setting["now"].isoformat(timespec="minutes")} | ({"service": answers} if answers else {})
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(as_yaml({"version": FORMAT_VERSION, "tests": [test | {"turns": kept}]}) + "\n")
    note(f"Wrote {path}. It holds the caller's words, so read it before you share it")
