"""Getting one value from the caller, by voice or by keypad, and making sure of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from asr.hypotheses import NBest
from bot.config.values import MOST_DIGITS
from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, CallerAnswer, RequestContinued, WentBack
from bot.dialogue.questions import Prompts, Question, ask
from bot.dialogue.value_reader import ValueReader
from bot.dialogue.words import WordKind
from nlu.prediction.acts import DialogueAct
from nlu.values.reading import Candidate
from telephony.keypad import collect_digits
from telephony.line import Expect, Prompt

_TRIES = 3
# Fewer than this missing is more likely a digit misheard than a group still to come.
_LEAST_STILL_TO_COME = 2
# In "yes, that's the one I use", "one" is no digit.
_MOST_STRAY_DIGITS = 2


@dataclass(frozen=True)
class Captured:
    value: str
    # Others that were heard and keep to the limits, likeliest first.
    alternatives: tuple[str, ...]
    # The last answer to the question itself, which may hold other values too.
    said: NBest


def said_in(answer: CallerAnswer) -> NBest:
    """Without the words of the turn before, if this one continues it."""
    return (answer.speech.latest if answer.continues else answer.speech).hypotheses if answer.speech else ()


async def keys_for(context: DialogueContext, reader: ValueReader, first_key: str, secret: bool) -> str:
    """Reaching the length does not end the value, or a key too many would answer the next question."""

    async def next_key(keys: str) -> str | None:
        expect = Expect.LAST_KEY if len(keys) >= (reader.most_keys or MOST_DIGITS) else Expect.KEYPAD
        return (await context.listen(expect=expect, secret=secret)).key

    has_point = reader.rule.type in ("number", "amount")
    keys = await collect_digits(next_key, 3 * MOST_DIGITS, first_key.strip("*#"), star_restarts=not has_point)
    if keys == "0" and not reader.keyed(keys):
        raise AgentRequested
    return keys


class Capture:
    """After three tries the caller goes to a person."""

    def __init__(
        self, context: DialogueContext, reader: ValueReader, question: Prompt, reads_back: bool, may_resume: bool = True
    ) -> None:
        self._context, self._reader, self._question = context, reader, question
        self._reads_back, self._may_resume, self._secret = reads_back, may_resume, reader.rule.secret
        self._is_digits = reader.rule.type == "digits"
        self._evidence: Counter[str] = Counter()
        self._denied: set[str] = set()
        # Whether the caller has given this value anything that they could take back.
        self._has_begun = False
        self._said: NBest = ()

    async def run(self, lead: Sequence[str] = (), given: Candidate | None = None) -> Captured:
        while True:
            try:
                value = await self._tries(lead, given)
            except WentBack as back:
                if not self._has_begun or (back.correction and self._reader.unlimited(said_in(back.correction))):
                    raise
                lead, given, self._has_begun = self._context.optional("going_back"), None, False
            else:
                others = (other for other, _ in self._evidence.most_common() if other not in (value, *self._denied))
                return Captured(value, tuple(others), self._said)

    async def _tries(self, lead: Sequence[str], given: Candidate | None) -> str:
        prompts: Prompts = [*lead, self._question]
        keyed, self._context.keyed_ahead = self._context.keyed_ahead, None
        given = given or (self._best(self._reader.keyed(keyed)) if keyed and keyed.isdecimal() else None)
        if given and (value := await self._settled(given)):
            return value
        for tries_left in range(_TRIES - 1, -1, -1):
            candidates, gave_something = await self._listen(prompts)
            if (best := self._best(candidates)) and (value := await self._settled(best)):
                return value
            advice = self._reader.advice(is_last_try=tries_left == 1)
            needs_question = not (gave_something or tries_left == 1) or (advice == "value_again" and not best)
            invalid = "digits_invalid" if advice.startswith("digits") else "value_invalid"
            prompts = [*[invalid] * (not best), self._question if needs_question else advice]
        raise AgentRequested

    def _best(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """Evidence adds up over tries. A caller who said no by mistake gives the same value again."""
        self._evidence.update({candidate.value: candidate.weight for candidate in candidates})
        return max(
            candidates, key=lambda each: (each.value not in self._denied, self._evidence[each.value]), default=None
        )

    async def _listen(self, prompts: Prompts) -> tuple[list[Candidate], bool]:
        """And whether anything like a value was given. One who stops after a group of digits is asked for the rest."""
        reader, earlier = self._reader, list[str]()
        while True:
            # After one group, the rest or the whole may follow, so the length is not known.
            hints = replace(reader.hints, length=None) if earlier else reader.hints
            briefly = prompts if earlier else [self._question]
            answer = await ask(
                self._context,
                Question(
                    prompts,
                    reader.expect,
                    briefly,
                    self._secret,
                    hints,
                    is_answered_by=self._fits,
                    may_be_name=reader.is_bare_name,
                ),
            )
            if answer.key:
                self._denied.clear()
                typed = await keys_for(self._context, reader, answer.key, self._secret)
                return reader.keyed(typed) or reader.keyed("".join(earlier[:1]) + typed), True
            self._said = said_in(answer)
            candidates, raw = reader.candidates(self._said), reader.unlimited(self._said)
            if answer.continues and self._may_resume and not (candidates and self._fits(answer)):
                raise RequestContinued(answer)
            if not (self._is_digits and raw and reader.rule.length):
                return candidates, bool(raw)
            joined = [Candidate(start + rest.value, rest.weight / 2) for start in earlier for rest in raw]
            candidates += [each for each in joined if reader.allows(each.value)]
            if candidates or reader.rule.length[0] - len((joined or raw)[0].value) < _LEAST_STILL_TO_COME:
                return candidates, True
            earlier, prompts, self._has_begun = [each.value for each in (joined or raw)[:3]], ["digits_more"], True

    def _fits(self, answer: CallerAnswer) -> bool:
        """Whether it is so plainly the value that it can be no repair. "One moment" is neither a digit nor a time."""
        if self._reader.is_bare_name(said_in(answer)):
            return not self._context.is_repair(answer)
        if self._context.changes_subject(answer):
            return False
        if self._reader.expect is not Expect.DIGITS:
            is_open = self._reader.rule.type == "text" and not self._context.is_repair(answer)
            return is_open or bool(self._reader.candidates(said_in(answer), asked=False))
        found = self._reader.candidates(said_in(answer))
        return any(len(each.value) > _MOST_STRAY_DIGITS for each in found) and (
            self._is_digits or not self._context.is_repair(answer)
        )

    async def _settled(self, candidate: Candidate) -> str | None:
        """A correction such as "no, the fifteenth" is settled in its turn."""
        unclear, self._has_begun = 0, self._has_begun or self._reads_back
        while unclear < 2 and len(self._denied) <= _TRIES:
            if (
                not (value := await self._which(candidate) if candidate.rivals else candidate.value)
                or not self._reads_back
            ):
                return value
            read_back, candidate = self._read_back(value), Candidate(value, 1)
            prompts = [*read_back, *["yes_or_no"] * unclear]
            answer = await ask(
                self._context, Question(prompts, Expect.YES_OR_NO, read_back, self._secret, is_answered_by=self._amends)
            )
            if agrees := self._verdict(answer, value):
                return value
            is_short = self._context.words.is_short_answer(said_in(answer))
            corrected = None if is_short else self._best(self._reader.corrections(said_in(answer), value))
            if corrected or agrees is False:
                self._denied.add(value)
                if not corrected:
                    return None
                candidate = corrected
            else:
                unclear += 1
        return None

    def _amends(self, answer: CallerAnswer) -> bool:
        return self._reader.rule.type != "text" and self._fits(answer)

    async def _which(self, candidate: Candidate) -> str | None:
        context, reader, both = self._context, self._reader, (candidate.value, candidate.rivals[0])
        question = context.filled("value_which", dict(zip(("first", "second"), map(reader.spoken, both), strict=True)))
        for _ in range(2):
            answer = await ask(
                context, Question([question], Expect.KEY, secret=self._secret, is_answered_by=self._fits)
            )
            said = said_in(answer)
            plain = [each for each in reader.candidates(said, asked=False) if not each.rivals]
            # "In the afternoon" turns one of the two into the other.
            changed = [each for value in both for each in reader.corrections(said, value) if not each.rivals]
            picked = {"1": 0, "2": 1}.get(answer.key or "", context.words.picks(said))
            if picked in (0, 1):
                return both[picked]
            if found := sorted(plain + changed, key=lambda each: each.value not in both):
                return found[0].value
            if context.agrees(answer) is False:
                break
        return None

    def _read_back(self, value: str) -> Prompts:
        if self._is_digits:
            return ["digits_heard", *(f"digit.{digit}" for digit in value), "digits_right"]
        return [self._context.filled("value_heard", {"value": self._reader.spoken(value)})]

    def _verdict(self, answer: CallerAnswer, value: str) -> bool | None:
        """An opening "yes" does not count if another value follows it. The value itself may stand for one."""
        words, agrees, heard = self._context.words, self._context.agrees(answer), answer.speech
        if not heard or agrees is False or words.is_short_answer(heard.hypotheses):
            return agrees
        reader, hypotheses = self._reader, said_in(answer)
        said = reader.unlimited(hypotheses) if self._is_digits else reader.candidates(hypotheses, asked=False)
        if said and value in (said[0].value, *said[0].rivals):
            is_doubted = self._context.holds_back(answer) or words.mentions(heard.hypotheses, WordKind.DISAGREE)
            return agrees if is_doubted else True
        is_plain_yes = heard.prediction and heard.prediction.chance_of(DialogueAct.AGREE) >= 0.5
        if not said:
            return agrees if is_plain_yes or not reader.corrections(hypotheses, value) else False
        is_stray = self._is_digits and (len(said[0].value) <= _MOST_STRAY_DIGITS or said[0].value in value)
        return agrees if is_plain_yes and is_stray else False
