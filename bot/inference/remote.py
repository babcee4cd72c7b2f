"""A model that asks an endpoint, with the local one's answer to fall back on.

The worker holds only the local model. A call asks the endpoint itself, so the worker is free while it waits.
"""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import structlog

from bot.config.endpoint import endpoint_of
from bot.config.folder import Bot
from bot.inference.jobs import TurnResult, request_of
from bot.inference.runtime import chat_with
from bot.models.saved import SavedModel, model_in
from nlu.classifiers import kind_named
from nlu.data.examples import Request
from nlu.errors import EndpointError
from nlu.model import FALLBACK, IntentModel
from nlu.prediction.classifier import Runtime
from nlu.prediction.decision import Decision, Prediction

# After this many failures in a row, callers are spared the wait for a while.
_FAILURES_BEFORE_COOLDOWN, _COOLDOWN_S = 3, 30
_MOST_WAITING = 256

log = structlog.get_logger()


def local_model(bot: Bot, saved: SavedModel) -> SavedModel:
    """The model itself, or the one that it falls back on, which has thresholds of its own."""
    is_remote = kind_named(saved.card.settings.classifier).remote
    return model_in(bot, saved.version, saved.folder / FALLBACK) if is_remote else saved


def _log_failure(problem: str) -> None:
    log.warning("the local model answered", error=problem)


class RemoteClassifier:
    def __init__(
        self,
        bot: Bot,
        saved: SavedModel,
        on_call: bool,
        on_failure: Callable[[str], None] = _log_failure,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        chat = chat_with(endpoint_of(bot.config.endpoint, saved.card.settings.base, on_call))
        self._predictor, self._thresholds = IntentModel.load(saved.folder).start(Runtime(chat=chat)), saved.thresholds
        self._on_failure, self._clock = on_failure, clock
        self._failures, self._cooldown_until = 0, 0.0
        self._threads = ThreadPoolExecutor(_MOST_WAITING)

    def predict(self, request: Request, local: Prediction) -> Prediction:
        if self._clock() >= self._cooldown_until:
            try:
                (prediction,) = self._predictor.predict([request], self._thresholds)
            except EndpointError as error:
                self._failures += 1
                self._cooldown_until = self._clock() + _COOLDOWN_S * (self._failures >= _FAILURES_BEFORE_COOLDOWN)
                self._on_failure(str(error))
            else:
                self._failures = 0
                return _with_local_findings(prediction, local)
        return replace(local, reason=f"{local.reason}, by the local model as the endpoint failed")

    async def reconsider(self, heard: TurnResult) -> TurnResult:
        if not (local := heard.prediction):
            return heard
        began, request = self._clock(), request_of(heard.english or heard.hypotheses)
        # The context names the call in the log.
        asking = self._threads.submit(contextvars.copy_context().run, self.predict, request, local)
        prediction = await asyncio.wrap_future(asking)
        classify_ms = heard.timings.classify_ms + round(1000 * (self._clock() - began))
        return replace(heard, prediction=prediction, timings=replace(heard.timings, classify_ms=classify_ms))


def _with_local_findings(remote: Prediction, local: Prediction) -> Prediction:
    """The endpoint names one intent. Either model can raise a priority intent."""
    requests = local.requests if len(local.requests) > 1 else (remote.intent,) * (remote.decision is Decision.ACT)
    alert = remote if remote.priority_is_sure or not local.priority else local
    return replace(
        remote, acts=local.acts, requests=requests, priority=alert.priority, priority_is_sure=alert.priority_is_sure
    )


def remote_classifier(
    bot: Bot, saved: SavedModel, on_call: bool, on_failure: Callable[[str], None] = _log_failure
) -> RemoteClassifier | None:
    """Taking `endpoint` out of bot.yaml stops any text from leaving, and calls go on with the local model."""
    asks = kind_named(saved.card.settings.classifier).remote and bot.config.endpoint
    return RemoteClassifier(bot, saved, on_call, on_failure) if asks else None
