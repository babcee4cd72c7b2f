"""model.json: what a saved model is. Its labels travel with it, so a config can change without confusing it."""

import json
from datetime import datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from nlu.data.labels import OUT_OF_SCOPE
from nlu.errors import ModelError
from nlu.prediction.decision import Thresholds
from nlu.prediction.hierarchy import Hierarchy, PredictionTask
from nlu.prediction.scores import Score

FORMAT_VERSION = 2
DEFAULT_CLASSIFIER = "mlp"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Settings(_Part):
    """What a training was asked for."""

    encoder: str
    predict: PredictionTask = PredictionTask.FLAT
    seed: int = 0
    misroute_rate: float = 0.01
    stricter_rates: dict[str, float] = {}
    # By priority intent, the share of its requests that may be missed.
    miss_rates: dict[str, float] = {}
    classifier: str = DEFAULT_CLASSIFIER
    # The pretrained model that was tuned, or the endpoint's model that is prompted.
    base: str | None = None
    epochs: int | None = None
    # If there are any, requests are put into English first. Training uses them all, and the first that can is served.
    translators: list[str] = []

    @property
    def format_version(self) -> int:
        """A reader of format 1 would take any model for an MLP of untranslated requests."""
        return 1 if self.classifier == DEFAULT_CLASSIFIER and not self.translators else FORMAT_VERSION


class MisrouteGuarantee(_Part):
    """Whether the held-out requests bound one tolerated misroute rate. model.json lists these as `promises`."""

    # None for the bot as a whole.
    intent: str | None
    rate: float
    kept: bool
    # Held-out requests that were sure enough to bear on it, and the fewest that could show it.
    rows: int
    rows_needed: int


class PriorityRates(_Part):
    """How a priority intent's threshold does on the held-out rows, from which it was derived."""

    rows: int
    # None if there were no such rows.
    missed: float | None
    # Shares of the other intents' rows: those that raise it at all, and those that go there with no question.
    false_alarms: float | None
    misrouted: float | None


class HeldOut(_Part):
    """Scores on training rows, each from a fold that was not trained on it."""

    overall: Score
    by_language: dict[str, Score]
    # There were too few real requests, so model-written examples were scored with them.
    model_written: bool
    # Intents with no row among them, of which the scores say nothing.
    unscored: list[str] = []
    priority: dict[str, PriorityRates] = {}


class ModelCard(_Part):
    format_version: int = FORMAT_VERSION
    created: datetime
    settings: Settings
    # In the order of the model's outputs.
    labels: list[str]
    parents: dict[str, str]
    languages: list[str]
    examples: int
    # The files that the training was given beyond the bot's own.
    files: list[str] = []
    # Whether recordings were used where a row had text too.
    audio: bool = False
    fingerprint: str
    # Calibration multiplies the classifier's logits by this.
    scale: float = 1.0
    thresholds: Thresholds
    promises: list[MisrouteGuarantee]
    held_out: HeldOut | None

    @property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.parents, self.settings.predict)

    @property
    def intents(self) -> list[str]:
        return [label for label in self.labels if label != OUT_OF_SCOPE]

    @property
    def unscored(self) -> list[str]:
        return self.held_out.unscored if self.held_out else self.intents

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / "model.json"
        try:
            document = json.loads(path.read_bytes())
            if (version := document["format_version"]) not in range(1, FORMAT_VERSION + 1):
                raise ModelError(
                    f"{folder} is a model of format {version}, and this Intentline reads up to {FORMAT_VERSION}. "
                    "Upgrade Intentline, or run `bot train`."
                )
            return cls.model_validate(document)
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise ModelError(f"{path} is missing or damaged. Run `bot train` to make a new model.") from error
