"""Getting a bot's models onto the best device that works."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from asr.hypotheses import MOST_HYPOTHESES
from asr.vosk import Vosk
from bot.cache.models import encoder_folder, translator_folder, vosk_folder, whisper_folder
from bot.cache.turn_model import turn_model_file
from bot.call.recognition import Inference
from bot.config.folder import Bot
from bot.config.languages import for_language
from bot.errors import InferenceError
from bot.inference import device
from bot.inference.device import CUDA_CURE, Device, whisper_for
from bot.inference.plan import ClassifierPlan, Plan
from bot.inference.remote import local_model, remote_classifier
from bot.inference.scheduler import Scheduler
from bot.inference.worker import Worker
from bot.models import SavedModel
from bot.terminal import warn
from bot.translation import ENDPOINT, served_translator
from nlu.classifiers import kind_named

# A caller is handed on after 10 s anyway. A recording can wait for a slow model.
_HUNG_AFTER_S = {True: 20, False: 300}


@dataclass(frozen=True)
class Running:
    inference: Inference
    worker: Worker
    device: Device


@asynccontextmanager
async def running_inference(
    bot: Bot,
    model: SavedModel | None,
    live: bool,
    beam: int = MOST_HYPOTHESES,
    languages: Sequence[str] = (),
    translates: bool = False,
) -> AsyncIterator[Running]:
    """With no `model`, speech is only transcribed. The recogniser must know `languages`, or it does not start."""
    translates = translates or bool(model and model.card.settings.translators)
    remote = remote_classifier(bot, model, on_call=live) if model else None
    model = local_model(bot, model) if model else None
    vosk = {tag: Vosk(vosk_folder(name, bot.folder)) for tag, name in bot.config.models.vosk.items()}
    worker, chosen = await _start_on_best_device(bot, partial(_start, bot, model, live, languages, translates))
    # A call has at most one job waiting, and the margin is for calls admitted by another server.
    capacity = 2 * max(bot.config.max_calls or 0, chosen.default_max_calls)
    scheduler = Scheduler(worker, chosen.lanes, chosen.batch_size, capacity, degrade=live, beam=beam)
    try:
        reconsider = remote.reconsider if remote else None
        inference = Inference(scheduler, model.version if model else None, vosk, reconsider=reconsider)
        yield Running(inference, worker, chosen)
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
    bot: Bot, model: SavedModel | None, live: bool, languages: Sequence[str], translates: bool, on: Device
) -> tuple[Worker, Device]:
    models = bot.config.models
    whisper = whisper_folder(whisper_for(models.whisper, on, translates), bot.folder, on.compute_type)
    classifier = translator = None
    if model:
        settings, encoder = model.card.settings, None
        if kind_named(settings.classifier).uses_encoder:
            encoder = encoder_folder(settings.encoder, bot.folder, on.compute_type)
        # Never the endpoint, since the worker cannot tell which turns are secret.
        if models.vosk and (name := served_translator([name for name in settings.translators if name != ENDPOINT])):
            translator = translator_folder(name, bot.folder)
        classifier = ClassifierPlan(model.version, model.folder, encoder, model.thresholds)
    turn_model = turn_model_file(models.turn, bot.folder) if live else None
    for_whisper = tuple(tag for tag in dict.fromkeys(languages) if not for_language(models.vosk, tag))
    worker = Worker(Plan(on, whisper, classifier, turn_model, for_whisper, translates, translator), _HUNG_AFTER_S[live])
    await worker.start()
    return worker, on
