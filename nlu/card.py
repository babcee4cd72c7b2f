"""model.json: what a saved model is. Its labels travel with it, so a config can change without confusing it."""

import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from nlu.errors import ModelError
from nlu.labels import OUT_OF_SCOPE

FORMAT_VERSION = 1


class ModelCard(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    encoder: str
    # In the order of the model's outputs.
    labels: list[str]
    parents: dict[str, str]
    languages: list[str]
    examples: int

    @property
    def intents(self) -> list[str]:
        return [label for label in self.labels if label != OUT_OF_SCOPE]

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / "model.json"
        try:
            document = json.loads(path.read_bytes())
            if (version := document["format_version"]) != FORMAT_VERSION:
                raise ModelError(
                    f"{folder} is a model of format {version}, and this Intentline reads format {FORMAT_VERSION}. "
                    "Upgrade Intentline, or run `bot train`."
                )
            return cls.model_validate(document)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} is missing or damaged. Run `bot train` to make a new model.") from error
