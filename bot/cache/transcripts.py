"""Labelled recordings as the bot's own recogniser hears them. Each is recognised only once."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asr.hypotheses import MOST_HYPOTHESES
from bot import __version__
from bot.cache.folders import cache_name
from bot.cache.models import whisper_folder
from bot.cache.store import Store, open_store
from bot.call.replay import replay_recordings
from bot.config.folder import Bot
from bot.inference import device
from bot.inference.startup import running_inference
from bot.logs import configure_logs
from bot.terminal import note, progress
from nlu.data import Example, Recording, Transcript
from nlu.errors import DataError


def with_transcripts(
    bot: Bot, examples: Sequence[Example], prefer_audio: bool, beam: int = MOST_HYPOTHESES
) -> list[Example]:
    """Recognise the rows that have no text, or with `prefer_audio` every row that has a recording."""
    spoken = {e.recording: e.place for e in examples if e.recording and (prefer_audio or not e.text)}
    if not spoken:
        if prefer_audio:
            raise DataError("--audio was given, but no row has a recording. Add a column named path.")
        return list(examples)
    digests = {recording: _digest(recording, place) for recording, place in spoken.items()}
    keys = {
        recording: f"{digest} {recording.language or bot.config.call_language()}"
        for recording, digest in digests.items()
    }
    with open_store("transcripts", _recogniser_name(bot, beam)) as store:
        if missing := {recording: key for recording, key in keys.items() if not store.get(key)}:
            note(f"Transcribing {len(missing):,} new recordings")
            asyncio.run(_transcribe(bot, missing, spoken, beam, store))
        found = {
            recording: Transcript(digests[recording], [(t, weight) for t, weight in json.loads(store.get(key) or b"")])
            for recording, key in keys.items()
        }
    return [
        replace(example, transcript=found[example.recording])
        if example.recording and (prefer_audio or not example.text)
        else example
        for example in examples
    ]


def _digest(recording: Recording, place: str) -> str:
    if content := recording.embedded():
        return hashlib.sha256(content).hexdigest()
    try:
        with recording.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise DataError(f"{place}: Cannot read {recording.path}: {error.strerror}.") from error


def _recogniser_name(bot: Bot, beam: int) -> str:
    models = bot.config.models
    on = device.cuda() if models.device != "cpu" and device.has_gpu() else device.cpu()
    whisper = whisper_folder(models.whisper or on.default_whisper, bot.folder, on.compute_type)
    changed = (whisper / "model.bin").stat().st_mtime_ns
    return cache_name(whisper.name, str(whisper), changed, sorted(models.vosk.items()), beam, __version__)


async def _transcribe(
    bot: Bot, keys: Mapping[Recording, str], places: Mapping[Recording, str], beam: int, store: Store
) -> None:
    """A bad recording is reported at the end, so that the work on the others is kept."""
    configure_logs(logging.WARNING)
    problems = []
    async with running_inference(bot, None, live=False, beam=beam) as running:
        with progress() as bar:
            task = bar.add_task("Transcribing", total=len(keys))
            async for recording, heard in replay_recordings(running.inference, keys, bot.config.call_language()):
                if isinstance(heard, Exception):
                    problems.append(f"{places[recording]}: {heard}")
                else:
                    hypotheses = [(h.text, h.weight) for h in (heard.hypotheses if heard else ())]
                    store.put([(keys[recording], json.dumps(hypotheses).encode())])
                bar.advance(task)
    if problems:
        raise DataError("\n".join([f"{len(problems):,} recording(s) could not be used:", *problems[:10]]))
