"""The one bounded queue that all calls share."""

import asyncio
import math
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace

from asr.hypotheses import MOST_HYPOTHESES
from asr.recogniser import Segment
from bot.errors import InferenceError
from bot.inference.jobs import Executor, Job, JobPriority, TurnResult

NARROW_BEAM = 3
# When the executor is busier than this, averaged over a few seconds, optional work would delay callers.
_PRESSURE = 0.5
_AVERAGED_OVER_S = 3.0
# Once a caller has queued this long, a single hypothesis soon is worth more than several later.
_LATE_S = 1.0
# A caller kept waiting this long in the queue is already being harmed, so no more calls should be let in.
_OVERLOADED_S = 2.0


@dataclass(eq=False)
class QueuedJob:
    """A job's place in the queue. Cancel `result` to withdraw it."""

    job: Job
    priority: JobPriority
    # When it was submitted or last reordered.
    since: float
    batch_key: Hashable
    result: "asyncio.Future[TurnResult]" = field(default_factory=asyncio.Future)


class Scheduler:
    """Runs at most `concurrency` batches at once, the most urgent first. It never waits to fill a batch.

    Under pressure it does less before being late: no speculation, no turn model, and with a backlog a narrower beam.
    """

    def __init__(
        self,
        executor: Executor,
        concurrency: int,
        batch_size: int,
        capacity: int,
        degrade: bool = True,
        clock: Callable[[], float] = time.monotonic,
        beam: int = MOST_HYPOTHESES,
        batch_key: Callable[[Segment], Hashable] = lambda segment: None,
    ) -> None:
        self._batch_key = batch_key
        self._executor, self._concurrency, self._batch_size = executor, concurrency, batch_size
        self._capacity, self._degrade, self._clock, self._beam = capacity, degrade, clock, beam
        self._waiting: list[QueuedJob] = []
        self._running: set[asyncio.Task[None]] = set()
        self._load, self._load_at = 0.0, clock()

    @property
    def overloaded(self) -> bool:
        return self._longest_wait_s(self._waiting) > _OVERLOADED_S

    @property
    def depth(self) -> int:
        return sum(not queued.result.done() for queued in self._waiting)

    @property
    def full_load(self) -> int:
        """How many jobs it takes to fill every batch, with as many again ready to follow."""
        return min(2 * self._concurrency * self._batch_size, self._capacity)

    def submit(self, job: Job, priority: JobPriority) -> QueuedJob:
        key = self._batch_key(job.speech) if isinstance(job.speech, Segment) else None
        queued = QueuedJob(job, priority, self._clock(), key)
        self._drop_unwanted()
        if len(self._waiting) >= self._capacity:
            queued.result.set_exception(InferenceError("The inference queue is full."))
        else:
            self._waiting.append(queued)
            self._dispatch()
        return queued

    def reorder(self, queued: QueuedJob, priority: JobPriority) -> None:
        if priority != queued.priority:
            queued.priority, queued.since = priority, self._clock()
            self._dispatch()

    async def close(self) -> None:
        for queued in self._waiting:
            queued.result.cancel()
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _drop_unwanted(self) -> None:
        for queued in self._waiting:
            if queued.job.deadline is not None and queued.job.deadline < time.time() and not queued.result.done():
                queued.result.set_exception(InferenceError("The job waited past its deadline."))
        self._waiting = [queued for queued in self._waiting if not queued.result.done()]

    def _dispatch(self) -> None:
        self._drop_unwanted()
        pressed = self._update_load() > _PRESSURE and self._degrade
        while batch := self._next_batch(speculate=not pressed):
            self._waiting = [queued for queued in self._waiting if queued not in batch]
            task = asyncio.create_task(self._run(batch, pressed))
            self._running.add(task)
            task.add_done_callback(self._batch_done)

    def _update_load(self) -> float:
        """Must be called before the number of running batches changes."""
        now, busy = self._clock(), len(self._running) / self._concurrency
        self._load = busy + (self._load - busy) * math.exp((self._load_at - now) / _AVERAGED_OVER_S)
        self._load_at = now
        return self._load

    def _next_batch(self, speculate: bool) -> list[QueuedJob]:
        free = self._concurrency - len(self._running)
        if not free or not self._waiting:
            return []
        queue = sorted(self._waiting, key=lambda queued: (queued.priority, queued.since))
        first = queue[0]
        if first.priority is JobPriority.SPECULATIVE and not speculate:
            return []
        alike = [each for each in queue if (each.priority, each.batch_key) == (first.priority, first.batch_key)]
        return alike[: min(self._batch_size, -(-len(alike) // free))]

    def _longest_wait_s(self, jobs: Sequence[QueuedJob]) -> float:
        finished = (t for t in jobs if t.priority is JobPriority.FINISHED and not t.result.done())
        return max((self._clock() - queued.since for queued in finished), default=0)

    def _narrowed(self, batch: list[QueuedJob]) -> int:
        if self._longest_wait_s(batch + self._waiting) > _LATE_S:
            return 1
        backlog = sum(queued.priority is JobPriority.FINISHED for queued in self._waiting)
        return NARROW_BEAM if backlog >= self._concurrency else self._beam

    def _batch_done(self, task: "asyncio.Task[None]") -> None:
        self._update_load()
        self._running.discard(task)
        self._dispatch()

    async def _run(self, batch: list[QueuedJob], pressed: bool) -> None:
        if not (batch := [queued for queued in batch if not queued.result.done()]):
            return
        began = self._clock()
        outcomes: Sequence[TurnResult | Exception]
        jobs = [replace(queued.job, ending=None) if pressed else queued.job for queued in batch]
        try:
            outcomes = await self._executor.run(jobs, self._narrowed(batch) if pressed else self._beam)
        except Exception as error:
            outcomes = [error] * len(batch)
        for queued, outcome in zip(batch, outcomes, strict=True):
            if queued.result.done():
                continue
            if isinstance(outcome, Exception):
                queued.result.set_exception(outcome)
            else:
                timings = replace(outcome.timings, queue_ms=max(0, round((began - queued.since) * 1000)))
                queued.result.set_result(replace(outcome, timings=timings, under_pressure=pressed))
