"""Getting numbers from the caller, by voice or by keypad, and making sure of them."""

from collections.abc import Sequence

from bot.config.tasks import MOST_DIGITS, DigitRule
from bot.dialogue.answers import Digits
from bot.dialogue.catalog import PromptCatalog
from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, CallerAnswer, RequestContinued, WentBack
from bot.dialogue.questions import Question, ask
from bot.dialogue.words import WordKind
from bot.inference.jobs import TurnResult
from nlu.prediction.acts import DialogueAct
from telephony.keypad import collect_digits
from telephony.line import Expect, Prompt

_TRIES = 3
_SHORTEST_SECRET = 4
# Fewer than this missing is more likely a digit misheard than a group still to come.
_LEAST_STILL_TO_COME = 2
# In "yes, that's the one I use", "one" is no digit.
_MOST_STRAY_DIGITS = 2


def may_be_secret(catalog: PromptCatalog, heard: TurnResult) -> bool:
    """A caller may give a secret before it is asked for, or again afterwards. So any such number counts."""
    if not catalog.config.has_secrets:
        return False
    lengths = [value.length[0] for value in catalog.config.values.values() if value.secret]
    reader = catalog.digits[heard.latest.language.current]
    return any(len(digits) >= min([_SHORTEST_SECRET, *lengths]) for digits in reader.candidates(heard.hypotheses))


async def capture_values(
    context: DialogueContext, names: Sequence[str], values: dict[str, str], back: WentBack | None = None
) -> None:
    """Fills in what `values` lacks, so that a request which was set aside goes on from where it was.

    With `back`, one that it already has is first asked for again.
    """
    while back or len(values) < len(names):
        name, given = next((name for name in names if name not in values), ""), None
        if back and not (values or back.correction):
            raise back
        if back and values:
            earlier = [name for name in names if name in values]
            name, given = corrected_value(context, earlier, back.correction) or (earlier[-1], None)
            del values[name]
            context.session.values.pop(name, None)
        lead, rule = context.optional("going_back") if back else [], context.catalog.config.values[name]
        try:
            values[name] = await _Capture(context, rule, context.prompt(f"ask.{name}"), True).run(lead, given)
        except WentBack as again:
            back = again
        else:
            back = None
            context.session.values |= {} if rule.secret else {name: values[name]}


def corrected_value(
    context: DialogueContext, names: Sequence[str], answer: CallerAnswer | None
) -> tuple[str, str] | None:
    """The latest of these values that a number in the answer would do for, and that number."""
    said, rules = _spoken(context, answer) if answer and names else [], context.catalog.config.values
    return next(((name, digits) for name in reversed(names) for digits in said if rules[name].allows(digits)), None)


async def capture(context: DialogueContext, rule: DigitRule, question: Prompt) -> str:
    """After three tries the caller goes to a person."""
    return await _Capture(context, rule, question, may_resume=False).run()


def _spoken(context: DialogueContext, answer: CallerAnswer) -> list[str]:
    """Without the words of the turn before, if this one continues it."""
    reader, heard = context.catalog.digits[context.line.language], answer.speech
    return reader.candidates((heard.latest if answer.continues else heard).hypotheses) if heard else []


