"""Getting a bot's models onto the best device that works, or reaching the cluster that has them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from asr.hypotheses import MOST_HYPOTHESES
from asr.vad.silero import silero
from bot.config.environment import inference_url
from bot.config.folder import Bot
from bot.errors import InferenceError
from bot.inference import device
from bot.inference.backend import Inference
from bot.inference.cluster.client import ClusterClient
from bot.inference.cluster.protocol import requirements_of
from bot.inference.device import CUDA_FIX, Device
from bot.inference.loading import load_streaming
from bot.inference.plan import RecogniserTable
from bot.inference.planning import plan_for
from bot.inference.recognisers import streaming_plans
from bot.inference.remote import local_model, remote_classifier
from bot.inference.scheduler import Scheduler
from bot.inference.worker import Worker
from bot.models.saved import SavedModel
from bot.terminal import warn

# A caller is handed on after 10 s anyway. A recording can wait for a slow model.
_HUNG_AFTER_S = {True: 20, False: 300}


@dataclass(frozen=True)
class RunningInference:
    inference: Inference
    worker: Worker | ClusterClient
    device: Device


@asynccontextmanager
async def running_inference(
    bot: Bot,
    model: SavedModel | None,
    live: bool,
    beam: int = MOST_HYPOTHESES,
    languages: Sequence[str] = (),
    translates: bool = False,
) -> AsyncIterator[RunningInference]:
    """Recognisers are loaded for `languages`, by default the bot's. With no `model`, speech is only transcribed.

    If a language is unknown to its recogniser, a `live` one does not start. Otherwise only its recordings fail.
    """
    translates = translates or bool(model and model.card.settings.translators)
    # On a thread, since importing the endpoint's library would stall the calls that go on during a reload.
    remote = await asyncio.to_thread(remote_classifier, bot, model, live) if model else None
    model = local_model(bot, model) if model else None
    languages = tuple(dict.fromkeys(languages or bot.config.languages))
    beside_calls = streaming_plans(bot, languages)
    streaming = load_streaming(beside_calls)
    required = tuple(tag for tag in languages if live and tag not in streaming)
    voice_activity = asyncio.get_running_loop().run_in_executor(None, silero)
    worker: Worker | ClusterClient
    if url := inference_url():
        worker = ClusterClient(url, requirements_of(bot, model, required, languages, translates), live)
        chosen, table = await worker.start(bot.config.max_calls)
    else:

        async def start(on: Device) -> Worker:
            plan = plan_for(bot, model, on, live, languages, translates)
            await (started := Worker(replace(plan, languages=required), _HUNG_AFTER_S[live])).start()
            return started

        worker = await _start_on_best_device(bot, start)
        chosen, table = worker.plan.device, RecogniserTable().including(worker.plan.recognisers)
        if chosen.name == "cpu":
            calls_a_core = min(plan.kind.traits.calls_a_core for plan in (*worker.plan.recognisers, *beside_calls))
            chosen = replace(chosen, default_max_calls=calls_a_core * chosen.cores)
    # A call has at most one job waiting, and the margin is for calls admitted by another server.
    capacity = 2 * max(bot.config.max_calls or 0, chosen.default_max_calls)
    batch_key = partial(table.batch_key, on_gpu=chosen.name == "cuda")
    scheduler = Scheduler(worker, chosen.concurrency, chosen.batch_size, capacity, live, beam=beam, batch_key=batch_key)
    try:
        await voice_activity
        reconsider = remote.reconsider if remote else None
        version, table = model.version if model else None, table.including(beside_calls)
        inference = Inference(scheduler, version, table, streaming, bot.config.vocabulary, reconsider=reconsider)
        yield RunningInference(inference, worker, chosen)
    finally:
        await scheduler.close()
        await worker.close()


async def _start_on_best_device(bot: Bot, start: Callable[[Device], Awaitable[Worker]]) -> Worker:
    wanted = bot.config.models.device
    if wanted != "cpu" and device.has_gpu():
        try:
            return await start(device.cuda())
        except InferenceError as error:
            problem = f"The GPU failed its start-up test ({str(error).splitlines()[-1]})."
            if wanted == "cuda":
                raise InferenceError(f"{problem} {device.fix_for(problem)}") from error
            warn(f"{problem} Using the CPU. {device.fix_for(problem)}")
    elif wanted == "cuda":
        raise InferenceError(f"bot.yaml asks for `device: cuda`, but no GPU was found. {CUDA_FIX}")
    return await start(device.cpu())
