"""Training any classifier into a model's folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from safetensors.numpy import save

from nlu.classifiers import DEFAULT, kind_named
from nlu.identity import all_digests, without_repeats
from nlu.life_cycle import Course
from nlu.model import FALLBACK, TRAINED_ON
from nlu.training.evidence import card_for


def train_into(folder: Path, course: Course, files: Sequence[str] = (), audio: bool = False) -> None:
    """`files` and `audio` say where the examples came from, for the card."""
    kind = kind_named(course.settings.classifier)
    if kind.remote:
        course.tell("Training the local model that it falls back on")
        (folder / FALLBACK).mkdir()
        local = course.settings.model_copy(update={"classifier": DEFAULT, "base": None})
        train_into(folder / FALLBACK, replace(course, settings=local, report=lambda done, total: None), files, audio)
    evidence = kind.train(replace(course, examples=without_repeats(course.examples)), folder)
    card = card_for(course.examples, course.parents, course.settings, evidence)
    card.model_copy(update={"files": list(files), "audio": audio}).save(folder)
    (folder / TRAINED_ON).write_bytes(save({"digests": all_digests(course.examples)}))
