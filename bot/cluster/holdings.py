"""The models that a replica holds. Each is loaded when a server first asks for it."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from bot.cache.models import translator_folder
from bot.cluster.wire import ModelName, name_of
from bot.config.folder import open_bot
from bot.errors import InferenceError
from bot.inference import device
from bot.inference.engine import Engine, started
from bot.inference.planning import classifier_plan, plan_for, text_translator
from bot.inference.remote import local_model
from bot.inference.worker_process import loaded
from bot.models import current_model, saved_model
from nlu.model import Predictor

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Whether speech is translated, and by what if it comes as text.
Manner = tuple[bool, str | None]
# The current one, one that calls are finishing with, and one that is being replayed.
_MOST_HELD = 3


class Held(Generic[K, T]):
    """The latest few that were asked for. Loading one holds up only those who want it."""

    def __init__(self, load: Callable[[K], T]) -> None:
        self._load = load
        self._held: dict[K, asyncio.Future[T]] = {}

    async def get(self, key: K) -> T:
        known = self._held.pop(key, None)
        loading = self._held[key] = known or asyncio.create_task(asyncio.to_thread(self._load, key))
        try:
            found = await asyncio.shield(loading)
        except Exception:
            self._held.pop(key, None)
            raise
        for oldest in list(self._held)[:-_MOST_HELD]:
            del self._held[oldest]
        return found


class Holdings:
    def __init__(self, folder: Path, on_gpu: bool, cores: int) -> None:
        self._bot = open_bot(folder)
        self.device = device.cuda() if on_gpu else replace(device.cpu(), cores=cores, lanes=cores)
        self.recognisers, self.classifiers = Held(self._recogniser), Held(self._classifier)

    def whisper(self, translates: bool) -> str:
        return device.whisper_for(self._bot.config.models.whisper, self.device, translates)

    def current(self) -> tuple[Manner, ModelName | None]:
        """What servers will be asking for."""
        if not (saved := current_model(self._bot)):
            return (False, None), None
        model = local_model(self._bot, saved)
        return (bool(saved.card.settings.translators), text_translator(self._bot, model)), name_of(model)

    def _recogniser(self, manner: Manner) -> Engine:
        translates, translator = manner
        plan = plan_for(self._bot, None, self.device, True, (), translates)
        return loaded(replace(plan, translator=translator_folder(translator, self._bot.folder) if translator else None))

    def _classifier(self, name: ModelName) -> Predictor:
        model = local_model(self._bot, saved_model(self._bot, name.version))
        if name_of(model) != name:
            raise InferenceError(f"Its model {name.version} is not this bot's. Give both the same STORAGE_URL.")
        if self.device.name == "cuda":
            device.load_cublas()
        predictor = started(classifier_plan(self._bot, model, self.device), self.device)
        predictor.logits(["hello"])
        return predictor
