"""The real worker process, when things go wrong."""

import asyncio
import os
import signal
from dataclasses import replace

import ctranslate2
import psutil
import pytest

from asr.errors import RecognitionError
from asr.kinds import RecogniserKind
from asr.language import LanguageChoice
from asr.recogniser import Segment
from bot.call.replay import replay_audio
from bot.config.schema import Models
from bot.errors import InferenceError
from bot.inference import device, recognisers
from bot.inference.device import WHISPER_BASE
from bot.inference.jobs import Job
from bot.inference.plan import RecogniserPlan, WorkerPlan
from bot.inference.startup import running_inference
from bot.inference.worker import Worker
from bot.models.pretrained import whisper_folder
from tests.support.values import FREEZE

HAS_GPU = bool(ctranslate2.get_cuda_device_count())


@pytest.fixture
def job(speak):
    return Job(Segment(speak(FREEZE), LanguageChoice("en")), (), None)


def on_device(bank, name, whisper=WHISPER_BASE):
    return replace(bank.bot, config=bank.bot.config.model_copy(update={"models": Models(device=name, whisper=whisper)}))


def test_the_worker_holds_no_torch(running):
    assert not any("torch" in mapping.path for mapping in psutil.Process(running.worker.pid).memory_maps())


async def test_a_bad_job_fails_alone(running, job):
    bad = replace(job, speech=replace(job.speech, language=LanguageChoice("zu")))
    good, failure = await running.worker.run([job, bad], 5)
    assert "card" in good.text
    assert isinstance(failure, RecognitionError)


async def test_a_worker_that_dies_or_hangs_is_replaced(job, tmp_path):
    whisper = RecogniserPlan("base", RecogniserKind.WHISPER, whisper_folder(WHISPER_BASE, tmp_path, "int8"), ("en",))
    worker = Worker(WorkerPlan(device.cpu(), (whisper,), None), hung_after_s=60)
    await worker.start()
    try:
        os.kill(worker.pid, signal.SIGSTOP)
        in_flight = asyncio.create_task(worker.run([job], 5))
        await asyncio.sleep(0.1)
        os.kill(worker.pid, signal.SIGKILL)
        assert "card" in (await in_flight)[0].text

        os.kill(worker.pid, signal.SIGSTOP)
        worker.hung_after_s = 0.2
        with pytest.raises(InferenceError, match="no result"):
            await worker.run([job], 5)
        worker.hung_after_s = 60
        assert "card" in (await worker.run([job], 5))[0].text
    finally:
        await worker.close()


async def test_a_language_that_whisper_lacks_is_found_at_start(bank):
    with pytest.raises(InferenceError, match="does not know zu"):
        async with running_inference(on_device(bank, "cpu"), None, live=True, languages=["en", "zu"]):
            pass


@pytest.fixture
def broken_gpu(monkeypatch):
    """A GPU is reported, so the worker really tries CUDA, and fails as it does without cuBLAS."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(device, "has_gpu", lambda: True)
    monkeypatch.setattr(recognisers, "recogniser_folder", lambda name, _, at, __: whisper_folder(name, at, "int8"))


async def test_a_broken_gpu_fails_at_start_with_the_fix_when_it_was_asked_for(bank, broken_gpu):
    with pytest.raises(InferenceError, match=r"failed its start-up test.*cuBLAS.*\[gpu\]"):
        async with running_inference(on_device(bank, "cuda"), None, live=False):
            pass


async def test_a_broken_gpu_gives_a_warning_and_the_cpu_when_the_device_is_auto(bank, broken_gpu, capsys, job):
    async with running_inference(on_device(bank, "auto"), None, live=False) as running:
        assert running.device.name == "cpu"
        assert "card" in (await running.worker.run([job], 5))[0].text
    assert "cuBLAS" in capsys.readouterr().err


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
async def test_on_a_gpu_a_request_is_understood(bank, speak):
    async with running_inference(on_device(bank, "cuda", "openai/whisper-tiny"), bank.model, live=False) as running:
        heard = await replay_audio(running.inference, speak(FREEZE), LanguageChoice("en"))
    assert heard.prediction.intent == "freeze"
