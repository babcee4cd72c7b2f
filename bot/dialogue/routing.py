"""The routing dialogue: act when sure, confirm when unsure, ask again when lost, and never strand the caller."""

from functools import partial

from bot.config.schema import Destination
from bot.dialogue.answers import YesOrNo
from bot.dialogue.capture import capture_values
from bot.dialogue.catalog import MORE_KEY, PromptCatalog
from bot.dialogue.context import (
    AGENT_KEY,
    AgentRequested,
    CallEnded,
    CallerAnswer,
    DialogueContext,
    RequestContinued,
    SessionState,
)
from bot.dialogue.custom.host import DialogueHost
from bot.dialogue.fulfilment import fulfil
from bot.dialogue.words import WordKind
from bot.inference.jobs import TurnResult
from nlu.prediction.decision import Decision, Prediction
from telephony.line import Expect, Line, Prompt

_FAILURES_BEFORE_MENU = 2
_MOST_HABITUAL_KEYS = 2


async def route(
    line: Line[TurnResult],
    catalog: PromptCatalog,
    offer_languages: bool = True,
    session: SessionState | None = None,
    dialogues: DialogueHost | None = None,
) -> None:
    await _Conversation(DialogueContext(line, catalog, session or SessionState()), offer_languages, dialogues).run()


