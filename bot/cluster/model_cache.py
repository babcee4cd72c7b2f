"""The models that a replica holds. Any but the current one is loaded when a server first asks for it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from bot.cluster.sizing import Sizing
from bot.config.folder import open_bot
from bot.errors import InferenceError
from bot.inference import device
from bot.inference.cluster.protocol import ModelName, name_of
from bot.inference.engine import Engine
from bot.inference.interpreting import load_interpreter
from bot.inference.planning import classifier_plan, plan_for, text_translator
from bot.inference.remote import local_model
from bot.inference.worker_process import loaded
from bot.models.pretrained import translator_folder
from bot.models.saved import SavedModel, current_model, registry_of, saved_model
from nlu.interpreter import Interpreter

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Whether speech is translated, by what if it comes as text, and its languages.
RecogniserKey = tuple[bool, str | None, frozenset[str]]
# The current one, one that calls are finishing with, and one that is being replayed.
_MOST_HELD = 3
_FOLLOW_EVERY_S = 1


class CachedModel(Generic[K, T]):
    """The latest few that were asked for. Loading one holds up only those who want it."""

    def __init__(self, load: Callable[[K], T]) -> None:
        self._load = load
        self._held: dict[K, asyncio.Future[T]] = {}

    def keys(self) -> list[K]:
        return list(self._held)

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


class ModelCache:
    def __init__(self, sizing: Sizing) -> None:
        self._bot, self.device = open_bot(Path(sizing.bot)), sizing.device()
        self._engines, self.classifiers = CachedModel(self._recogniser), CachedModel(self._classifier)

    async def engine(self, translates: bool, translator: str | None, languages: Iterable[str] = ()) -> Engine:
        """Any that has the languages will do. A new one has all those of the others, which it can then replace."""
        wanted = frozenset((*self._bot.config.languages, *languages))
        alike = [key for key in self._engines.keys() if key[:2] == (translates, translator)]  # noqa: SIM118
        enough = sorted((key for key in alike if wanted <= key[2]), key=lambda key: len(key[2]))
        wider = (translates, translator, wanted.union(*(key[2] for key in alike)))
        return await self._engines.get(enough[0] if enough else wider)

    async def follow_current(self, load: Callable[[SavedModel | None], Awaitable[None]]) -> None:
        """Load what the current model needs, now and at each switch, so that no caller has to wait for it."""
        registry = registry_of(self._bot)

        async def follow(loaded: Hashable) -> None:
            while True:
                await asyncio.sleep(_FOLLOW_EVERY_S)
                # A server that asks for it is told why it failed.
                with suppress(Exception):
                    if (stamp := await asyncio.to_thread(registry.stamp)) != loaded:
                        loaded = stamp
                        await load(await asyncio.to_thread(current_model, self._bot))

        first = registry.stamp()
        await load(current_model(self._bot))
        self._following = asyncio.create_task(follow(first))

    async def recogniser_for(self, saved: SavedModel | None) -> None:
        await self.engine(bool(saved and saved.card.settings.translators), text_translator(self._bot, saved))

    async def classifier_for(self, saved: SavedModel | None) -> None:
        if saved:
            await self.classifiers.get(name_of(local_model(self._bot, saved)))

    def _recogniser(self, key: RecogniserKey) -> Engine:
        translates, translator, languages = key
        plan = plan_for(self._bot, None, self.device, True, sorted(languages), translates)
        return loaded(replace(plan, translator=translator_folder(translator, self._bot.folder) if translator else None))

    def _classifier(self, name: ModelName) -> Interpreter:
        model = local_model(self._bot, saved_model(self._bot, name.version))
        if name_of(model) != name:
            raise InferenceError(f"Its model {name.version} is not this bot's. Give both the same STORAGE_URL.")
        if self.device.name == "cuda":
            device.load_cublas()
        interpreter = load_interpreter(classifier_plan(self._bot, model, self.device), self.device)
        interpreter.warm_up()
        return interpreter
