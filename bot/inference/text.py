"""Classifying text in this process, for commands that hear nothing."""

from dataclasses import replace
from functools import cached_property

from bot.config.folder import Bot
from bot.errors import ConfigError
from bot.inference.device import cpu
from bot.inference.interpreting import load_interpreter
from bot.inference.planning import classifier_plan
from bot.inference.remote import local_model, remote_classifier
from bot.inference.translation import ENDPOINT, served_translator, source_of
from bot.models.saved import SavedModel
from bot.terminal import warn
from nlu.data.examples import Request
from nlu.data.labels import primary
from nlu.errors import EndpointError
from nlu.interpreter import Turn
from nlu.prediction.decision import Prediction
from nlu.translation import ENGLISH, Translator, load_translator
from nlu.translation.english import in_english, language_of_text


class TextClassifier:
    """One request at a time, as on a call: nothing is cached, and the local model answers if an endpoint does not.

    If `patient`, an endpoint is given minutes, and its failure is an error. Without `with_acts`, only the bot's own
    model is loaded.
    """

    def __init__(self, bot: Bot, saved: SavedModel, patient: bool = False, with_acts: bool = False) -> None:
        self._bot, self._card, self._patient, self._local = bot, saved.card, patient, local_model(bot, saved)
        on = replace(cpu(), concurrency=1)
        self._interpreter = load_interpreter(classifier_plan(bot, self._local, on, with_acts), on)
        self._remote = remote_classifier(
            bot, saved, not patient, lambda why: self._failed(why, "The local model answers.")
        )

    def __call__(self, request: Request, language: str | None = None, may_leave: bool = True) -> Prediction:
        """A model that translates guesses the language if it is not given. An endpoint sees only what `may_leave`."""
        translator = served_translator(self._card.settings.translators)
        if translator and (may_leave or translator != ENDPOINT):
            request, language = self._translated(request, language), ENGLISH
        turn = Turn(request, language or self._bot.config.languages[0])
        (prediction,) = self._interpreter.interpret([turn], self._local.thresholds)
        return self._remote.predict(request, prediction) if self._remote and may_leave else prediction

    def _translated(self, request: Request, language: str | None) -> Request:
        language = language or language_of_text(request[0][0], [*self._card.languages, *self._bot.config.languages])
        try:
            return request if primary(language) == ENGLISH else in_english(request, language, self._translator)
        except (ConfigError, EndpointError) as error:
            self._failed(str(error), "The request is classified untranslated.")
            return request

    @cached_property
    def _translator(self) -> Translator:
        name = str(served_translator(self._card.settings.translators))
        return load_translator(source_of(self._bot, name, on_call=not self._patient))

    def _failed(self, problem: str, instead: str) -> None:
        if self._patient:
            raise EndpointError(problem)
        warn(f"{problem} {instead}")