class _Capture:
    def __init__(self, context: DialogueContext, rule: DigitRule, question: Prompt, may_resume: bool) -> None:
        self._context, self._rule, self._question, self._may_resume = context, rule, question, may_resume
        self._denied: set[str] = set()
        # Whether the caller has given this value anything that they could take back.
        self._has_begun = False

    async def run(self, lead: Sequence[str] = (), given: str | None = None) -> str:
        while True:
            try:
                return await self._tries(lead, given)
            except WentBack as back:
                if not self._has_begun or (back.correction and _spoken(self._context, back.correction)):
                    raise
                lead, given, self._has_begun = self._context.optional("going_back"), None, False

    async def _tries(self, lead: Sequence[str], given: str | None) -> str:
        prompts: list[str | Prompt] = [*lead, self._question]
        given, self._context.keyed_ahead = given or self._context.keyed_ahead, None
        if given and given.isdecimal() and self._rule.allows(given) and (confirmed := await self._confirmed(given)):
            return confirmed
        for tries_left in range(_TRIES - 1, -1, -1):
            candidates = await self._listen(prompts)
            # A caller who said no by mistake gives the same number again.
            digits = self._first_valid(candidates) or next(filter(self._rule.allows, candidates), None)
            if digits and (confirmed := await self._confirmed(digits)):
                return confirmed
            again = "digits_keypad" if tries_left == 1 else "digits_again" if candidates else self._question
            prompts = [again] if digits else ["digits_invalid", again]
        raise AgentRequested

    async def _listen(self, prompts: Sequence[str | Prompt]) -> list[str]:
        """A caller who stops after one group is asked for the rest, and may give that or start again."""
        earlier: list[str] = []
        while True:
            # After one group, the rest or the whole may follow, so the length is not known.
            reader = self._context.catalog.digits[self._context.line.language]
            hints = Digits(reader, None if earlier else self._rule).hints
            briefly = prompts if earlier else [self._question]
            question = Question(prompts, Expect.DIGITS, briefly, self._rule.secret, hints, is_answered_by=self._fits)
            answer = await ask(self._context, question)
            if answer.key:
                self._denied.clear()
                typed = await self._typed(answer.key)
                return [typed, *(start + typed for start in earlier[:1])]
            heard = _spoken(self._context, answer)
            if answer.continues and self._may_resume and not self._first_valid(heard):
                raise RequestContinued(answer)
            candidates = [start + rest for start in earlier for rest in heard]
            missing = self._rule.length[0] - len((candidates or heard or [""])[0])
            if self._first_valid(heard + candidates) or not heard or missing < _LEAST_STILL_TO_COME:
                return heard + candidates
            earlier, prompts, self._has_begun = (candidates or heard)[:3], ["digits_more"], True

    def _fits(self, answer: CallerAnswer) -> bool:
        """Where one digit would do, "one moment" is still no answer. Nor is a number with another request."""
        said = _spoken(self._context, answer)
        if self._context.changes_subject(answer):
            return False
        return any(self._rule.allows(digits) and len(digits) > _MOST_STRAY_DIGITS for digits in said)

    async def _typed(self, first_key: str) -> str:
        """0 alone asks for a person."""
        digits = await collect_digits(self._next_key, 3 * MOST_DIGITS, first_key.strip("*#"))
        if digits == "0" and not self._rule.allows(digits):
            raise AgentRequested
        return digits

    async def _next_key(self, digits: str) -> str | None:
        """Reaching the length does not end the number, or a key too many would answer the next question."""
        expect = Expect.LAST_KEY if len(digits) >= self._rule.length[1] else Expect.KEYPAD
        return (await self._context.listen(expect=expect, secret=self._rule.secret)).key

    async def _confirmed(self, digits: str) -> str | None:
        """A correction such as "no, it's 1234" is read back in its turn."""
        if not self._rule.is_read_back:
            return digits
        unclear, self._has_begun = 0, True
        while unclear < 2 and len(self._denied) < _TRIES + 1:
            read_back = ["digits_heard", *(f"digit.{digit}" for digit in digits), "digits_right"]
            prompts = [*read_back, *["yes_or_no"] * unclear]
            question = Question(prompts, Expect.YES_OR_NO, read_back, self._rule.secret, is_answered_by=self._fits)
            answer = await ask(self._context, question)
            said = _spoken(self._context, answer)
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
        """An opening "yes" or "okay" does not count if other digits follow it. The number itself may stand for it."""
        words, agrees, heard = self._context.words, self._context.agrees(answer), answer.speech
        if not heard or not said or agrees is False or words.is_short_answer(heard.hypotheses):
            return agrees
        prediction = heard.prediction
        if said[0] == digits:
            is_doubted = self._context.holds_back(answer) or words.mentions(heard.hypotheses, WordKind.DISAGREE)
            return agrees if is_doubted else True
        is_plain_yes = prediction and prediction.chance_of(DialogueAct.AGREE) >= 0.5
        return agrees if is_plain_yes and (len(said[0]) <= _MOST_STRAY_DIGITS or said[0] in digits) else False

    def _first_valid(self, candidates: Sequence[str]) -> str | None:
        return next((digits for digits in candidates if self._rule.allows(digits) and digits not in self._denied), None)
