"""What passes between a call server and the cluster. It is JSON, so neither can make the other run code."""

import base64
import hashlib
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from pydantic import Field, TypeAdapter

from asr.hypotheses import WIDEST_BEAM, NBest
from asr.kinds import RecogniserKind
from asr.language import LanguageChoice
from asr.recogniser import Expected, Recognition, Segment
from bot.config.folder import Bot
from bot.inference.jobs import Job, TurnResult
from bot.inference.planning import text_translator
from bot.models.saved import SavedModel
from nlu.prediction.decision import Thresholds
from telephony import mulaw
from telephony.audio import Audio

# A change that an earlier release could not read needs new paths, beside these.
HEAR_PATH, TRIAL_PATH = "/v1/hear", "/v1/trial"
# For what another try would not mend. The body is a message.
REFUSED = 422
# Two stretches of 30 s, with room to spare.
LARGEST_BYTES = 2**20


@dataclass(frozen=True)
class ModelName:
    version: str
    # Of its card. A cluster that does not share the server's models may have another of the same number.
    digest: str


@dataclass(frozen=True)
class Requirements:
    """What a server asks of the cluster, whatever the job."""

    model: ModelName | None
    # The server's own, since its bot.yaml may have changed them.
    thresholds: Thresholds | None
    languages: tuple[str, ...]
    translates: bool
    translator: str | None
    # Recognisers are loaded for these too, but need not know them.
    optional_languages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Capabilities:
    """The answer to a trial."""

    whisper: str
    compute_type: str
    # The name and kind of each language's recogniser, by its code.
    recognisers: dict[str, tuple[str, RecogniserKind]] = field(default_factory=dict)


@dataclass(frozen=True)
class InferenceRequest:
    """A job. Audio is mu-law in base64, which is how the carrier sent it, so nothing is lost."""

    needs: Requirements
    beam: Annotated[int, Field(ge=1, le=WIDEST_BEAM)]
    speech: str | Recognition
    language: LanguageChoice
    digits: bool
    earlier: NBest
    earlier_english: NBest
    ending: str | None
    classify: bool
    expected: Expected = field(default_factory=Expected)

    @classmethod
    def of(cls, job: Job, needs: Requirements, beam: int) -> Self:
        said = job.speech
        speech, expected = (_packed(said.audio), said.expected) if isinstance(said, Segment) else (said, Expected())
        ending = _packed(job.ending) if job.ending else None
        classify = bool(job.model_version)
        earlier = (job.earlier, job.earlier_english)
        return cls(needs, beam, speech, said.language, expected.dictation, *earlier, ending, classify, expected)

    def to_recognise(self) -> Job:
        said = self.speech
        expected = replace(self.expected, dictation=self.digits)
        speech = Segment(_unpacked(said), self.language, expected) if isinstance(said, str) else said
        ending = _unpacked(self.ending) if self.ending else None
        return Job(speech, self.earlier, None, ending, earlier_english=self.earlier_english)


REQUIREMENTS_JSON, CAPABILITIES_JSON = TypeAdapter(Requirements), TypeAdapter(Capabilities)
REQUEST_JSON, RESULT_JSON = TypeAdapter(InferenceRequest), TypeAdapter(TurnResult)


def requirements_of(
    bot: Bot, model: SavedModel | None, required: tuple[str, ...], optional: tuple[str, ...], translates: bool
) -> Requirements:
    name, thresholds = (name_of(model), model.thresholds) if model else (None, None)
    return Requirements(name, thresholds, required, translates, text_translator(bot, model), optional)


def name_of(model: SavedModel) -> ModelName:
    return ModelName(model.version, hashlib.sha256((model.folder / "model.json").read_bytes()).hexdigest())


def _packed(audio: Audio) -> str:
    return base64.b64encode(mulaw.encode(audio)).decode()


def _unpacked(text: str) -> Audio:
    return mulaw.decode(base64.b64decode(text))
