"""Putting a prepared bot to work, and letting the one before it finish its calls."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial

from bot import metrics
from bot.call.endpointing import wait_ms
from bot.call.line import CallSetup
from bot.campaigns.recognition import transcriber
from bot.dialogue.capture import may_be_secret
from bot.inference.startup import Running, running_inference
from bot.records.recorder import Recorder
from bot.server.admission import Admission
from bot.server.preparation import Prepared
from bot.server.switchboard import Observer, Shift, Switchboard
from bot.store.database import has_store, open_store
from bot.voice.clips import voice_of
from bot.voice.speaker import Speaker
from collection.desk import Desk
from telephony.line import Prompt

_RETIRE_POLL_S = 0.5


@dataclass(frozen=True, eq=False)
class _Models:
    # What they were started for. A change that leaves this alone needs no second worker.
    settings: object
    running: Running
    stack: AsyncExitStack


class Shifts:
    """`switchboard` exists once the first shift has begun."""

    switchboard: Switchboard

    def __init__(self, observe: Observer) -> None:
        self._observe = observe
        self._speaker = Speaker()
        self._stack = AsyncExitStack()
        # The last is in use for new calls.
        self._models: list[_Models] = []
        self._retiring: set[asyncio.Task[None]] = set()
        self._recorder: Recorder | None = None
        self._desk: Desk | None = None

    async def begin(self, prepared: Prepared) -> None:
        """Whatever can fail is done before anything is changed."""
        config, script = prepared.bot.config, prepared.script
        asked_for = [language for campaign in prepared.campaigns.values() for language in campaign.editions]
        voices = {language: voice_of(prepared.bot, language) for language in config.languages}
        models = await self._models_for(prepared, [*config.languages, *asked_for])
        running, transcribe = models.running, transcriber(prepared.bot, models.running, asked_for)
        try:
            for language, voice in voices.items() if script.improvises else ():
                await self._speaker.speak(voice, language, "1")
            if prepared.campaigns and not self._desk:
                store = await asyncio.to_thread(self._stack.enter_context, open_store(prepared.bot.folder))
                desk = Desk(store, {}, transcribe)
                await self._stack.enter_async_context(desk.staffed())
                self._desk = desk
            if self._desk:
                await self._desk.run(prepared.campaigns, transcribe)
        except BaseException:
            if models not in self._models:
                await models.stack.aclose()
            raise

        async def synthesise(prompt: Prompt) -> bytes:
            return await self._speaker.speak(voices[prompt.language], prompt.language, prompt.text)

        setup = CallSetup(
            running.inference,
            partial(wait_ms, script.words),
            prepared.clips,
            synthesise=synthesise,
            may_be_secret=partial(may_be_secret, script),
        )
        self._switch_to(prepared, Shift(script, setup), models)

    async def close(self) -> None:
        for task in self._retiring:
            task.cancel()
        await asyncio.gather(*self._retiring, return_exceptions=True)
        await self._stack.aclose()
        await self._speaker.close()
        for models in self._models:
            await models.stack.aclose()
        if self._recorder:
            await asyncio.to_thread(self._recorder.close)

    async def _models_for(self, prepared: Prepared, languages: list[str]) -> _Models:
        config, model = prepared.bot.config, prepared.model
        settings = (config.models, config.max_calls, set(languages), model.version, model.card, model.thresholds)
        if self._models and self._models[-1].settings == settings:
            return self._models[-1]
        stack = AsyncExitStack()
        running = await stack.enter_async_context(
            running_inference(prepared.bot, model, live=True, languages=languages)
        )
        return _Models(settings, running, stack)

    def _switch_to(self, prepared: Prepared, shift: Shift, models: _Models) -> None:
        config = prepared.bot.config
        max_calls = config.max_calls or models.running.device.default_max_calls
        if not self._models:
            admission = Admission(
                max_calls, lambda: self._newest.worker.ready, lambda: self._newest.inference.scheduler.overloaded
            )
            self.switchboard = Switchboard(shift, admission, self._observe)
            metrics.WORKER_READY.set_function(lambda: self._newest.worker.ready)
            metrics.QUEUE_DEPTH.set_function(
                lambda: sum(each.running.inference.scheduler.depth for each in self._models)
            )
        elif models is not self._models[-1]:
            task = asyncio.create_task(self._retire(self._models[-1]))
            self._retiring.add(task)
            task.add_done_callback(self._retiring.discard)
        if models not in self._models:
            self._models.append(models)
        # With records off, those that were kept earlier must still expire.
        if not self._recorder and (config.records.enabled or has_store(prepared.bot.folder)):
            self._recorder = Recorder(prepared.bot.folder, config.records.keep_days)
        board = self.switchboard
        if self._recorder:
            self._recorder.keep_days, board.recorder = config.records.keep_days, self._recorder.keep
        board.shift, board.desk, board.admission.max_calls = shift, self._desk, max_calls

    @property
    def _newest(self) -> Running:
        return self._models[-1].running

    async def _retire(self, models: _Models) -> None:
        def in_use() -> bool:
            return any(shift.setup.inference is models.running.inference for shift in self.switchboard.calls_by_shift)

        while in_use():  # noqa: ASYNC110
            await asyncio.sleep(_RETIRE_POLL_S)
        await models.stack.aclose()
        self._models.remove(models)
