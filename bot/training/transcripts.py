"""Labelled recordings as the bot's own recogniser hears them. Each is recognised only once."""

import asyncio
import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asr.hypotheses import MOST_HYPOTHESES
from asr.language import language_code
from bot import __version__
from bot.cache.folders import cache_name
from bot.cache.results import ResultCache, open_results
from bot.call.replay import languages_of, replay_recordings
from bot.config.environment import inference_url
from bot.config.folder import Bot
from bot.inference import device
from bot.inference.jobs import request_of
from bot.inference.recognisers import streaming_plans, worker_plans
from bot.inference.startup import running_inference
from bot.logs import configure_logs
from bot.terminal import note, progress
from nlu.data.examples import Example, Recording, Transcript
from nlu.errors import DataError


def with_transcripts(
    bot: Bot, examples: Sequence[Example], prefer_audio: bool, beam: int = MOST_HYPOTHESES, translates: bool = False
) -> list[Example]:
    """Recognise the rows that have no text, or with `prefer_audio` every row that has a recording."""
    spoken = {e.recording: e.place for e in examples if e.recording and (prefer_audio or not e.text)}
    if not spoken:
        if prefer_audio:
            raise DataError("--audio was given, but no row has a recording. Add a column named path.")
        return list(examples)
    digests = {recording: _digest(recording, place) for recording, place in spoken.items()}
    recognisers = _recognisers(bot, languages_of(spoken, bot.config.languages), translates)

    def key_of(recording: Recording) -> str:
        codes = map(language_code, languages_of([recording], bot.config.languages))
        language = recording.language or bot.config.call_language()
        return f"{digests[recording]} {language} {[recognisers[code] for code in codes]}"

    keys = {recording: key_of(recording) for recording in digests}
    name = cache_name("heard", beam, translates, sorted(bot.config.vocabulary.items()), __version__)
    with open_results("transcripts", name) as store:
        if missing := {recording: key for recording, key in keys.items() if not store.get(key)}:
            note(f"Transcribing {len(missing):,} new recordings")
            asyncio.run(_transcribe(bot, missing, spoken, beam, translates, store))
        found = {each: _transcript(digests[each], store.get(key) or b"", translates) for each, key in keys.items()}
    return [
        replace(e, transcript=found[e.recording]) if e.recording and (prefer_audio or not e.text) else e
        for e in examples
    ]


def _transcript(digest: str, stored: bytes, translates: bool) -> Transcript:
    lists = json.loads(stored) if translates else [json.loads(stored)]
    return Transcript(digest, *([(text, weight) for text, weight in each] for each in lists))


def _digest(recording: Recording, place: str) -> str:
    if content := recording.embedded():
        return hashlib.sha256(content).hexdigest()
    try:
        with recording.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise DataError(f"{place}: Cannot read {recording.path}: {error.strerror}.") from error


def _recognisers(bot: Bot, languages: Sequence[str], translates: bool) -> dict[str, object]:
    """By a language's code, what tells its recogniser from any other."""
    if url := inference_url():
        return asyncio.run(_clusters_recognisers(bot, url, languages, translates))
    on = device.cuda() if bot.config.models.device != "cpu" and device.has_gpu() else device.cpu()
    found = defaultdict(list)
    for plan in (*worker_plans(bot, languages, on, translates), *streaming_plans(bot, languages)):
        for code in map(language_code, plan.codes):
            found[code].append((str(plan.folder), max(file.stat().st_mtime_ns for file in plan.folder.iterdir())))
    return dict(found)


async def _clusters_recognisers(bot: Bot, url: str, languages: Sequence[str], translates: bool) -> dict[str, object]:
    async with running_inference(bot, None, live=False, languages=languages, translates=translates) as running:
        table, compute_type = running.inference.recognisers, running.device.compute_type
        return {language_code(tag): (url, table.name(tag), compute_type) for tag in languages}


async def _transcribe(
    bot: Bot,
    keys: Mapping[Recording, str],
    places: Mapping[Recording, str],
    beam: int,
    translates: bool,
    store: ResultCache,
) -> None:
    """A bad recording is reported at the end, so that the work on the others is kept."""
    configure_logs(logging.WARNING)
    problems = []
    languages = languages_of(keys, bot.config.languages)
    async with running_inference(bot, None, False, beam, languages, translates) as running:
        with progress() as bar:
            task = bar.add_task("Transcribing", total=len(keys))
            async for recording, heard in replay_recordings(running.inference, keys, bot.config.call_language()):
                if isinstance(heard, Exception):
                    problems.append(f"{places[recording]}: {heard}")
                else:
                    hypotheses = request_of(heard.hypotheses if heard else ())
                    english = request_of(heard.english if heard else ())
                    # Speech that was in English, or that Whisper did not hear, comes back as it was.
                    both = [hypotheses, english if heard and heard.latest.english else []]
                    store.put([(keys[recording], json.dumps(both if translates else hypotheses).encode())])
                bar.advance(task)
    if problems:
        raise DataError("\n".join([f"{len(problems):,} recording(s) could not be used:", *problems[:10]]))
