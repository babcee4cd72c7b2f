"""Turn-taking alone, on a virtual clock, with recognition answered by hand."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from asr.kinds import RecogniserKind
from asr.vad.detector import WINDOW_MS
from bot.call.messages import (
    AudioWindow,
    Cancel,
    PartialResult,
    PromptStarted,
    Recognise,
    Recognised,
    RecognitionFailed,
    Tick,
    TurnFailed,
    TurnFinished,
)
from bot.call.turns import ON_A_CALL, TurnTaking
from bot.inference.jobs import JobPriority
from telephony.events import Clear, Key, Mark
from telephony.line import Expect
from tests.support.values import heard


class Driver:
    def __init__(self, expect=Expect.REQUEST, prompt_ms=0):
        self.now_ms, self.outputs = 0, []
        self.machine = TurnTaking(ON_A_CALL, 0, RecogniserKind.WHISPER.traits)
        self.ask(expect, prompt_ms)

    def ask(self, expect=Expect.REQUEST, prompt_ms=0):
        self.mark = Mark(f"at {self.now_ms}")
        self.send(PromptStarted(self.mark.name, prompt_ms, expect))
        if not prompt_ms:
            self.send(self.mark)

    def send(self, event):
        self.outputs += self.machine.handle(event, self.now_ms)

    def sound(self, ms, voiced):
        for _ in range(round(ms / WINDOW_MS)):
            self.now_ms += WINDOW_MS
            self.send(AudioWindow(voiced, level=self.now_ms % 7))

    def speech(self, ms):
        self.sound(ms, True)

    def silence(self, ms):
        self.sound(ms, False)

    def recognise(self, text, wait_ms=600, request=None):
        request = request or self.all(Recognise)[-1]
        self.send(Recognised(request.turn, request.revision, heard(text), wait_ms))

    def run_to_deadline(self):
        self.now_ms = max(self.now_ms, self.machine.deadline_ms)
        self.send(Tick())

    def all(self, kind):
        return [output for output in self.outputs if isinstance(output, kind)]

    @property
    def answers(self):
        return [finished.answer for finished in self.all(TurnFinished)]


def test_a_recording_waits_out_a_cough_and_long_pauses_and_is_not_recognised():
    call = Driver(Expect.RECORDING)
    for speech_ms, pause_ms in ((160, 6400), (960, 2560), (960, 2880)):
        call.speech(speech_ms)
        call.silence(pause_ms)
    assert not call.outputs
    call.silence(160)
    (finished,) = call.outputs
    assert (finished.recorded.start_ms, finished.recorded.end_ms) == (6560 - 320, 11_040 + 400)


def test_a_recording_does_not_stop_its_prompt_but_keeps_speech_that_runs_past_it():
    call = Driver(Expect.RECORDING, prompt_ms=3200)
    call.speech(960)
    call.silence(1920)
    call.speech(320)
    call.send(call.mark)
    call.speech(960)
    call.send(Key("#"))
    (finished,) = call.outputs
    assert (finished.answer.key, finished.recorded.start_ms, finished.recorded.end_ms) == ("#", 2880 - 320, 4160)


def test_a_recording_has_a_greatest_length():
    call = Driver(Expect.RECORDING)
    call.speech(61_000)
    assert call.all(TurnFinished)[0].recorded.end_ms == 60_000


def test_the_keypad_ignores_speech_and_loses_no_key_between_questions():
    call = Driver(Expect.KEYPAD)
    call.speech(2000)
    call.silence(2000)
    for digit in "123":
        call.send(Key(digit))
    call.ask(Expect.KEYPAD)
    call.ask(Expect.KEYPAD)
    assert [answer.key for answer in call.answers] == ["1", "2", "3"] and not call.all(Recognise)


def test_recognition_starts_in_the_pause_and_the_turn_ends_when_the_wait_does():
    call = Driver()
    call.speech(1000)
    call.silence(200)
    assert call.all(Recognise)[0].priority is JobPriority.SPECULATIVE
    call.recognise("my balance")
    call.silence(380)
    assert call.all(PartialResult)[0].heard.text == "my balance"
    assert not call.answers
    call.silence(40)
    assert call.answers[0].speech.text == "my balance"


def test_a_result_for_half_a_request_is_dropped_when_the_caller_goes_on():
    call = Driver()
    call.speech(1000)
    call.silence(900)
    call.speech(1000)
    assert call.all(Cancel)
    call.silence(700)
    half, whole = call.all(Recognise)
    call.recognise("I want to cancel", request=half)
    assert not call.answers
    call.recognise("I want to cancel my direct debit", request=whole)
    assert whole.span.start_ms == half.span.start_ms
    assert [answer.speech.text for answer in call.answers] == ["I want to cancel my direct debit"]


def test_speech_just_after_a_hasty_reply_continues_the_request():
    call = Driver()
    call.speech(1000)
    call.silence(700)
    call.recognise("I want to cancel")
    call.ask(prompt_ms=5000)
    call.silence(200)
    call.speech(1000)
    call.silence(700)
    assert call.all(Recognise)[-1].earlier.text == "I want to cancel"
    call.recognise("I want to cancel my direct debit")
    assert [answer.continues for answer in call.answers] == [False, True]


def test_a_caller_who_keeps_talking_over_the_bot_starts_a_new_request_in_the_end():
    call = Driver()
    for _ in range(4):
        call.speech(1000)
        call.silence(700)
        call.recognise("nonsense")
        call.ask(prompt_ms=5000)
    assert [answer.continues for answer in call.answers] == [False, True, True, False]


def test_long_speech_is_recognised_in_pieces_as_it_arrives():
    call = Driver()
    for _ in range(40):
        call.speech(1000)
        if call.all(Recognise):
            call.recognise("words")
    call.silence(700)
    spans = [request.span for request in call.all(Recognise)]
    assert len(spans) >= 5
    assert all(span.end_ms - span.start_ms <= 10_000 for span in spans)
    assert [span.start_ms for span in spans[1:]] == [span.end_ms for span in spans[:-1]]
    assert [request.may_be_last for request in call.all(Recognise)] == [False] * (len(spans) - 1) + [True]


def test_a_short_word_is_a_turn_with_the_audio_before_it_but_a_click_is_not():
    call = Driver(Expect.YES_OR_NO)
    call.silence(1000)
    call.speech(32)
    call.silence(1000)
    assert not call.outputs
    onset_ms = call.now_ms
    call.speech(150)
    call.silence(300)
    assert call.all(Recognise)[0].span.start_ms <= onset_ms - 250


def test_speech_clears_a_prompt_and_the_mark_that_returns_does_not_count_as_heard():
    call = Driver(prompt_ms=10_000)
    call.silence(1000)
    call.speech(300)
    assert call.all(Clear)
    call.send(call.mark)
    call.silence(700)
    call.recognise("yes")
    assert not call.answers[0].prompt_heard


def test_words_stand_however_long_the_number_after_them_takes_to_key():
    call = Driver()
    call.speech(1500)
    for key in "5500005555555559":
        call.send(Key(key))
        call.silence(900)
    call.silence(2000)
    call.recognise("Freeze my card.")
    assert [(answer.speech.text, answer.number) for answer in call.answers] == [("Freeze my card.", "5500005555555559")]


def test_a_late_mark_does_not_end_the_next_prompt():
    call = Driver(prompt_ms=10_000)
    cleared = call.mark
    call.silence(100)
    call.send(Key("1"))
    call.silence(750)
    call.ask(None, prompt_ms=2000)
    call.send(cleared)
    assert len(call.answers) == 1


def test_a_goodbye_plays_to_its_mark_whatever_the_caller_does():
    call = Driver(None, prompt_ms=8000)
    call.speech(4000)
    call.send(Key("5"))
    call.silence(4000)
    assert not call.outputs
    call.send(call.mark)
    assert call.answers[0].prompt_heard


def test_when_frames_stop_a_timer_ends_the_turn_and_later_the_call():
    call = Driver()
    call.speech(1000)
    call.run_to_deadline()
    call.recognise("my balance")
    assert call.answers[0].speech.text == "my balance"
    assert call.now_ms < 2500
    while not call.all(TurnFailed):
        if call.machine.deadline_ms is None:
            call.ask(prompt_ms=3000)
        call.run_to_deadline()
    assert "stopped sending audio" in str(call.all(TurnFailed)[0].error)


def test_a_recognition_that_never_comes_fails_the_question():
    call = Driver()
    call.speech(1000)
    call.silence(10_100)
    assert call.all(Cancel)
    assert "No recognition" in str(call.all(TurnFailed)[0].error)


def test_endless_sound_with_no_words_is_given_up_on():
    call = Driver()
    call.speech(10_000)
    call.recognise("")
    assert call.answers[0].speech is None


def test_a_caller_who_never_pauses_is_answered_at_the_limit():
    call = Driver()
    while not call.answers:
        call.speech(1000)
        if call.all(Recognise):
            call.recognise("words")
    assert call.now_ms == pytest.approx(ON_A_CALL.longest_turn_ms, abs=2000)


STEPS = st.one_of(
    st.tuples(st.sampled_from(["speech", "silence"]), st.integers(30, 5000)),
    st.tuples(st.just("recognise"), st.sampled_from(["", "words"])),
    st.tuples(st.sampled_from(["key", "mark", "stall", "fail"]), st.none()),
)


@given(st.lists(STEPS, max_size=25), st.sampled_from([None, *Expect]))
def test_every_question_has_a_deadline_and_is_closed_exactly_once(steps, expect):
    call, asked = Driver(expect, prompt_ms=2000), 1
    for step, value in steps:
        if call.machine.deadline_ms is None:
            call.ask(expect, prompt_ms=2000)
            asked += 1
        requests = call.all(Recognise)
        if step in ("speech", "silence") or (step == "recognise" and requests):
            getattr(call, step)(value)
        elif step == "fail" and requests:
            call.send(RecognitionFailed(requests[-1].turn, requests[-1].revision, RuntimeError()))
        elif step in ("key", "mark"):
            call.send(Key("1") if step == "key" else call.mark)
        elif step == "stall" and call.machine.deadline_ms is not None:
            call.run_to_deadline()
    for _ in range(5):
        if call.machine.deadline_ms is not None:
            call.run_to_deadline()
    assert len(call.all((TurnFinished, TurnFailed))) == asked
    assert all(0 < r.span.end_ms - r.span.start_ms <= 12_000 for r in call.all(Recognise))


@given(
    st.lists(st.tuples(st.booleans(), st.integers(1, 30)), max_size=14),
    st.integers(1, 30),
    st.integers(450, 1700),
    st.sampled_from([0, 5000]),
)
def test_holding_audio_back_for_the_slack_delays_no_interruption_recognition_or_answer(runs, takes, wait_ms, prompt_ms):
    windows = [voiced for voiced, length in [(True, 3), *runs] for _ in range(length)] + [False] * 90

    def moments(holds_back):
        call, held, asked_at, found = Driver(prompt_ms=prompt_ms), [], None, []
        for at, voiced in enumerate(windows):
            before = len(call.outputs)
            held.append(voiced)
            if not holds_back or len(held) * WINDOW_MS >= call.machine.slack_ms:
                while held:
                    call.sound(WINDOW_MS, held.pop(0))
            if asked_at is not None and at == asked_at + takes:
                call.recognise("What is my balance?", wait_ms)
            for output in call.outputs[before:]:
                asked_at = at if isinstance(output, Recognise) else asked_at
                found += [(at, type(output))] if isinstance(output, Clear | Recognise | TurnFinished) else []
        return found

    # Longer speech is cut into pieces, which are in no hurry.
    assume(len(windows) < 250)
    assert moments(holds_back=True) == moments(holds_back=False) != []
