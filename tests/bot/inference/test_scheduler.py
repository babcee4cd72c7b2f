import asyncio

import pytest

from asr.language import LanguageChoice
from asr.recogniser import Segment
from bot.errors import InferenceError
from bot.inference.jobs import Job, JobPriority
from bot.inference.plan import RecogniserTable
from bot.inference.scheduler import NARROW_BEAM, Scheduler
from telephony.audio import Audio
from tests.support.values import heard

pytestmark = pytest.mark.usefixtures("no_leaked_tasks")


def job(name, ms=3000, deadline=None):
    return Job(Segment(Audio.silence(ms), LanguageChoice("en")), (), name, deadline=deadline)


class HeldExecutor:
    """Holds each batch until the test lets it finish."""

    def __init__(self):
        self.batches, self.beams, self._gates = [], [], []

    async def run(self, jobs, beam):
        self.batches.append([job.model_version for job in jobs])
        self.beams.append(beam)
        self._gates.append(gate := asyncio.Event())
        await gate.wait()
        return [heard(job.model_version) for job in jobs]

    async def finish(self, index):
        await settle()
        self._gates[index].set()
        await settle()


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


@pytest.fixture
async def make():
    made = []

    def make(concurrency=1, batch_size=1, capacity=10, **options):
        executor = HeldExecutor()
        made.append(
            Scheduler(executor, concurrency, batch_size, capacity, batch_key=RecogniserTable().batch_key, **options)
        )
        return made[-1], executor

    yield make
    await made[0].close()


async def test_finished_turns_go_first_and_cancelled_work_is_never_run(make):
    scheduler, executor = make()
    scheduler.submit(job("running"), JobPriority.SEGMENT)
    scheduler.submit(job("guess"), JobPriority.SPECULATIVE)
    hurried = scheduler.submit(job("hurried"), JobPriority.SPECULATIVE)
    scheduler.submit(job("piece"), JobPriority.SEGMENT)
    scheduler.submit(job("cancelled"), JobPriority.FINISHED).result.cancel()
    scheduler.submit(job("finished"), JobPriority.FINISHED)
    scheduler.reorder(hurried, JobPriority.FINISHED)
    for index in range(5):
        await executor.finish(index)
    assert executor.batches == [["running"], ["finished"], ["hurried"], ["piece"], ["guess"]]


async def test_only_jobs_of_one_shape_share_a_batch(make):
    scheduler, executor = make(batch_size=4)
    tickets = [
        scheduler.submit(job(name, ms), JobPriority.FINISHED)
        for name, ms in zip("abcd", (1, 3000, 9000, 4000), strict=True)
    ]
    for index in range(3):
        await executor.finish(index)
    assert executor.batches == [["a"], ["b", "d"], ["c"]]
    assert [queued.result.result().text for queued in tickets] == list("abcd")


async def test_one_slow_recognition_does_not_hold_up_other_calls(make):
    scheduler, executor = make(concurrency=2)
    slow = scheduler.submit(job("slow"), JobPriority.FINISHED)
    for index in range(1, 5):
        other = scheduler.submit(job("other"), JobPriority.FINISHED)
        await executor.finish(index)
        assert other.result.done()
    assert not slow.result.done()


async def test_under_pressure_speculation_waits_and_the_beam_narrows_until_the_pressure_is_gone(make):
    now = [0]
    scheduler, executor = make(clock=lambda: now[0])
    scheduler.submit(job("long"), JobPriority.FINISHED)
    now[0] = 5
    guess = scheduler.submit(job("guess"), JobPriority.SPECULATIVE)
    await executor.finish(0)
    assert executor.batches == [["long"]]
    scheduler.reorder(guess, JobPriority.FINISHED)
    behind = scheduler.submit(job("behind"), JobPriority.FINISHED)
    await executor.finish(1)
    await executor.finish(2)
    assert behind.result.result().under_pressure
    now[0] = 20
    scheduler.submit(job("later guess"), JobPriority.SPECULATIVE)
    await executor.finish(3)
    assert executor.beams == [5, NARROW_BEAM, 5, 5]


async def test_once_a_caller_is_late_only_the_best_hypothesis_is_sought(make):
    now = [0]
    scheduler, executor = make(clock=lambda: now[0])
    scheduler.submit(job("long"), JobPriority.FINISHED)
    now[0] = 4
    scheduler.submit(job("late"), JobPriority.FINISHED)
    now[0] = 5.5
    await executor.finish(0)
    scheduler.submit(job("in time"), JobPriority.FINISHED)
    await executor.finish(1)
    assert executor.beams == [5, 1, 5]


async def test_the_queue_is_bounded_and_says_when_callers_are_kept_waiting(make):
    now = [0]
    scheduler, _ = make(capacity=1, clock=lambda: now[0])
    *_, refused = [scheduler.submit(job(name), JobPriority.FINISHED) for name in "abc"]
    assert isinstance(refused.result.exception(), InferenceError)
    assert not scheduler.overloaded
    now[0] = 3
    assert scheduler.overloaded


async def test_a_job_past_its_deadline_is_not_run(make):
    scheduler, executor = make()
    with pytest.raises(InferenceError, match="deadline"):
        await scheduler.submit(job("late", deadline=1), JobPriority.FINISHED).result
    assert not executor.batches
