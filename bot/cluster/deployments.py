"""Recognition and classification as Ray Serve deployments. The first takes the request, and asks the second."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pydantic import ValidationError
from ray import serve
from ray.exceptions import RayTaskError
from starlette.requests import Request
from starlette.responses import Response

from bot.cluster.health import Health
from bot.cluster.model_cache import ModelCache
from bot.cluster.sizing import Sizing
from bot.errors import EXPLAINED
from bot.inference.cluster import protocol
from bot.inference.cluster.protocol import Capabilities, InferenceRequest, ModelName, Requirements
from bot.inference.device import Device
from bot.inference.engine import Engine
from bot.inference.interpreting import turn_of
from bot.inference.jobs import Job, TurnResult
from bot.inference.plan import RecogniserTable
from nlu.interpreter import Interpreter, Turn
from nlu.prediction.decision import Prediction, Thresholds

K = TypeVar("K", bound=Hashable)
E = TypeVar("E")
T = TypeVar("T")

# Turns a method that takes a list into one that takes an item of it.
_Batching = Callable[[Callable[..., Any]], Callable[..., Any]]


def application(sizing: Sizing) -> Any:
    """Also what a Serve config file names as its `import_path`."""
    on = sizing.device()
    # A batch is whatever is waiting when a thread comes free. Its size must be known before the classes are defined.
    batched: _Batching = serve.batch(
        max_batch_size=on.batch_size, batch_wait_timeout_s=0, max_concurrent_batches=on.concurrency
    )

    class Classification:
        async def __init__(self) -> None:  # type: ignore[misc]
            self._held, self._health = ModelCache(sizing), Health()
            await self._held.follow_current(self._held.classifier_for)

        async def __call__(self, model: ModelName, turn: Turn | None, thresholds: Thresholds) -> Prediction | None:
            interpreter = await self._held.classifiers.get(model)
            try:
                return interpreter.decide(turn, await self._weigh((interpreter, turn)), thresholds) if turn else None
            except Exception:
                self._health.probe_with(interpreter.warm_up)
                raise

        async def check_health(self) -> None:
            await self._health.check()

        @batched
        async def _weigh(self, batch: list[tuple[Interpreter, Turn]]) -> list[Any]:
            return await self._health.run(partial(_in_groups, batch, Interpreter.scores))

    class Recognition:
        async def __init__(self, classification: Any) -> None:  # type: ignore[misc]
            self._held, self._health, self._classification = ModelCache(sizing), Health(), classification
            await self._held.follow_current(self._held.recogniser_for)

        async def __call__(self, request: Request) -> Response:
            if int(request.headers.get("content-length", 2**63)) > protocol.LARGEST_BYTES:
                return Response("The request is too large, or has no length.", protocol.REFUSED)
            try:
                if not (asked := _read(request.url.path, await request.body())):
                    return Response(
                        "It cannot read the request. Upgrade the cluster before its servers.", protocol.REFUSED
                    )
                if isinstance(asked, Requirements):
                    return Response(protocol.CAPABILITIES_JSON.dump_json(await self._try(asked)))
                return Response(protocol.RESULT_JSON.dump_json(await self._hear(asked)))
            except EXPLAINED as error:
                return Response(str(error.cause if isinstance(error, RayTaskError) else error), protocol.REFUSED)

        async def check_health(self) -> None:
            await self._health.check()

        async def _try(self, needs: Requirements) -> Capabilities:
            (engine := await self._engine(needs)).check_languages(needs.languages)
            if needs.model:
                await self._classification.remote(needs.model, None, needs.thresholds)
            table = RecogniserTable().including(plans := engine.plan.recognisers)
            return Capabilities(plans[0].name if plans else "", self._held.device.compute_type, dict(table.by_code))

        async def _engine(self, needs: Requirements, *spoken: str) -> Engine:
            languages = (*needs.languages, *needs.optional_languages, *spoken)
            return await self._held.engine(needs.translates, needs.translator, languages)

        async def _hear(self, question: InferenceRequest) -> TurnResult:
            needs = question.needs
            engine = await self._engine(needs, question.language.current)
            heard: TurnResult | Exception = await self._recognise(((engine, question.beam), question.to_recognise()))
            if isinstance(heard, Exception):
                self._health.probe_with(engine.warm_up)
                raise RuntimeError("Recognition failed here, and may not on another replica.") from heard
            if not (question.classify and heard.hypotheses):
                return heard
            began, turn = time.monotonic(), turn_of(heard.hypotheses, heard.english, heard.latest)
            prediction = await self._classification.remote(needs.model, turn, needs.thresholds)
            timings = replace(heard.timings, classify_ms=round(1000 * (time.monotonic() - began)))
            return replace(heard, prediction=prediction, timings=timings)

        @batched
        async def _recognise(self, batch: list[tuple[tuple[Engine, int], Job]]) -> list[TurnResult | Exception]:
            return await self._health.run(partial(_in_groups, batch, _outcomes))

    classification = serve.deployment(Classification, **_options(sizing, on, sizing.classifiers)).bind()
    return serve.deployment(Recognition, **_options(sizing, on, sizing.recognisers)).bind(classification)


def _read(path: str, body: bytes) -> Requirements | InferenceRequest | None:
    try:
        if path.endswith(protocol.TRIAL_PATH):
            return protocol.REQUIREMENTS_JSON.validate_json(body)
        return protocol.REQUEST_JSON.validate_json(body) if path.endswith(protocol.HEAR_PATH) else None
    except ValidationError:
        return None


def _outcomes(how: tuple[Engine, int], jobs: list[Job]) -> list[TurnResult | Exception]:
    engine, beam = how
    return engine.outcomes(jobs, beam)


def _options(sizing: Sizing, on: Device, replicas: tuple[int, int]) -> dict[str, Any]:
    fewest, most = replicas
    full = on.concurrency * on.batch_size
    return {
        "ray_actor_options": {"num_cpus": sizing.cores, "num_gpus": sizing.gpu_share},
        "max_ongoing_requests": 2 * full,
        "autoscaling_config": {
            **{"min_replicas": fewest, "max_replicas": most, "target_ongoing_requests": math.ceil(full / 4)},
            **{"upscale_delay_s": 10, "downscale_delay_s": 600},
        },
        "health_check_period_s": 2,
        "health_check_timeout_s": 10,
        "logging_config": {"enable_access_log": False},
    }


def _in_groups(batch: Sequence[tuple[K, E]], work: Callable[[K, list[E]], Sequence[T]]) -> list[T]:
    """Servers may differ in their model and their beam, so one batch can hold several kinds."""
    groups = defaultdict(list)
    for key, each in batch:
        groups[key].append(each)
    results = {key: iter(work(key, group)) for key, group in groups.items()}
    return [next(results[key]) for key, _ in batch]
