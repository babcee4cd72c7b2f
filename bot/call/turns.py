"""Turn-taking: a state machine with no I/O and no clock.

`PromptStarted` opens a question, and exactly one `TurnFinished` or `TurnFailed` closes it. turn_states.py has the
states that it passes through, and this file decides when each trigger fires. Every wait has a deadline:

    waiting for        since                          deadline                 and then
    the mark           the prompt was sent            its length + 3 s         go on, with the prompt unheard
    speech or a key    the prompt ended               `no_input_ms`            finish with no answer
    more keys          the last one                   0.7 to 2.5 s             take a key, or a number
    the next frame     the last one, in mid-turn      1 s                      the turn is over
    the end of speech  the turn began                 `longest_turn_ms`        the turn is over
    more of a take     it was last heard              `take_pause_ms`          the take is over
    a recognition      the caller stopped             10 s                     fail
    any frame          the last one                   20 s                     fail
"""

from dataclasses import dataclass

from asr.recogniser import Traits
from asr.vad.detector import WINDOW_MS
from bot.call.keypad import Keypad
from bot.call.messages import (
    AudioEnded,
    AudioWindow,
    Input,
    Output,
    PartialResult,
    PromptSent,
    PromptStarted,
    Recognised,
    RecognitionFailed,
    Span,
    TurnFailed,
    TurnFinished,
)
from bot.call.take import Take
from bot.call.turn_states import CALLER_TRANSITIONS, PROMPT_TRANSITIONS, CallerState, PromptState, Trigger
from bot.call.utterance import LEAD_MS, PAUSE_MS, Utterance
from bot.errors import BotError, InferenceError
from bot.inference.jobs import TurnResult
from nlu.prediction.decision import Decision
from telephony.events import Clear, Key, Mark
from telephony.line import KEYED_VALUES, Answer, Expect

RECOGNITION_MS = 10_000
_MARK_GRACE_MS = 3000
_LONGEST_PROMPT_MS = 300_000
_STALL_MS = 1000
_LINE_DEAD_MS = 20_000
# Longer than a click, and shorter than the shortest "yes".
_ONSET_MS = 3 * WINDOW_MS
_INTERRUPT_MS = 8 * WINDOW_MS
# After this much silence the caller may be waiting, so recognition is no longer speculative.
_WAITING_MS = 10 * WINDOW_MS
# Speech that starts this soon after a request was taken as finished is the rest of that request. Words that
# made no sense alone are the likelier to have been only a beginning.
_RESUME_MS, _RESUME_UNCLEAR_MS = 1200, 2500
# Or a caller who keeps repeating themselves over "sorry?" would never get as far as the menu.
_MOST_RESUMPTIONS = 2


@dataclass(frozen=True)
class TurnTimeouts:
    no_input_ms: int = 6000
    longest_turn_ms: int = 120_000
    # Ignore pauses, and recognise nothing until the audio ends.
    hear_out: bool = False
    # In place of `no_input_ms`, for someone who has to find a code, or to think of something to say.
    thinking_ms: int = 12_000
    last_key_ms: int = 2000
    take_pause_ms: int = 3000
    longest_take_ms: int = 60_000

    def before_answer_ms(self, expect: Expect | None) -> int:
        if expect in (None, Expect.NOTHING):
            return 0
        if expect is Expect.LAST_KEY:
            return self.last_key_ms
        return self.thinking_ms if expect in (*KEYED_VALUES, Expect.RECORDING) else self.no_input_ms


ON_A_CALL = TurnTimeouts()
HEAR_OUT = TurnTimeouts(10**9, 10**9, hear_out=True, thinking_ms=10**9)


@dataclass
class _Question:
    prompt: PromptStarted
    # The mark's deadline while the prompt plays, and then the deadline for an answer to begin.
    deadline_ms: int
    prompt_state: PromptState = PromptState.PLAYING
    caller_state: CallerState = CallerState.SILENT
    # What the caller has said, unless they are silent.
    utterance: Utterance | None = None
    take: Take | None = None
    spoke_at_ms: int = 0

    @property
    def playing(self) -> bool:
        return self.prompt_state is PromptState.PLAYING

    @property
    def done(self) -> bool:
        return self.caller_state is CallerState.DONE


