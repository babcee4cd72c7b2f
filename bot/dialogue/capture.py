"""Getting a number from the caller, by voice or by keypad, and making sure of it."""

from collections.abc import Sequence

from bot.config.tasks import MOST_DIGITS, DigitRule
from bot.dialogue.answers import Digits
from bot.dialogue.catalog import PromptCatalog
from bot.dialogue.context import AgentRequested, CallerAnswer, DialogueContext, RequestContinued
from bot.dialogue.words import WordKind
from bot.inference.jobs import TurnResult
from telephony.keypad import collect_digits
from telephony.line import Expect, Prompt

_TRIES = 3
_SHORTEST_SECRET = 4
# Fewer than this missing is more likely a digit misheard than a group still to come.
_LEAST_STILL_TO_COME = 2


def may_be_secret(catalog: PromptCatalog, heard: TurnResult) -> bool:
    """A caller may give a secret before it is asked for, or again afterwards. So any such number counts."""
    if not catalog.config.has_secrets:
        return False
    lengths = [value.length[0] for value in catalog.config.values.values() if value.secret]
    reader = catalog.digits[heard.latest.language.current]
    return any(len(digits) >= min([_SHORTEST_SECRET, *lengths]) for digits in reader.candidates(heard.hypotheses))


async def capture_values(context: DialogueContext, names: Sequence[str]) -> dict[str, str]:
    values = {}
    for name in names:
        rule = context.catalog.config.values[name]
        values[name] = await capture(context, rule, context.prompt(f"ask.{name}"), may_resume=True)
        if not rule.secret:
            context.session.values[name] = values[name]
    return values


async def capture(context: DialogueContext, rule: DigitRule, question: Prompt, may_resume: bool = False) -> str:
    """After three tries the caller goes to a person."""
    return await _Capture(context, rule, may_resume).run(question)


class _Capture:
    def __init__(self, context: DialogueContext, rule: DigitRule, may_resume: bool) -> None:
        self._context, self._rule, self._may_resume = context, rule, may_resume
        self._denied: set[str] = set()

    async def run(self, question: Prompt) -> str:
        prompts: list[str | Prompt] = [question]
        keyed, self._context.keyed_ahead = self._context.keyed_ahead, None
        if keyed and keyed.isdecimal() and self._rule.allows(keyed) and (confirmed := await self._confirmed(keyed)):
            return confirmed
        for tries_left in range(_TRIES - 1, -1, -1):
            candidates = await self._listen(prompts)
            digits = self._first_valid(candidates)
            if digits and (confirmed := await self._confirmed(digits)):
                return confirmed
            again: str | Prompt = "digits_keypad" if tries_left == 1 else "digits_again" if candidates else question
            prompts = [again] if digits else ["digits_invalid", again]
        raise AgentRequested

    async def _listen(self, prompts: Sequence[str | Prompt]) -> list[str]:
        """A caller who stops after one group is asked for the rest, and may give that or start again."""
        earlier: list[str] = []
        while True:
            # After one group, the rest or the whole may follow, so the length is not known.
            hints = Digits(
                self._context.catalog.digits[self._context.line.language], None if earlier else self._rule
            ).hints
            answer = await self._context.ask(*prompts, expect=Expect.DIGITS, secret=self._rule.secret, hints=hints)
            if answer.key:
                self._denied.clear()
                typed = await self._typed(answer.key)
                return [typed, *(start + typed for start in earlier[:1])]
            heard = self._spoken(answer)
            if answer.continues and self._may_resume and not self._first_valid(heard):
                raise RequestContinued(answer)
            candidates = [start + rest for start in earlier for rest in heard]
            missing = self._rule.length[0] - len((candidates or heard or [""])[0])
            if self._first_valid(heard + candidates) or not heard or missing < _LEAST_STILL_TO_COME:
                return heard + candidates
            earlier, prompts = (candidates or heard)[:3], ["digits_more"]

    async def _typed(self, first_key: str) -> str:
        """0 alone asks for a person."""
        digits = await collect_digits(self._next_key, 3 * MOST_DIGITS, first_key.strip("*#"))
        if digits == "0" and not self._rule.allows(digits):
            raise AgentRequested
        return digits

    async def _next_key(self, digits: str) -> str | None:
        """Reaching the length does not end the number, or a key too many would answer the next question."""
        expect = Expect.LAST_KEY if len(digits) >= self._rule.length[1] else Expect.KEYPAD
        return (await self._context.ask(expect=expect, secret=self._rule.secret)).key

    async def _confirmed(self, digits: str) -> str | None:
        """A correction such as "no, it's 1234" is read back in its turn."""
        if not self._rule.is_read_back:
            return digits
        unclear = 0
        while unclear < 2 and len(self._denied) < _TRIES + 1:
            read_back = ["digits_heard", *(f"digit.{digit}" for digit in digits), "digits_right"]
            answer = await self._context.ask(
                *read_back, *["yes_or_no"] * unclear, expect=Expect.YES_OR_NO, secret=self._rule.secret
            )
            said = self._spoken(answer)
            if agrees := self._verdict(answer, said, digits):
                return digits
            if corrected := self._first_valid([other for other in said if other != digits]):
                self._denied.add(digits)
                digits = corrected
            elif agrees is False:
                self._denied.add(digits)
                return None
            else:
                unclear += 1
        return None

    def _verdict(self, answer: CallerAnswer, said: Sequence[str], digits: str) -> bool | None:
        """An opening "yes" or "okay" counts only if neither a "no" nor other digits follow it."""
        words, agrees = self._context.words, self._context.agrees(answer)
        if not answer.speech:
            return agrees
        if words.mentions(answer.speech.hypotheses, WordKind.DISAGREE):
            return False
        if said and not words.is_short_answer(answer.speech.hypotheses):
            return said[0] == digits
        return agrees

    def _spoken(self, answer: CallerAnswer) -> list[str]:
        """Without the words of the turn before, if this one continues it."""
        reader, heard = self._context.catalog.digits[self._context.line.language], answer.speech
        return reader.candidates((heard.latest if answer.continues else heard).hypotheses) if heard else []

    def _first_valid(self, candidates: Sequence[str]) -> str | None:
        return next((digits for digits in candidates if self._rule.allows(digits) and digits not in self._denied), None)
