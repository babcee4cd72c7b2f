"""The routing dialogue: act when sure, confirm when unsure, ask again when lost, and never strand the caller."""

from bot.config.schema import Destination
from bot.dialogue.script import MORE_KEY, Script
from bot.dialogue.words import Kind, Words
from bot.inference.jobs import Heard
from nlu.decision import Decision, Prediction
from telephony.line import Answer, Expect, Line, Prompt

_FAILURES_BEFORE_MENU = 2
_YES_OR_NO_KEYS = {"1": True, "2": False}

Request = Answer[Heard]


async def route(line: Line[Heard], script: Script, offer_languages: bool = True) -> None:
    await _Conversation(line, script, offer_languages).run()


class _PersonWanted(Exception):
    """Raised from whichever question the caller answered with 0 or "agent"."""


class _Conversation:
    """Each step returns the caller's next request, or None once it has ended the call."""

    def __init__(self, line: Line[Heard], script: Script, offer_languages: bool) -> None:
        self._line, self._script = line, script
        self._failures = 0
        self._nudged = False
        # They work until a menu or an answer gives the keys another meaning.
        self._language_keys = script.language_keys if offer_languages else {}

    async def run(self) -> None:
        try:
            request: Request | None = await self._invite("greeting")
            failures_before = 0
            while request:
                # Misunderstanding half a request is no failure of the caller's.
                if request.continues:
                    self._failures = failures_before
                failures_before = self._failures
                request = await self._respond(request)
        except _PersonWanted:
            await self._transfer(self._script.agent)

    async def _invite(self, prompt: str) -> Request:
        others = (tag for tag in self._language_keys.values() if tag != self._line.language)
        return await self._ask(prompt, *(self._script.prompts[tag]["choose_language"] for tag in others))

    async def _respond(self, request: Request) -> Request | None:
        if request.key and request.key in self._language_keys:
            self._line.choose_language(self._language_keys[request.key])
            self._language_keys, self._failures = {}, 0
            return await self._ask("greeting")
        if request.key:
            return await self._menu()
        if not (heard := request.speech):
            return await self._ask_again("no_input")
        if self._words.asks_nothing(heard.hypotheses):
            # Even a goodbye gets one nudge, since it may be a greeting misheard.
            if not self._nudged:
                self._nudged = True
                return await self._invite("go_ahead")
            if self._words.mentions(heard.hypotheses, Kind.FINISHED):
                return await self._goodbye()
        elif heard.prediction and heard.prediction.decision is Decision.ACT:
            return await self._act(heard.prediction.intent)
        elif heard.prediction and heard.prediction.decision is Decision.CONFIRM:
            return await self._clarify(heard.prediction)
        return await self._ask_again("no_match")

    async def _ask_again(self, prompt: str) -> Request | None:
        self._failures += 1
        return await self._invite(prompt) if self._failures < _FAILURES_BEFORE_MENU else await self._menu()

    async def _clarify(self, prediction: Prediction) -> Request | None:
        if prediction.only_parent_sure and (parent := self._script.parents.get(prediction.parent or "")):
            return await self._go_to(parent, f"parent_reply.{prediction.parent}")
        return await (self._choose(prediction.choices) if prediction.choices else self._confirm(prediction.intent))

    async def _choose(self, intents: tuple[str, ...]) -> Request | None:
        by_key = {str(number): intent for number, intent in enumerate(intents, 1)}
        self._language_keys = {}
        for _ in range(2):
            options = (f"choice_{key}.{intent}" for key, intent in by_key.items())
            answer = await self._ask("which", *options, expect=Expect.KEY)
            if answer.key and answer.key in by_key:
                return await self._act(by_key[answer.key])
            if answer.continues or self._sure_intent(answer):
                return answer
            picked = self._words.picks(answer.speech.hypotheses) if answer.speech else None
            if picked is not None and picked < len(intents):
                return await self._act(intents[picked])
            if answer.speech and self._agrees(answer) is False:
                break
            # Words that lean towards one of those offered are less than a sure request, but more than nothing.
            if answer.speech and (leaning := answer.speech.prediction) and self._is_request(answer):
                return await self._confirm(leaning.intent)
        return await self._ask_again("rephrase")

    async def _confirm(self, intent: str) -> Request | None:
        for prompts in ([f"confirm.{intent}"], [f"confirm.{intent}", "yes_or_no"]):
            answer = await self._ask(*prompts, expect=Expect.YES_OR_NO)
            agrees, asked_for = self._agrees(answer), self._sure_intent(answer)
            if answer.continues or asked_for not in (None, intent):
                return answer
            if agrees is False:
                break
            if agrees or asked_for:
                return await self._act(intent)
        return await self._ask_again("rephrase")

    async def _menu(self) -> Request | None:
        pages, page, misses = self._script.menu, 0, 0
        introduction, self._language_keys = ["menu"], {}
        while misses < 2:
            has_more = page + 1 < len(pages)
            options = [f"menu_option.{intent}" for intent in pages[page].values()] + ["menu_more"] * has_more
            answer = await self._ask(*introduction, *options, "menu_agent", expect=Expect.KEY)
            if answer.key and answer.key in pages[page]:
                return await self._act(pages[page][answer.key])
            if answer.continues or self._sure_intent(answer):
                return answer
            if answer.key == MORE_KEY and has_more:
                page += 1
            else:
                # A caller who sat through the menu in silence may have no keypad.
                misses += 1 if answer.key or answer.speech else 2
            introduction = []
        raise _PersonWanted

    async def _act(self, name: str) -> Request | None:
        return await self._go_to(self._script.intents[name], f"reply.{name}")

    async def _go_to(self, destination: Destination, reply: str) -> Request | None:
        self._failures, self._nudged, self._language_keys = 0, False, {}
        if destination.action == "say":
            return await self._anything_else(reply)
        # Ending the call cannot be taken back, so these last words give way to a caller who had not finished.
        number = destination.number or self._script.agent
        replies = [reply] if reply in self._script.prompts[self._line.language] else []
        if destination.action == "transfer":
            last_words = [*replies, "transfer" if number else "no_agent"]
        else:
            last_words = replies or ["goodbye"]
        answer = await self._ask(*last_words, expect=Expect.NOTHING)
        if answer.continues:
            return answer
        await (self._line.transfer(number) if destination.action == "transfer" and number else self._line.hang_up())
        return None

    async def _anything_else(self, reply: str) -> Request | None:
        answer = await self._ask(reply, "anything_else")
        if self._only_acknowledges(answer):
            answer = await self._ask(reply, "anything_else")
        if not answer.speech and not answer.key:
            answer = await self._ask("anything_else", "yes_or_no")
        if answer.continues or self._is_request(answer):
            return answer
        if not answer.speech:
            if answer.key in (None, "2"):
                return await self._goodbye()
            return await self._ask("go_ahead") if self._agrees(answer) else answer
        if self._words.ends_call(answer.speech.hypotheses):
            return await self._goodbye()
        return answer

    def _only_acknowledges(self, answer: Request) -> bool:
        """Whether a prompt was cut short by a listener's "mm-hm"."""
        if answer.prompt_heard or answer.continues or not answer.speech:
            return False
        hypotheses = answer.speech.hypotheses
        murmurs = self._words.is_filler(hypotheses) or self._words.agrees(hypotheses) is True
        return murmurs and self._words.asks_nothing(hypotheses) and not self._words.ends_call(hypotheses)

    async def _goodbye(self) -> Request | None:
        answer = await self._ask("goodbye", expect=Expect.NOTHING)
        if answer.continues and self._is_request(answer):
            return answer
        if answer.continues:
            await self._line.say(self._prompt("goodbye"))
        await self._line.hang_up()
        return None

    async def _transfer(self, number: str | None) -> None:
        await self._line.say(self._prompt("transfer" if number else "no_agent"))
        await (self._line.transfer(number) if number else self._line.hang_up())

    async def _ask(self, *prompts: str | Prompt, expect: Expect = Expect.REQUEST) -> Request:
        answer = await self._line.ask(*(self._prompt(p) if isinstance(p, str) else p for p in prompts), expect=expect)
        if answer.key == "0" or (answer.speech and self._wants_person(answer.speech)):
            raise _PersonWanted
        return answer

    def _wants_person(self, heard: Heard) -> bool:
        """A clear request may mention an estate agent, so there the word counts only if it was said by itself."""
        words, latest = self._words, heard.latest.hypotheses
        if words.mentions(heard.hypotheses, Kind.AGENT_REQUEST):
            return True
        if words.is_short_answer(latest) and words.mentions(latest, Kind.AGENT):
            return True
        return words.mentions(heard.hypotheses, Kind.AGENT) and not self._is_request(Answer(heard))

    def _agrees(self, answer: Request) -> bool | None:
        if answer.key:
            return _YES_OR_NO_KEYS.get(answer.key)
        return self._words.agrees(answer.speech.hypotheses) if answer.speech else None

    def _is_request(self, answer: Request, decisions: tuple[Decision, ...] = (Decision.ACT, Decision.CONFIRM)) -> bool:
        heard = answer.speech
        if not heard or not heard.prediction or self._words.is_short_answer(heard.hypotheses):
            return False
        return heard.prediction.decision in decisions

    def _sure_intent(self, answer: Request) -> str | None:
        prediction = answer.speech.prediction if answer.speech else None
        return prediction.intent if prediction and self._is_request(answer, (Decision.ACT,)) else None

    def _prompt(self, name: str) -> Prompt:
        return self._script.prompts[self._line.language][name]

    @property
    def _words(self) -> Words:
        return self._script.words[self._line.language]
