"""Recognition and classification as Ray Serve deployments. The first takes the request, and asks the second."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ray import serve
from ray.exceptions import RayTaskError
from starlette.requests import Request
from starlette.responses import Response

from bot.cluster import wire
from bot.cluster.holdings import Holdings
from bot.cluster.sizing import Sizing
from bot.cluster.wire import ModelName, Needs, Offer, Question
from bot.errors import EXPLAINED
from bot.inference.device import Device, cpu, cuda
from bot.inference.engine import Engine
from bot.inference.jobs import Heard, Job
from nlu.data import Request as Hypotheses
from nlu.decision import Prediction, Thresholds
from nlu.model import Predictor

K = TypeVar("K", bound=Hashable)
E = TypeVar("E")
T = TypeVar("T")

# Turns a method that takes a list into one that takes an item of it.
_Batching = Callable[[Callable[..., Any]], Callable[..., Any]]


def application(sizing: Sizing) -> Any:
    """Also what a Serve config file names as its `import_path`."""
    on = cuda() if sizing.gpu_share else replace(cpu(), lanes=sizing.cores)
    # A batch is whatever is waiting when a lane comes free.
    batched: _Batching = serve.batch(
        max_batch_size=on.batch_size, batch_wait_timeout_s=0, max_concurrent_batches=on.lanes
    )

    class Classification:
        async def __init__(self) -> None:  # type: ignore[misc]
            self._held = _holdings(sizing)
            if model := self._held.current()[1]:
                await self._held.classifiers.get(model)

        async def __call__(self, model: ModelName, request: Hypotheses, thresholds: Thresholds) -> Prediction | None:
            predictor = await self._held.classifiers.get(model)
            return predictor.decide(request, await self._weigh((predictor, request)), thresholds) if request else None

        @batched
        async def _weigh(self, batch: list[tuple[Predictor, Hypotheses]]) -> list[Any]:
            return await asyncio.to_thread(_in_groups, batch, Predictor.probabilities)

    class Recognition:
        async def __init__(self, classification: Any) -> None:  # type: ignore[misc]
            self._held, self._classification = _holdings(sizing), classification
            await self._held.recognisers.get(self._held.current()[0])

        async def __call__(self, request: Request) -> Response:
            try:
                if int(request.headers.get("content-length", "")) > wire.LARGEST_BYTES:
                    return Response("The request is too large.", wire.REFUSED)
                if request.url.path.endswith(wire.TRIAL_PATH):
                    return Response(
                        wire.OFFER.dump_json(await self._try(wire.NEEDS.validate_json(await request.body())))
                    )
                if request.url.path.endswith(wire.HEAR_PATH):
                    return Response(
                        wire.HEARD.dump_json(await self._hear(wire.QUESTION.validate_json(await request.body())))
                    )
            except EXPLAINED as error:
                return Response(str(error.cause if isinstance(error, RayTaskError) else error), wire.REFUSED)
            except ValueError:
                pass
            return Response("It cannot read the request. Upgrade the cluster before its servers.", wire.REFUSED)

        async def _try(self, needs: Needs) -> Offer:
            (await self._held.recognisers.get((needs.translates, needs.translator))).check_languages(needs.languages)
            if needs.model:
                await self._classification.remote(needs.model, [], needs.thresholds)
            return Offer(self._held.whisper(needs.translates), self._held.device.compute_type)

        async def _hear(self, question: Question) -> Heard:
            needs = question.needs
            engine = await self._held.recognisers.get((needs.translates, needs.translator))
            heard: Heard | Exception = await self._recognise(((engine, question.beam), question.to_recognise()))
            if isinstance(heard, Exception):
                raise heard
            if not (question.classify and heard.hypotheses):
                return heard
            began, request = time.monotonic(), [(h.text, h.weight) for h in heard.english or heard.hypotheses]
            prediction = await self._classification.remote(needs.model, request, needs.thresholds)
            timings = replace(heard.timings, classify_ms=round(1000 * (time.monotonic() - began)))
            return replace(heard, prediction=prediction, timings=timings)

        @batched
        async def _recognise(self, batch: list[tuple[tuple[Engine, int], Job]]) -> list[Heard | Exception]:
            return await asyncio.to_thread(_in_groups, batch, lambda how, jobs: how[0].outcomes(jobs, how[1]))

    classification = serve.deployment(Classification, **_options(sizing, on, sizing.classifiers)).bind()
    return serve.deployment(Recognition, **_options(sizing, on, sizing.recognisers)).bind(classification)


def _holdings(sizing: Sizing) -> Holdings:
    return Holdings(Path(sizing.bot), bool(sizing.gpu_share), sizing.cores)


def _options(sizing: Sizing, on: Device, replicas: tuple[int, int]) -> dict[str, Any]:
    fewest, most = replicas
    full = on.lanes * on.batch_size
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