class _Conversation:
    """Each step returns the caller's next request, or None once it has ended the call."""

    def __init__(self, context: DialogueContext, offer_languages: bool, dialogues: DialogueHost | None) -> None:
        self._context, self._line, self._catalog, self._dialogues = context, context.line, context.catalog, dialogues
        # The one being dealt with, whose own people a caller is put through to.
        self._destination: Destination | None = None
        self._failures = 0
        self._nudged = False
        # They work until a menu or an answer gives the keys another meaning.
        self._language_keys = context.catalog.language_keys if offer_languages else {}

    async def run(self) -> None:
        try:
            request: CallerAnswer | None = await self._invite("greeting")
            failures_before = 0
            while request:
                # Misunderstanding half a request is no failure of the caller's.
                if request.continues:
                    self._failures = failures_before
                failures_before = self._failures
                request = await self._respond(request)
        except AgentRequested:
            await self._transfer()
        except CallEnded:
            return

    async def _invite(self, prompt: str) -> CallerAnswer:
        others = (tag for tag in self._language_keys.values() if tag != self._line.language)
        return await self._context.ask(prompt, *(self._catalog.prompts[tag]["choose_language"] for tag in others))

    async def _respond(self, request: CallerAnswer) -> CallerAnswer | None:
        if request.key and request.key in self._language_keys:
            self._line.choose_language(self._language_keys[request.key])
            self._language_keys, self._failures = {}, 0
            answer = await self._context.ask("greeting")
            # A caller who is not sure that the key was taken presses it again, or hash, however much later.
            for _ in range(_MOST_HABITUAL_KEYS):
                if answer.key in (request.key, "#"):
                    answer = await self._context.ask("greeting")
            return answer
        if request.key:
            return await self._menu()
        if not (heard := request.speech):
            return await self._ask_again("no_input")
        if self._context.words.asks_nothing(heard.hypotheses):
            # Even a goodbye gets one nudge, since it may be a greeting misheard.
            if not self._nudged:
                self._nudged = True
                return await self._invite("go_ahead")
            if self._context.words.mentions(heard.hypotheses, WordKind.FINISHED):
                return await self._goodbye()
        elif heard.prediction and heard.prediction.decision is Decision.ACT:
            return await self._act(heard.prediction.intent)
        elif heard.prediction and heard.prediction.decision is Decision.CONFIRM:
            return await self._clarify(heard.prediction)
        return await self._ask_again("no_match")

    async def _ask_again(self, prompt: str) -> CallerAnswer | None:
        self._failures += 1
        return await self._invite(prompt) if self._failures < _FAILURES_BEFORE_MENU else await self._menu()

    async def _clarify(self, prediction: Prediction) -> CallerAnswer | None:
        if prediction.only_parent_sure and (parent := self._catalog.parents.get(prediction.parent or "")):
            return await self._go_to(prediction.parent or "", parent, f"parent_reply.{prediction.parent}")
        return await (self._choose(prediction.choices) if prediction.choices else self._confirm(prediction.intent))

    async def _choose(self, intents: tuple[str, ...]) -> CallerAnswer | None:
        by_key = {str(number): intent for number, intent in enumerate(intents, 1)}
        self._language_keys = {}
        for _ in range(2):
            options = (f"choice_{key}.{intent}" for key, intent in by_key.items())
            answer = await self._context.offer(by_key, "which", *options)
            if answer.key and answer.key in by_key:
                return await self._act(by_key[answer.key])
            if answer.continues or self._context.sure_intent(answer):
                return answer
            picked = self._context.words.picks(answer.speech.hypotheses) if answer.speech else None
            if picked is not None and picked < len(intents):
                return await self._act(intents[picked])
            if answer.speech and self._context.agrees(answer) is False:
                break
            # Words that lean towards one of those offered are less than a sure request, but more than nothing.
            if answer.speech and (leaning := answer.speech.prediction) and self._context.is_request(answer):
                return await self._confirm(leaning.intent)
        return await self._ask_again("rephrase")

    async def _confirm(self, intent: str) -> CallerAnswer | None:
        for prompts in ([f"confirm.{intent}"], [f"confirm.{intent}", "yes_or_no"]):
            answer = await self._context.ask(*prompts, expect=Expect.YES_OR_NO)
            agrees, asked_for = self._context.agrees(answer), self._context.sure_intent(answer)
            if answer.continues or asked_for not in (None, intent):
                return answer
            if agrees is False:
                break
            if agrees or asked_for:
                return await self._act(intent)
        return await self._ask_again("rephrase")

    async def _menu(self) -> CallerAnswer | None:
        pages, page, misses = self._catalog.menu, 0, 0
        introduction, self._language_keys = ["menu"], {}
        while misses < 2:
            has_more = page + 1 < len(pages)
            options = [f"menu_option.{intent}" for intent in pages[page].values()] + ["menu_more"] * has_more
            answer = await self._context.offer(
                pages[page], *introduction, *options, "menu_agent", other_keys=AGENT_KEY + MORE_KEY * has_more
            )
            if answer.key and answer.key in pages[page]:
                return await self._act(pages[page][answer.key])
            if answer.continues or self._context.sure_intent(answer):
                return answer
            if answer.key == MORE_KEY and has_more:
                page += 1
            else:
                # A caller who sat through the menu in silence may have no keypad.
                misses += 1 if answer.key or answer.speech else 2
            introduction = []
        raise AgentRequested

    async def _act(self, name: str) -> CallerAnswer | None:
        return await self._go_to(name, self._catalog.intents[name], f"reply.{name}")

    async def _go_to(self, name: str, destination: Destination, reply: str) -> CallerAnswer | None:
        self._failures, self._nudged, self._language_keys = 0, False, {}
        self._destination, self._context.session.intent = destination, name
        try:
            replies = await self._prepare(name, destination, reply)
        except RequestContinued as resumed:
            self._destination = None
            return resumed.request
        if destination.action not in ("transfer", "hang_up"):
            self._destination = None
            return await self._anything_else(replies)
        # Ending the call cannot be taken back, so these last words give way to a caller who had not finished.
        reach = self._catalog.directory.reach(self._line.language, destination)
        last_words = [*replies, reach.prompt] if destination.action == "transfer" else replies or ["goodbye"]
        answer = await self._context.ask(*last_words, expect=Expect.NOTHING)
        if answer.continues:
            self._destination = None
            return answer
        transfers = destination.action == "transfer" and reach.targets
        await (self._line.transfer(*reach.targets) if transfers else self._line.hang_up())
        return None

    async def _prepare(self, name: str, destination: Destination, reply: str) -> list[str | Prompt]:
        """Do the destination's work, and return what is then to be said."""
        directory, language = self._catalog.directory, self._line.language
        is_in_vain = destination.action == "transfer" and not directory.reach(language, destination).targets
        values = {} if is_in_vain else await capture_values(self._context, destination.capture)
        if destination.action == "service":
            # A caller who missed this would ask again, and have the work done twice.
            await self._line.say(await fulfil(self._context, name, destination, reply, values))
            return []
        if destination.dialogue:
            assert self._dialogues
            await self._dialogues.run(destination.dialogue, self._context, name, values)
            return []
        return [reply] if reply in self._catalog.prompts[self._line.language] else []

    async def _anything_else(self, replies: list[str | Prompt]) -> CallerAnswer | None:
        ask = partial(self._context.ask, hints=YesOrNo(self._context.words).hints)
        answer = await ask(*replies, "anything_else")
        if self._only_acknowledges(answer):
            answer = await ask(*replies, "anything_else")
        if not answer.speech and not answer.key:
            answer = await ask("anything_else", "yes_or_no")
        if answer.continues or self._context.is_request(answer):
            return answer
        if not answer.speech:
            if answer.key in (None, "2"):
                return await self._goodbye()
            return await self._context.ask("go_ahead") if self._context.agrees(answer) else answer
        if self._context.words.ends_call(answer.speech.hypotheses):
            return await self._goodbye()
        return answer

    def _only_acknowledges(self, answer: CallerAnswer) -> bool:
        """Whether a prompt was cut short by a listener's "mm-hm"."""
        if answer.prompt_heard or answer.continues or not answer.speech:
            return False
        words, hypotheses = self._context.words, answer.speech.hypotheses
        murmurs = words.is_filler(hypotheses) or words.agrees(hypotheses) is True
        return murmurs and words.asks_nothing(hypotheses) and not words.ends_call(hypotheses)

    async def _goodbye(self) -> CallerAnswer | None:
        answer = await self._context.ask("goodbye", expect=Expect.NOTHING)
        if answer.continues and self._context.is_request(answer):
            return answer
        if answer.continues:
            await self._line.say(self._context.prompt("goodbye"))
        await self._line.hang_up()
        return None

    async def _transfer(self) -> None:
        reach = self._catalog.directory.reach(self._line.language, self._destination)
        await self._line.say(self._context.prompt(reach.prompt))
        await (self._line.transfer(*reach.targets) if reach.targets else self._line.hang_up())
