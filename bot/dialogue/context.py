"""What every part of a routed call shares: its prompts by name, and the ways out that are always open."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NoReturn

from bot.config.schema import Destination
from bot.dialogue.answers import Options, YesOrNo
from bot.dialogue.catalog import PromptCatalog
from bot.dialogue.words import YES_OR_NO_KEYS, WordKind, WordMatcher
from bot.inference.jobs import TurnResult
from nlu.prediction.decision import Decision
from telephony.line import NO_HINTS, Answer, Expect, Hints, Line, Prompt

AGENT_KEY = "0"
_MOST_REPEATS = 2

CallerAnswer = Answer[TurnResult]


# None of these three is a failure, so none is an Exception.
class AgentRequested(BaseException):
    """The caller asked for a person, or cannot be helped without one."""


class CallEnded(BaseException):
    """The call's ending has been chosen."""


class RequestContinued(BaseException):
    """The caller had not finished the request that was being acted on."""

    def __init__(self, request: CallerAnswer) -> None:
        self.request = request


@dataclass
class SessionState:
    """What the dialogue has done, for the call's record and for whoever takes the call over."""

    call_id: str = field(default_factory=lambda: secrets.token_hex(6))
    carrier_call_id: str = ""
    # The last that was acted on.
    intent: str | None = None
    # Never the secret ones.
    values: dict[str, str] = field(default_factory=dict)
    service_results: list[dict[str, object]] = field(default_factory=list)
    told_of_recording: bool = False
    changed: Callable[[], None] = lambda: None


class DialogueContext:
    def __init__(self, line: Line[TurnResult], catalog: PromptCatalog, session: SessionState) -> None:
        self.line, self.catalog, self.session = line, catalog, session
        # Keyed along with the last answer, so it may be the number that is asked for next.
        self.keyed_ahead: str | None = None
        self._noticed_in: set[str] = set()

    @property
    def words(self) -> WordMatcher:
        return self.catalog.words[self.line.language]

    def prompt(self, name: str | Prompt) -> Prompt:
        return self.catalog.prompts[self.line.language][name] if isinstance(name, str) else name

    async def ask(
        self, *prompts: str | Prompt, expect: Expect = Expect.REQUEST, secret: bool = False, hints: Hints = NO_HINTS
    ) -> CallerAnswer:
        """A number that is keyed unasked is no answer, so the prompts that it cut short are played again."""
        for _ in range(1 + _MOST_REPEATS):
            answer = await self.hear(*prompts, expect=expect, secret=secret, hints=hints)
            if answer.speech or not answer.number:
                break
        return answer

    async def hear(
        self,
        *prompts: str | Prompt,
        expect: Expect = Expect.REQUEST,
        secret: bool = False,
        each_key: bool = False,
        hints: Hints = NO_HINTS,
    ) -> CallerAnswer:
        if self.catalog.config.records.keeps_audio and self.line.language not in self._noticed_in:
            self._noticed_in.add(self.line.language)
            self.session.told_of_recording = await self.line.say(self.prompt("recording_notice"))
        hints = YesOrNo(self.words).hints if expect is Expect.YES_OR_NO else hints
        answer = await self.line.ask(
            *map(self.prompt, prompts), expect=expect, secret=secret, each_key=each_key, hints=hints
        )
        self.keyed_ahead = answer.number and answer.number.strip("#*")
        is_digit = expect in (Expect.DIGITS, Expect.KEYPAD, Expect.LAST_KEY)
        if (answer.key == AGENT_KEY and not is_digit) or (answer.speech and self._asks_for_agent(answer.speech)):
            raise AgentRequested
        return answer

    async def offer(self, intents: Mapping[str, str], *prompts: str, other_keys: str = "") -> CallerAnswer:
        """Ask for one of the `intents`, which are by key. Saying a key, or its intent's name, is like pressing it."""
        names = {key: self.catalog.names[self.line.language][intent] for key, intent in intents.items()}
        options = Options(names | {key: key for key in other_keys}, self.line.language)
        answer = await self.ask(*prompts, expect=Expect.KEY, hints=options.hints)
        said = options.value(answer.speech.hypotheses) if answer.speech and not answer.continues else None
        if said == AGENT_KEY:
            raise AgentRequested
        return replace(answer, key=said) if said else answer

    async def put_through(self, target: str, destination: Destination | None = None) -> NoReturn:
        """To someone whom bot.yaml does not name, and failing them to those whom it does."""
        await self.line.say(self.prompt("transfer"))
        await self.line.transfer(target, *self.catalog.directory.reach(self.line.language, destination).targets)
        raise CallEnded

    def agrees(self, answer: CallerAnswer) -> bool | None:
        if answer.key:
            return YES_OR_NO_KEYS.get(answer.key)
        return self.words.agrees(answer.speech.hypotheses) if answer.speech else None

    def is_request(
        self, answer: CallerAnswer, decisions: tuple[Decision, ...] = (Decision.ACT, Decision.CONFIRM)
    ) -> bool:
        heard = answer.speech
        if not heard or not heard.prediction or self.words.is_short_answer(heard.hypotheses):
            return False
        return heard.prediction.decision in decisions

    def sure_intent(self, answer: CallerAnswer) -> str | None:
        prediction = answer.speech.prediction if answer.speech else None
        return prediction.intent if prediction and self.is_request(answer, (Decision.ACT,)) else None

    def _asks_for_agent(self, heard: TurnResult) -> bool:
        """A clear request may mention an estate agent, so there the word counts only if it was said by itself."""
        words, latest = self.words, heard.latest.hypotheses
        if words.mentions(heard.hypotheses, WordKind.AGENT_REQUEST):
            return True
        if words.is_short_answer(latest) and words.mentions(latest, WordKind.AGENT):
            return True
        return words.mentions(heard.hypotheses, WordKind.AGENT) and not self.is_request(Answer(heard))
