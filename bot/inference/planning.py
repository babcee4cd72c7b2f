"""Finding, and if need be fetching, what a worker or a replica is to load."""

from collections.abc import Sequence

from bot.config.folder import Bot
from bot.inference.device import Device
from bot.inference.dialogue_acts import acts_folder
from bot.inference.plan import ClassifierPlan, WorkerPlan
from bot.inference.recognisers import streaming_name, worker_plans
from bot.inference.translation import ENDPOINT, served_translator
from bot.models.pretrained import encoder_folder, translator_folder
from bot.models.saved import SavedModel
from bot.models.turn_model import turn_model_file
from nlu.classifiers import kind_named


def plan_for(
    bot: Bot, model: SavedModel | None, on: Device, live: bool, languages: Sequence[str], translates: bool
) -> WorkerPlan:
    models = bot.config.models
    translator, recognisers = text_translator(bot, model), worker_plans(bot, languages, on, translates)
    tells_ends = all(plan.kind.traits.tells_sentence_ends for plan in recognisers)
    wants_turn_model = live and (not tells_ends or any(streaming_name(bot, tag) for tag in languages))
    return WorkerPlan(
        on,
        recognisers,
        classifier_plan(bot, model, on) if model else None,
        turn_model_file(models.turn, bot.folder) if wants_turn_model else None,
        (),
        translates,
        translator_folder(translator, bot.folder) if translator else None,
    )


def classifier_plan(bot: Bot, model: SavedModel, on: Device, with_acts: bool = True) -> ClassifierPlan:
    settings = model.card.settings
    acts = acts_folder(bot, settings.encoder) if with_acts else None
    uses_encoder = acts or kind_named(settings.classifier).uses_encoder
    encoder = encoder_folder(settings.encoder, bot.folder, on.compute_type) if uses_encoder else None
    return ClassifierPlan(model.version, model.folder, encoder, model.thresholds, acts)


def text_translator(bot: Bot, model: SavedModel | None) -> str | None:
    """For what Whisper does not hear. Never the endpoint, since a worker cannot tell which turns are secret."""
    models = bot.config.models
    names = model.card.settings.translators if model and (models.vosk or models.recogniser) else ()
    return served_translator([name for name in names if name != ENDPOINT])
