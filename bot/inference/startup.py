"""Getting a bot's models onto the best device that works."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from asr.hypotheses import MOST_HYPOTHESES
from asr.vosk import Vosk
from bot.cache.models import encoder_folder, vosk_folder, whisper_folder
from bot.cache.turn_model import turn_model_file
from bot.call.recognition import Inference
from bot.config.folder import Bot
from bot.config.languages import for_language
from bot.errors import InferenceError
from bot.inference import device
from bot.inference.device import CUDA_CURE, Device
from bot.inference.plan import ClassifierPlan, Plan
from bot.inference.scheduler import Scheduler
from bot.inference.worker import Worker
from bot.models import SavedModel
from bot.terminal import warn

# A caller is handed on after 10 s anyway. A recording can wait for a slow model.
_HUNG_AFTER_S = {True: 20, False: 300}


@dataclass(frozen=True)
class Running:
    inference: Inference
    worker: Worker
    device: Device


@asynccontextmanager
async def running_inference(
    bot: Bot, model: SavedModel | None, live: bool, beam: int = MOST_HYPOTHESES, languages: Sequence[str] = ()
) -> AsyncIterator[Running]:
    """With no `model`, speech is only transcribed. The recogniser must know `languages`, or it does not start."""
    vosk = {tag: Vosk(vosk_folder(name, bot.folder)) for tag, name in bot.config.models.vosk.items()}
    worker, chosen = await _start_on_best_device(bot, partial(_start, bot, model, live, languages))
    # A call has at most one job waiting, and the margin is for calls admitted by another server.
    capacity = 2 * max(bot.config.max_calls or 0, chosen.default_max_calls)
    scheduler = Scheduler(worker, chosen.lanes, chosen.batch_size, capacity, degrade=live, beam=beam)
    try:
        yield Running(Inference(scheduler, model.version if model else None, vosk), worker, chosen)
    finally:
        await scheduler.close()
        await worker.close()


async def _start_on_best_device(
    bot: Bot, start: Callable[[Device], Awaitable[tuple[Worker, Device]]]
) -> tuple[Worker, Device]:
    wanted = bot.config.models.device
    if wanted != "cpu" and device.has_gpu():
        try:
            return await start(device.cuda())
        except InferenceError as error:
            problem = f"The GPU failed its trial ({str(error).splitlines()[-1]})."
            if wanted == "cuda":
                raise InferenceError(f"{problem} {CUDA_CURE}") from error
            warn(f"{problem} Using the CPU. {CUDA_CURE}")
    elif wanted == "cuda":
        raise InferenceError(f"bot.yaml asks for `device: cuda`, but no GPU was found. {CUDA_CURE}")
    return await start(device.cpu())


async def _start(
    bot: Bot, model: SavedModel | None, live: bool, languages: Sequence[str], on: Device
) -> tuple[Worker, Device]:
    models = bot.config.models
    whisper = whisper_folder(models.whisper or on.default_whisper, bot.folder, on.compute_type)
    classifier = None
    if model:
        encoder = encoder_folder(model.card.settings.encoder, bot.folder, on.compute_type)
        classifier = ClassifierPlan(model.version, model.folder, encoder, model.thresholds)
    turn_model = turn_model_file(models.turn, bot.folder) if live else None
    for_whisper = tuple(tag for tag in dict.fromkeys(languages) if not for_language(models.vosk, tag))
    worker = Worker(Plan(on, whisper, classifier, turn_model, for_whisper), _HUNG_AFTER_S[live])
    await worker.start()
    return worker, on
