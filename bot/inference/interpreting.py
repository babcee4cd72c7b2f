"""Loading the classifiers that a plan names, and what they are given to read."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from asr.hypotheses import NBest
from asr.recogniser import Recognition
from bot.inference.device import Device
from bot.inference.jobs import request_of
from bot.inference.plan import ClassifierPlan
from nlu.encoders.encoder import Encode, load_encoder
from nlu.interpreter import Interpreter, Turn
from nlu.model import IntentModel
from nlu.prediction.classifier import Runtime
from nlu.translation import ENGLISH


def load_interpreter(plan: ClassifierPlan, on: Device) -> Interpreter:
    runtime = Runtime(device=on.name, compute_type=on.compute_type, concurrency=on.concurrency)
    if plan.encoder:
        runtime = replace(runtime, encode=_encoder(plan.encoder, on))
    return Interpreter(IntentModel.load(plan.model), runtime, plan.acts)


def turn_of(said: NBest, english: NBest, latest: Recognition) -> Turn:
    return Turn(request_of(english or said), ENGLISH if english else latest.language.current)


@lru_cache(2)
def _encoder(folder: Path, on: Device) -> Encode:
    """A replica holds several versions of the model, which share it."""
    return load_encoder(folder, on.name, on.compute_type, on.concurrency).encode
