"""Classifying text in this process, for commands that hear nothing."""

from collections.abc import Callable

from bot.cache.models import encoder_folder
from bot.config.folder import Bot
from bot.models import SavedModel
from nlu.data import Request
from nlu.decision import Prediction
from nlu.encoder import load_encoder
from nlu.model import IntentModel


def text_classifier(bot: Bot, saved: SavedModel) -> Callable[[Request], Prediction]:
    model = IntentModel.load(saved.folder)
    encoder = load_encoder(encoder_folder(saved.card.settings.encoder, bot.folder, "int8"))
    return lambda request: model.predict([request], encoder.encode, saved.thresholds)[0]
