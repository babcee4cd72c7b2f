"""The models, and how a batch of jobs goes through them. This runs in the worker."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from asr.hypotheses import MOST_HYPOTHESES, Hypothesis, NBest, join
from asr.language import LanguageChoice
from asr.recogniser import Recognition, Segment
from asr.turn_model import TurnModel
from bot.child import portable
from bot.errors import InferenceError
from bot.inference.interpreting import load_interpreter, turn_of
from bot.inference.jobs import Job, Timings, TurnResult, request_of
from bot.inference.loading import load_recognisers
from bot.inference.plan import WorkerPlan
from nlu.interpreter import Turn
from nlu.prediction.decision import Prediction
from nlu.translation import load_translator
from nlu.translation.english import in_english
from telephony.audio import Audio

T = TypeVar("T")


class Engine:
    def __init__(self, plan: WorkerPlan) -> None:
        self.plan = plan
        device = plan.device
        self._threads = ThreadPoolExecutor(max(2, device.cores))
        interpreter = self._threads.submit(load_interpreter, plan.classifier, device) if plan.classifier else None
        self._recogniser = load_recognisers(plan.recognisers, device, plan.translates)
        self.check_languages(plan.languages)
        self._turn_model = TurnModel(plan.turn_model) if plan.turn_model else None
        folder = plan.translator
        self._translator = load_translator(folder, device.name, device.concurrency) if folder else None
        self._interpreter = interpreter.result() if interpreter else None

    def check_languages(self, languages: Sequence[str]) -> None:
        if unknown := [tag for tag in languages if not self._recogniser.knows(tag)]:
            raise InferenceError(f"The recogniser does not know {', '.join(unknown)}. Change `models` in bot.yaml.")

    def warm_up(self) -> None:
        """Run every model once. CUDA's libraries load only now, so this is also what finds a broken set-up."""
        silence = Audio.silence(2000)
        version = self.plan.classifier.version if self.plan.classifier else None
        for plan in self.plan.recognisers:
            if known := tuple(filter(self._recogniser.knows, plan.codes)):
                self.run([Job(Segment(silence, LanguageChoice(known[0], known)), (), version)], MOST_HYPOTHESES)
        if self._turn_model:
            self._turn_model.sounds_finished(silence)
        if self._interpreter:
            self._interpreter.warm_up()

    def outcomes(self, jobs: Sequence[Job], beam: int) -> list[TurnResult | Exception]:
        """A job that fails does not take its batch with it."""
        try:
            return [*self.run(jobs, beam)]
        except Exception as error:
            if len(jobs) == 1:
                return [portable(error)]
            return [outcome for job in jobs for outcome in self.outcomes([job], beam)]

    def run(self, jobs: Sequence[Job], beam: int) -> list[TurnResult]:
        endings = [self._threads.submit(_timed, partial(self._sounds_finished, job)) for job in jobs]
        latest, recognise_ms = _timed(lambda: self._recognise(jobs, beam))
        wholes = [
            join(job.earlier, segment.hypotheses, beam) if job.earlier else segment.hypotheses
            for job, segment in zip(jobs, latest, strict=True)
        ]
        english = [self._in_english(job, segment, beam) for job, segment in zip(jobs, latest, strict=True)]
        read = [turn_of(*each) for each in zip(wholes, english, latest, strict=True)]
        predictions, classify_ms = _timed(lambda: self._classify(jobs, read))
        results = []
        for at, (finished, turn_model_ms) in enumerate(ending.result() for ending in endings):
            timings = Timings(0, recognise_ms, classify_ms, turn_model_ms)
            results.append(TurnResult(wholes[at], latest[at], predictions[at], finished, timings, english=english[at]))
        return results

    def _recognise(self, jobs: Sequence[Job], beam: int) -> list[Recognition]:
        made = iter(self._recogniser.recognise([job.speech for job in jobs if isinstance(job.speech, Segment)], beam))
        return [next(made) if isinstance(job.speech, Segment) else job.speech for job in jobs]

    def _in_english(self, job: Job, segment: Recognition, beam: int) -> NBest:
        """The turn so far. A segment that could not be translated stays as it was said."""
        if not self.plan.translates:
            return ()
        latest = segment.english or segment.hypotheses
        is_dictated = isinstance(job.speech, Segment) and job.speech.expected.dictation
        if latest and not segment.english and not is_dictated:
            made = in_english(request_of(latest), segment.language.current, self._translator)
            latest = tuple(Hypothesis(text, weight) for text, weight in made)
        return join(job.earlier_english or job.earlier, latest, beam)

    def _classify(self, jobs: Sequence[Job], turns: Sequence[Turn]) -> list[Prediction | None]:
        wanted = [index for index, job in enumerate(jobs) if job.model_version and turns[index].request]
        if not wanted:
            return [None] * len(jobs)
        classifier = self.plan.classifier
        if not (classifier and self._interpreter) or {jobs[at].model_version for at in wanted} != {classifier.version}:
            raise InferenceError("The worker does not hold the intent model that was asked for.")
        predictions = self._interpreter.interpret([turns[index] for index in wanted], classifier.thresholds)
        made = dict(zip(wanted, predictions, strict=True))
        return [made.get(index) for index in range(len(jobs))]

    def _sounds_finished(self, job: Job) -> float | None:
        return self._turn_model.sounds_finished(job.ending) if self._turn_model and job.ending else None


def _timed(work: Callable[[], T]) -> tuple[T, int]:
    began = time.perf_counter()
    return work(), round((time.perf_counter() - began) * 1000)