class TurnTaking:
    def __init__(self, timeouts: TurnTimeouts, now_ms: int, recogniser: Traits) -> None:
        # The driver changes this with the call's language.
        self.recogniser = recogniser
        self._timeouts = timeouts
        self._now_ms = self._frame_at_ms = now_ms
        self._position_ms = 0
        self._run_ms = 0
        self._turn = 0
        self._resumptions = 0
        self._question: _Question | None = None
        self._keypad = Keypad()
        # The last request, and the position at which it was taken as finished.
        self._resumable: tuple[TurnResult, int] | None = None

    @property
    def utterance(self) -> Utterance | None:
        return self._question.utterance if self._question else None

    @property
    def deadline_ms(self) -> int | None:
        """When a `Tick` is next due. None only while no question is open."""
        if not (question := self._question):
            return None
        deadlines = [self._frame_at_ms + _LINE_DEAD_MS]
        keys_due_ms = self._keys_due_ms(question)
        if keys_due_ms is not None and (keys_due_ms > self._now_ms or not question.utterance):
            return min(*deadlines, keys_due_ms)
        if question.playing or question.caller_state is CallerState.SILENT:
            deadlines.append(question.deadline_ms)
        elif question.take:
            deadlines.append(self._frame_at_ms + self._timeouts.take_pause_ms)
        if question.utterance:
            deadlines.append(question.spoke_at_ms + RECOGNITION_MS)
            if not question.done:
                deadlines.append(self._frame_at_ms + _STALL_MS)
        return min(deadlines)

    @property
    def slack_ms(self) -> int:
        """How much more audio it takes, whatever it holds, before there can be anything to do at once."""
        if self._timeouts.hear_out:
            return 0
        if not (question := self._question) or not (utterance := question.utterance):
            return _INTERRUPT_MS - self._run_ms % _INTERRUPT_MS
        pause_ms, result = self._position_ms - utterance.speech_end_ms, utterance.result
        # A recognition can come at any moment and end the turn, so it must not find speech held back.
        if pause_ms and (self._run_ms or (utterance.is_being_recognised and pause_ms >= _WAITING_MS)):
            return 0
        ahead = (
            utterance.pause_ms - pause_ms,
            _WAITING_MS - pause_ms,
            result.wait_ms - pause_ms if result else 0,
            _INTERRUPT_MS - utterance.voiced_ms if question.playing else 0,
        )
        return min([_INTERRUPT_MS, *(ms for ms in ahead if ms > 0)])

    def handle(self, event: Input, now_ms: int) -> list[Output]:
        self._now_ms = now_ms
        outputs = self._apply(event)
        return outputs + self._advance(self._question) if self._question else outputs

    def _apply(self, event: Input) -> list[Output]:
        question, utterance = self._question, self.utterance
        match event:
            case PromptStarted():
                self._turn += 1
                self._keypad.each_key = event.each_key
                duration_ms = _LONGEST_PROMPT_MS if event.duration_ms is None else event.duration_ms
                self._question = _Question(event, self._now_ms + duration_ms + _MARK_GRACE_MS)
            case PromptSent(remaining_ms) if question and question.playing:
                question.deadline_ms = self._now_ms + remaining_ms + _MARK_GRACE_MS
            case AudioWindow():
                return self._hear(event)
            case Key(digit):
                self._keypad.press(digit, question.prompt.expect if question else None, self._now_ms)
            # `Clear` returns marks too, but by then the prompt is no longer playing.
            case Mark(name) if question and question.playing and name == question.prompt.mark:
                self._fire(question, Trigger.MARK_RETURNED)
                if question.prompt.expect:
                    self._keypad.prompt_heard()
            case AudioEnded() if question:
                if not utterance:
                    return self._finish(question)
                self._fire(question, Trigger.NO_MORE_SPEECH)
            case Recognised(turn, revision, heard) if utterance and utterance.awaits(turn, revision):
                utterance.take(event)
                return [PartialResult(turn, heard)] if heard.hypotheses else []
            case RecognitionFailed(turn, revision, error) if utterance and utterance.awaits(turn, revision):
                return self._fail(error)
        return []

    def _hear(self, sound: AudioWindow) -> list[Output]:
        self._frame_at_ms = self._now_ms
        self._position_ms += WINDOW_MS
        self._run_ms = self._run_ms + WINDOW_MS if sound.voiced else 0
        question = self._question
        if not question or question.done or self._run_ms < _ONSET_MS:
            return []
        onset_ms = self._position_ms - min(self._run_ms, LEAD_MS)
        if question.prompt.expect is Expect.RECORDING:
            question.take = question.take or Take(onset_ms, onset_ms)
            question.take.speak(onset_ms, self._position_ms)
            self._fire(question, Trigger.TAKE_BEGAN)
            return []
        question.utterance = question.utterance or self._begin(question, onset_ms)
        if not (utterance := question.utterance):
            return []
        self._fire(question, Trigger.SPEECH_BEGAN)
        question.spoke_at_ms = self._now_ms
        outputs = utterance.speak(max(onset_ms, utterance.speech_end_ms), self._position_ms, sound.level)
        if self._position_ms - utterance.start_ms >= self._timeouts.longest_turn_ms:
            self._fire(question, Trigger.NO_MORE_SPEECH)
        if question.prompt.sound_interrupts and utterance.voiced_ms >= _INTERRUPT_MS:
            outputs += self._fire(question, Trigger.BARGE_IN)
        return outputs

    def _begin(self, question: _Question, onset_ms: int) -> Utterance | None:
        earlier, finished_ms = self._resumable or (None, 0)
        unclear = earlier and earlier.prediction and earlier.prediction.decision is Decision.REJECT
        in_time = question.playing and onset_ms - finished_ms <= (_RESUME_UNCLEAR_MS if unclear else _RESUME_MS)
        if not in_time or self._resumptions >= _MOST_RESUMPTIONS:
            earlier = None
        if question.prompt.expect in (None, Expect.KEYPAD, Expect.LAST_KEY) or (
            question.prompt.expect is Expect.NOTHING and not earlier
        ):
            return None
        is_dictated = question.prompt.expect is Expect.DIGITS and not earlier
        segmentation = self.recogniser.dictation if is_dictated else self.recogniser.segmentation
        return Utterance(self._turn, max(0, onset_ms - LEAD_MS), segmentation, earlier)

    def _fire(self, question: _Question, trigger: Trigger) -> list[Output]:
        """The only place where a question changes state."""
        question.caller_state = CALLER_TRANSITIONS[question.caller_state].get(trigger, question.caller_state)
        if question.caller_state is CallerState.SILENT:
            question.utterance = question.take = None
        if not (ended := PROMPT_TRANSITIONS.get(question.prompt_state, {}).get(trigger)):
            return []
        question.prompt_state = ended
        usual_ms = self._timeouts.before_answer_ms(question.prompt.expect)
        question.deadline_ms = self._now_ms + (question.prompt.no_input_ms or usual_ms)
        return [Clear()] if ended is PromptState.INTERRUPTED else []

    def _advance(self, question: _Question) -> list[Output]:
        if self._now_ms >= self._frame_at_ms + _LINE_DEAD_MS:
            return self._fail(BotError("The carrier stopped sending audio."))
        if self._now_ms >= question.deadline_ms:
            self._fire(question, Trigger.MARK_OVERDUE)
        if not question.prompt.expect:
            self._keypad.discard()
        if (keys_due_ms := self._keys_due_ms(question)) is not None:
            return self._advance_keys(question, keys_due_ms)
        outputs = self._advance_speech(question, question.utterance) if question.utterance else []
        if question.take:
            outputs += self._advance_take(question, question.take)
        silent = self._question is question and question.caller_state is CallerState.SILENT and not question.playing
        if silent and (question.prompt_state is PromptState.INTERRUPTED or self._now_ms >= question.deadline_ms):
            outputs += self._finish(question)
        return outputs

    def _keys_due_ms(self, question: _Question) -> int | None:
        return self._keypad.due_ms(question.prompt.expect, follows_speech=question.utterance is not None)

    def _advance_keys(self, question: _Question, due_ms: int) -> list[Output]:
        """A key replaces what was being said. A number does not: the words before it stand."""
        if self._now_ms < due_ms:
            # Recognition waits for the keys, so its deadline does too.
            question.spoke_at_ms = self._now_ms
            return self._fire(question, Trigger.KEY_PRESSED)
        if not self._keypad.holds_number(question.prompt.expect):
            return self._finish(question, key=self._keypad.take_key(question.prompt.expect))
        self._fire(question, Trigger.NUMBER_KEYED)
        outputs = self._advance_speech(question, question.utterance) if question.utterance else []
        return outputs + self._finish(question) if self._question and not question.utterance else outputs

    def _advance_take(self, question: _Question, take: Take) -> list[Output]:
        timeouts, position_ms = self._timeouts, self._position_ms
        if take.is_false_start(position_ms, question.playing, timeouts.take_pause_ms):
            return self._fire(question, Trigger.FALSE_START)
        silent_ms = max(position_ms - take.end_ms, self._now_ms - self._frame_at_ms)
        over = silent_ms >= timeouts.take_pause_ms or position_ms - take.start_ms >= timeouts.longest_take_ms
        return self._finish(question) if over and not question.playing else []

    def _advance_speech(self, question: _Question, utterance: Utterance) -> list[Output]:
        if self._now_ms >= self._frame_at_ms + _STALL_MS:
            self._fire(question, Trigger.NO_MORE_SPEECH)
        # A sound too young to count as speech holds the turn open, since it may yet become some.
        pause_ms = self._position_ms - self._run_ms - utterance.speech_end_ms
        if question.done or not self._run_ms:
            utterance.rest(self._position_ms, for_good=question.done)
        if self._timeouts.hear_out and not question.done:
            return []

        result = utterance.result
        over = result is not None and (question.done or (not self._run_ms and pause_ms >= result.wait_ms))
        endless_noise = not question.playing and self._now_ms >= question.deadline_ms and not result
        if utterance.only_noise and (over or (endless_noise and utterance.voiced_ms >= self._timeouts.no_input_ms)):
            self._fire(question, Trigger.FALSE_START)
            return utterance.abandon() + (self._finish(question) if self._timeouts.hear_out else [])
        if result and over:
            return self._finish(question, speech=result.heard, pause_ms=max(0, pause_ms))
        if not result and not self._timeouts.hear_out and self._now_ms >= question.spoke_at_ms + RECOGNITION_MS:
            return self._fail(InferenceError(f"No recognition came within {RECOGNITION_MS // 1000} s."))
        return utterance.request(waited_for=question.done or pause_ms >= _WAITING_MS)

    def _finish(
        self, question: _Question, speech: TurnResult | None = None, key: str | None = None, pause_ms: int = 0
    ) -> list[Output]:
        utterance = question.utterance
        outputs = utterance.abandon() if utterance else []
        if question.playing:
            outputs.append(Clear())
        continues = bool(speech and utterance and utterance.earlier)
        self._resumptions = self._resumptions + 1 if continues else 0
        is_request = continues or question.prompt.expect is Expect.REQUEST
        self._resumable = (speech, self._position_ms) if speech and is_request and not question.done else None
        self._question = None
        number = self._keypad.take_number() if not key and self._keypad.holds_number(question.prompt.expect) else None
        answer = Answer(speech, key, question.prompt_state is PromptState.HEARD, continues, number=number)
        stopped_by_noise = question.prompt_state is PromptState.INTERRUPTED and not (speech or key or number)
        recorded = question.take.span(self._position_ms) if question.take and not question.playing else None
        if speech and utterance:
            recorded = Span(utterance.start_ms, min(self._position_ms, utterance.speech_end_ms + PAUSE_MS))
        expect, in_streak = question.prompt.expect, self._keypad.in_streak
        return [*outputs, TurnFinished(self._turn, answer, pause_ms, stopped_by_noise, recorded, expect, in_streak)]

    def _fail(self, error: Exception) -> list[Output]:
        outputs = self.utterance.abandon() if self.utterance else []
        self._question = None
        return [*outputs, TurnFailed(error)]
