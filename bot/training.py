"""From a bot's examples to its current model."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.cache.models import encoder_folder
from bot.call.replay import replay_recordings
from bot.child import run_in_child
from bot.config.folder import Bot
from bot.inference.startup import running_inference
from bot.logs import configure_logs
from bot.models import CurrentModel, add_model, current_model, training_lock
from bot.terminal import note, progress, warn
from nlu.data import Example, read_examples, with_known_intents
from nlu.errors import DataError
from nlu.labels import OUT_OF_SCOPE


def trained_model(bot: Bot) -> CurrentModel:
    """The current model, trained now if there is none. Any difference from bot.yaml is reported."""
    if not (model := current_model(bot)):
        with training_lock(bot):
            if not (model := current_model(bot)):
                note("This bot has no model yet, so one is being trained from its examples")
                return train_bot(bot, [])
    _report_mismatch(bot, model)
    return model


def train_bot(bot: Bot, files: Sequence[Path], prefer_audio: bool = False) -> CurrentModel:
    own = bot.example_files()
    given = {file.resolve(): file for file in [*own, *files]}.values()
    examples = with_known_intents((e for file in given for e in _examples_in(file, file in files)), bot.config.intents)
    if spoken := [example for example in examples if example.recording and (prefer_audio or not example.text)]:
        written = [example for example in examples if not example.recording or (example.text and not prefer_audio)]
        examples = written + asyncio.run(_transcribed(bot, spoken))
    if len({example.intent for example in examples} - {OUT_OF_SCOPE}) < 2:
        raise DataError(
            "Training needs examples of at least two intents. Put a CSV file with the columns text and intent "
            f"in {bot.folder / 'data'}, or run `bot train FILE`."
        )
    parents = {name: intent.parent for name, intent in bot.config.intents.items()}
    examples = [replace(example, parent=parents.get(example.intent) or example.parent) for example in examples]
    name = bot.config.models.encoder
    encoder = encoder_folder(name, bot.folder, "int8")
    model = add_model(bot, partial(run_in_child, _fit, examples, name, encoder))
    _report_mismatch(bot, model)
    return model


def _examples_in(file: Path, was_named: bool) -> list[Example]:
    examples = read_examples(file)
    if was_named and not examples:
        raise DataError(f"{file} has a header but no examples.")
    return examples


async def _transcribed(bot: Bot, examples: Sequence[Example]) -> list[Example]:
    """Every hypothesis becomes an example, so the model learns the recogniser's mistakes."""
    configure_logs(logging.WARNING)
    transcribed: list[Example] = []
    async with running_inference(bot, None, live=False) as running:
        recordings = [example.recording for example in examples if example.recording]
        outcomes = replay_recordings(running.inference, recordings, bot.call_language())
        with progress() as bar:
            for example in bar.track(examples, description="Transcribing"):
                _, heard = await anext(outcomes)
                if isinstance(heard, Exception):
                    raise DataError(f"{example.place}: {heard}")
                if not heard:
                    warn(f"{example.place} was left out: its recording has no speech.")
                transcribed += [replace(example, text=h.text) for h in (heard.hypotheses if heard else ())]
    return transcribed


def _fit(examples: Sequence[Example], encoder_name: str, encoder: Path, target: Path) -> None:
    from bot.cache.embeddings import encode_with_cache
    from nlu.training import fit

    fit(examples, encoder_name, partial(encode_with_cache, encoder)).save(target)


def _report_mismatch(bot: Bot, model: CurrentModel) -> None:
    trained, configured = set(model.card.intents), set(bot.config.intents or model.card.intents)
    if added := sorted(configured - trained):
        warn(f"Model {model.version} cannot recognise {', '.join(added)}. Add examples to data/ and run `bot train`.")
    if removed := sorted(trained - configured):
        warn(f"Model {model.version} still predicts {', '.join(removed)}, which bot.yaml lacks. Run `bot train`.")
    if model.card.encoder != bot.config.models.encoder:
        warn(f"Model {model.version} keeps its own encoder, {model.card.encoder}, until you run `bot train`.")
