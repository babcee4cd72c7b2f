"""Training any classifier into a model's folder, and the built-in one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from safetensors.numpy import save

from nlu.classifiers import kind_named
from nlu.classifiers.mlp import MlpWithNgrams
from nlu.data.examples import Example
from nlu.data.identity import all_digests, without_repeats
from nlu.data.labels import OUT_OF_SCOPE
from nlu.encoders.encoder import Encode
from nlu.languages import DIALOGUE_ACTS, REQUESTS, language_files, language_table, off_topic_sentences
from nlu.model import FALLBACK, TRAINED_ON, IntentModel
from nlu.prediction.acts import DialogueAct
from nlu.prediction.card import DEFAULT_CLASSIFIER, Settings
from nlu.prediction.classifier import Report, TrainingInput
from nlu.training.held_out import card_for


def train_into(folder: Path, training: TrainingInput, files: Sequence[str] = (), audio: bool = False) -> None:
    """`files` and `audio` say where the examples came from, for the card."""
    kind = kind_named(training.settings.classifier)
    if kind.remote:
        training.notify("Training the local model that it falls back on")
        (folder / FALLBACK).mkdir()
        local = training.settings.model_copy(update={"classifier": DEFAULT_CLASSIFIER, "base": None})
        train_into(folder / FALLBACK, replace(training, settings=local, report=lambda done, total: None), files, audio)
    predictions = kind.train(replace(training, examples=without_repeats(training.examples)), folder)
    card = card_for(training.examples, training.parents, training.settings, predictions)
    card.model_copy(update={"files": list(files), "audio": audio}).save(folder)
    (folder / TRAINED_ON).write_bytes(save({"digests": all_digests(training.examples)}))


def fit(given: Sequence[Example], parents: Mapping[str, str], settings: Settings, encode: Encode) -> IntentModel:
    """An MLP that is not saved."""
    from nlu.training.recipe import cross_fitted

    mlp, ngrams, predictions = cross_fitted(without_repeats(given), settings.seed, encode, lambda done, total: None)
    return IntentModel(card_for(given, parents, settings, predictions), MlpWithNgrams(mlp, ngrams), all_digests(given))


def fit_dialogue_acts(encode: Encode, report: Report) -> MlpWithNgrams:
    """One classifier for all the languages, each of which teaches the others."""
    from nlu.training.recipe import cross_fitted

    examples = []
    for code in language_files(DIALOGUE_ACTS):
        requests = [text for texts in language_table(code, REQUESTS).values() for text in texts]
        others = {DialogueAct.REQUEST.value: requests, OUT_OF_SCOPE: off_topic_sentences(code)}
        by_label = {**language_table(code, DIALOGUE_ACTS), **others}
        examples += [Example(text, label, code) for label, texts in by_label.items() for text in texts]
    return MlpWithNgrams(*cross_fitted(without_repeats(examples), 0, encode, report, adds_off_topic=False)[:2])
