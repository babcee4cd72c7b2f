"""What each method of `bot.api.Line` does on the call."""

from collections import deque
from typing import NoReturn

from bot.api import Reply, Value
from bot.config.values import ValueRule
from bot.dialogue.capture import Capture
from bot.dialogue.context import DialogueContext
from bot.dialogue.interruptions import AgentRequested, CallEnded, CallerAnswer
from bot.dialogue.meaning import repair_in
from bot.dialogue.questions import Question, ask
from bot.dialogue.words import WordKind
from bot.errors import ConfigError
from telephony.line import Expect, Prompt


class Instructions:
    def __init__(self, context: DialogueContext) -> None:
        self._context = context
        # The rest of a number that was keyed at `ask`, which gives one key at a time.
        self._keys: deque[str] = deque()
        self.answers = 0

    async def say(self, text: str) -> None:
        self._keys.clear()
        await self._context.state(self._prompt(text))

    async def ask(self, text: str, secret: bool, repairs: bool) -> Reply:
        is_reply = self._is_plain_request if repairs else lambda answer: True
        while not self._keys:
            question = Question([self._prompt(text)], secret=secret, each_key=True, is_answered_by=is_reply)
            answer = await ask(self._context, question)
            self.answers += 1
            if answer.number and not answer.speech:
                self._keys.extend(answer.number)
            # The rest of an earlier answer is no answer to this question.
            elif not answer.continues:
                spoken = answer.speech.text if answer.speech else ""
                others = tuple(each.text for each in answer.speech.hypotheses[1:]) if answer.speech else ()
                return Reply(spoken, answer.key or "", self._context.sure_intent(answer), others)
        return Reply(key=self._keys.popleft())

    async def confirm(self, text: str) -> bool:
        self._keys.clear()
        for help_ in ([], ["yes_or_no"]):
            question = Question([self._prompt(text), *help_], Expect.YES_OR_NO, is_answered_by=self._is_yes_or_no)
            answer = await ask(self._context, question)
            self.answers += 1
            if not answer.continues and (agrees := self._context.agrees(answer)) is not None:
                self._context.is_committed |= agrees
                return agrees
        return False

    async def read_value(self, text: str, rule: ValueRule) -> Value:
        self._keys.clear()
        if rule.type != "digits" and not self._context.optional("value_heard"):
            raise ConfigError(f"read_value needs the prompts that begin value_ in {self._context.line.language}.")
        reader = self._context.catalog.reader(rule, self._context.line.language)
        captured = await Capture(self._context, reader, self._prompt(text), rule.is_read_back, may_resume=False).run()
        self.answers += 1
        return Value(captured.value, reader.spoken(captured.value), captured.alternatives)

    async def transfer(self, to: str | None) -> NoReturn:
        if to is None:
            raise AgentRequested
        await self._context.put_through(to)

    async def hang_up(self) -> NoReturn:
        await self._context.line.hang_up()
        raise CallEnded

    def _is_plain_request(self, answer: CallerAnswer) -> bool:
        """An open question may be meant to draw one. It changes the subject only if it says so, as with "instead"."""
        context, heard = self._context, answer.speech
        if not heard or repair_in(context.words, heard):
            return False
        return not context.words.mentions(heard.hypotheses, WordKind.INSTEAD)

    def _is_yes_or_no(self, answer: CallerAnswer) -> bool:
        """A no that goes on to another request leaves the dialogue for that."""
        agrees = self._context.agrees(answer)
        return bool(agrees) or (agrees is False and not self._context.sure_intent(answer))

    def _prompt(self, text: str) -> Prompt:
        return Prompt("custom", text, self._context.line.language)
