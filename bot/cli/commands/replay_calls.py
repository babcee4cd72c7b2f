"""bot replay, for stored calls"""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from asr.hypotheses import Hypothesis, NBest
from asr.language import LanguageChoice
from asr.recogniser import Recognition
from bot.call.replay import replay_audio
from bot.cli.output import heard_fields, print_json, stdout, verdict
from bot.config.folder import Bot
from bot.errors import EXPLAINED, BotError
from bot.inference.backend import Inference
from bot.inference.jobs import Job, JobPriority, TurnResult
from bot.inference.startup import running_inference
from bot.inference.translation import COLUMN, with_english
from bot.models.saved import saved_model
from bot.records.reading import Fields, Filter, find_calls, open_records
from bot.records.writing import audio_key
from bot.terminal import complain, note, printable
from bot.training.pipeline import trained_model
from collection.store import AudioStore
from nlu.data.examples import Example
from telephony.audio import LINE_RATE, Audio
from telephony.files import read_audio


def replay_calls(
    bot: Bot, version: str | None, ids: Sequence[str | None], limit: int | None, only_changed: bool, as_json: bool
) -> int:
    """An id of None stands for all calls. Returns how many could not be replayed."""
    failures, requests = 0, []

    def fail(path: str | None, error: Exception) -> None:
        nonlocal failures
        failures += 1
        print_json({"path": path, "error": str(error)}) if as_json else complain(str(error))

    with open_records(bot) as store:
        for name in ids:
            try:
                for call in find_calls(store, Filter(name), limit, with_turns=True):
                    requests += [(call, parts) for parts in _requests(call["turns"])]
            except EXPLAINED as error:
                fail(name, error)
    if not requests:
        note("There is no stored request to replay.")
        return failures
    model = saved_model(bot, version) if version else trained_model(bot)
    unrecorded = (parts[-1] for _, parts in requests if not _has_audio(parts))
    said = [(turn["hypotheses"][0]["text"], turn["language"]) for turn in unrecorded]
    served = [name for name in model.card.settings.translators if name != COLUMN]
    rows = with_english(bot, [Example(text, "", language) for text, language in said], served, to_teach=False)
    english = {key: tuple(Hypothesis(*pair) for pair in row.english) for key, row in zip(said, rows, strict=True)}

    async def run() -> int:
        changes = 0
        languages = [parts[-1]["language"] for _, parts in requests if _has_audio(parts)]
        async with running_inference(bot, model, live=False, languages=languages) as running:
            at_once = running.inference.scheduler.full_load
            for batch in (requests[start : start + at_once] for start in range(0, len(requests), at_once)):
                results = await asyncio.gather(
                    *(_hear(running.inference, store.audio, call, parts, english) for call, parts in batch),
                    return_exceptions=True,
                )
                for (call, parts), heard in zip(batch, results, strict=True):
                    if isinstance(heard, EXPLAINED):
                        fail(f"{call['id']}/{parts[-1]['turn']}", heard)
                    elif isinstance(heard, BaseException):
                        raise heard
                    else:
                        changes += _show(call, parts, heard, only_changed, as_json)
        return changes

    note(f"Model {model.version} would change {asyncio.run(run()):,} of {len(requests):,} decisions.")
    return failures


def _requests(turns: Sequence[Fields]) -> list[list[Fields]]:
    """Each whole request that was decided on, as the turns that it was spoken in."""
    groups: list[list[Fields]] = []
    for turn in turns:
        if turn["continues"] and groups:
            groups[-1].append(turn)
        else:
            groups.append([turn])
    return [parts for parts in groups if parts[-1]["decision"] and parts[-1]["hypotheses"]]


def _has_audio(parts: Sequence[Fields]) -> bool:
    return all(part["audio"] for part in parts)


def _audio_of(recordings: AudioStore, call: Fields, turn: Fields) -> Audio:
    try:
        return read_audio(Path(turn["audio"]), content=recordings.read(audio_key(call["id"], turn["turn"])))
    except OSError as error:
        raise BotError(f"Cannot read {turn['audio']}: {error.strerror}.") from error


async def _hear(
    inference: Inference,
    recordings: AudioStore,
    call: Fields,
    parts: Sequence[Fields],
    english: Mapping[tuple[str, str], NBest],
) -> TurnResult | None:
    """From the audio where it was recorded, and otherwise from the stored hypotheses."""
    language = LanguageChoice(parts[-1]["language"])
    if _has_audio(parts):
        samples = [(await asyncio.to_thread(_audio_of, recordings, call, part)).samples for part in parts]
        return await replay_audio(inference, Audio(np.concatenate(samples), LINE_RATE), language)
    hypotheses = tuple(Hypothesis(**hypothesis) for hypothesis in parts[-1]["hypotheses"])
    stored = Recognition(hypotheses, language, english[hypotheses[0].text, language.current])
    heard = await inference.scheduler.submit(Job(stored, (), inference.model_version), JobPriority.FINISHED).result
    return await inference.reconsider(heard) if inference.reconsider else heard


def _show(call: Fields, parts: Sequence[Fields], heard: TurnResult | None, only_changed: bool, as_json: bool) -> bool:
    turn, fields = parts[-1], heard_fields(heard)
    before = {key: turn[key] for key in ("intent", "confidence", "decision")} | {"model": call["model"]}
    # Which intent a rejected request was nearest to makes no difference to a caller.
    is_rerouted = fields["intent"] != turn["intent"] and turn["decision"] != "reject"
    changed = fields["decision"] != turn["decision"] or is_rerouted
    path, source = f"{call['id']}/{turn['turn']}", "audio" if _has_audio(parts) else "hypotheses"
    if only_changed and not changed:
        return False
    if as_json:
        where = {"path": path, "call": call["id"], "turn": turn["turn"], "language": turn["language"], "source": source}
        print_json({**where, **fields, "before": before, "changed": changed})
    else:
        was = f"was {printable(turn['intent'])} {turn['confidence']:.0%} {turn['decision']}" if changed else "unchanged"
        stdout.print(f"{path} ", verdict(heard.prediction if heard else None), f" {was}")
        stdout.print(f"  {printable(turn['hypotheses'][0]['text'])}", style="dim")
    return bool(changed)
