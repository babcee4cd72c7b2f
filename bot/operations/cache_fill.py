"""Fetching ahead of time whatever a bot would fetch when first needed."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.campaigns.files import load_campaigns
from bot.config.folder import Bot
from bot.dialogue.catalog import build_catalog
from bot.errors import DownloadError
from bot.inference import device
from bot.inference.dialogue_acts import acts_folder
from bot.inference.planning import plan_for
from bot.inference.recognisers import streaming_plans
from bot.inference.remote import local_model
from bot.models.pretrained import encoder_folder
from bot.models.saved import current_model
from bot.models.voices import voice_file
from bot.terminal import warn
from bot.tts.clips import load_clips, voice_of
from bot.tts.synthesis import ESPEAK


def fill_cache(bot: Bot, for_gpu: bool) -> Iterator[tuple[str, str, Path]]:
    """Yields the kind, name and place of each. The CPU's models are among them, since a GPU falls back on it."""
    models, model = bot.config.models, current_model(bot)
    translates = bool(model and model.card.settings.translators)
    wants_gpu = for_gpu or models.device == "cuda" or (models.device == "auto" and device.has_gpu())
    asked_for = (language for campaign in load_campaigns(bot).values() for language in campaign.locales)
    languages = (*bot.config.languages, *asked_for)
    for on in (device.cpu(), *[device.cuda()] * wants_gpu):
        plan = plan_for(bot, model and local_model(bot, model), on, True, languages, translates)
        for recogniser in plan.recognisers:
            yield "recogniser", f"{recogniser.name} in {on.compute_type}", recogniser.folder
        encoder = encoder_folder(models.encoder, bot.folder, on.compute_type)
        yield "encoder", f"{models.encoder} in {on.compute_type}", encoder
    if acts := acts_folder(bot, model.card.settings.encoder if model else models.encoder):
        yield "dialogue acts", "the built-in classifier", acts
    if plan.turn_model:
        yield "turn model", plan.turn_model.name, plan.turn_model
    for recogniser in streaming_plans(bot, languages):
        yield "recogniser", recogniser.name, recogniser.folder
    yield from _voices(bot, languages)
    if model:
        catalog = build_catalog(bot, model.card)
        load_clips(bot, catalog.all_prompts(), catalog.files)
        yield "intent model", model.version, model.folder


def _voices(bot: Bot, languages: Iterable[str]) -> Iterator[tuple[str, str, Path]]:
    for voice in dict.fromkeys(voice_of(bot, language) for language in languages):
        if voice != ESPEAK and not voice.endswith(".onnx"):
            try:
                yield "voice", voice, voice_file(voice)
            except DownloadError as error:
                warn(str(error))
