"""What a saved model runs with, outside the worker."""

from typing import TYPE_CHECKING

from bot.cache.embeddings import CachedEncoder
from bot.cache.models import encoder_folder
from bot.config.endpoint import endpoint_of
from bot.config.folder import Bot
from bot.inference.device import cpu
from nlu.card import ModelCard
from nlu.classifiers import kind_named
from nlu.endpoint import Endpoint
from nlu.life_cycle import Runtime

if TYPE_CHECKING:
    from nlu.chat import Chat


def chat_with(endpoint: Endpoint | None) -> "Chat | None":
    if not endpoint:
        return None
    from nlu.chat import Chat

    return Chat(endpoint)


def runtime_for_many(bot: Bot, card: ModelCard) -> Runtime:
    """Encodings are cached. An endpoint that fails is an error, since a fallback's answers would pass for its own."""
    kind, settings, lanes = kind_named(card.settings.classifier), card.settings, cpu().lanes
    chat = chat_with(endpoint_of(bot.config.endpoint, settings.base) if kind.remote else None)
    if not kind.uses_encoder:
        return Runtime(lanes=lanes, chat=chat)
    return Runtime(CachedEncoder(encoder_folder(settings.encoder, bot.folder, "int8")).encode, lanes=lanes, chat=chat)
