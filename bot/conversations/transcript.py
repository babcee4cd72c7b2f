"""What happened in a conversation, turn by turn, and how that differs from what a test says."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from bot.call.typed import BotEnded, BotSpoke, CallerAnswered, TypedEvent
from bot.conversations.schema import Checked, Outcomes, ServiceRequest
from bot.dialogue.context import SessionState
from bot.terminal import printable
from nlu.text import searchable


@dataclass(frozen=True)
class ServiceAsked:
    intent: str
    values: Mapping[str, str]
    step: str | None = None

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """An amount is written as in a test, such as "12.50 GBP"."""
        values = {
            k: " ".join(filter(None, v.values())) if isinstance(v, dict) else v for k, v in fields["values"].items()
        }
        return cls(fields["intent"], values, fields.get("step"))


Event = TypedEvent | ServiceAsked


@dataclass
class Exchange:
    """A caller's turn and all that follows it. The first of a call has only the greeting."""

    events: list[Event] = field(default_factory=list)
    # Those that were acted on, and what had been captured by its end.
    intents: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)

    @property
    def prompts(self) -> list[str]:
        return [prompt.name for event in self.events if isinstance(event, BotSpoke) for prompt in event.prompts]

    @property
    def text(self) -> str:
        return " ".join(event.text for event in self.events if isinstance(event, BotSpoke))

    @property
    def requests(self) -> list[ServiceAsked]:
        return [event for event in self.events if isinstance(event, ServiceAsked)]

    @property
    def ending(self) -> BotEnded | None:
        return next((event for event in self.events if isinstance(event, BotEnded)), None)

    def __add__(self, later: Self) -> "Exchange":
        return Exchange(self.events + later.events, self.intents + later.intents, self.values | later.values)


class Transcript:
    def __init__(self) -> None:
        self.session, self.exchanges = SessionState(), [Exchange()]
        self._intents_seen = 0

    @property
    def whole(self) -> Exchange:
        return sum(self.exchanges, Exchange())

    def take(self, event: Event) -> None:
        if isinstance(event, CallerAnswered):
            self.exchanges.append(Exchange())
        latest = self.exchanges[-1]
        latest.events.append(event)
        latest.intents += self.session.intents[self._intents_seen :]
        latest.values, self._intents_seen = dict(self.session.values), len(self.session.intents)

    def lines(self) -> Iterator[str]:
        for number, exchange in enumerate(self.exchanges):
            for event in exchange.events:
                yield printable(_line(number, event))


def _line(number: int, event: Event) -> str:
    match event:
        case BotSpoke(prompts):
            return f"    bot      {event.text} [{', '.join(dict.fromkeys(prompt.name for prompt in prompts))}]"
        case CallerAnswered(turn, heard):
            guess = heard and heard.prediction
            verdict = f" [{guess.intent} {guess.confidence:.0%} {guess.decision}]" if guess else ""
            said = heard.text if heard else f"presses {turn.keys}" if turn.keys else "(silence)"
            return f"{number:3} caller   {said}{verdict}"
        case ServiceAsked(intent, values, step):
            return f"    service  {step or intent} {dict(values)}"
    return f"             {event.text}"


def differences(checked: Checked, got: Exchange) -> Iterator[str]:
    expected, prompts = checked.expect, iter(got.prompts)
    yield from (f"expected {what}, but got {instead}" for what, is_so, instead in _facts(expected, got) if not is_so)
    if not all(name in prompts for name in expected.prompts):
        yield f"expected the prompts in the order {', '.join(expected.prompts)}, but got {', '.join(got.prompts)}"
    if expected.service and len(expected.service) != len(got.requests):
        yield f"expected {len(expected.service)} request(s) to the service, but got {len(got.requests)}"
    yield from (f"{what} must not happen, but did" for what, is_so, _ in _facts(checked.never, got) if is_so)


def _facts(outcomes: Outcomes, got: Exchange) -> Iterator[tuple[str, bool, str]]:
    """Each thing that is named, whether it happened, and what did."""
    for name in outcomes.prompts:
        yield f"the prompt {name}", name in got.prompts, ", ".join(dict.fromkeys(got.prompts)) or "none"
    for words in outcomes.says:
        yield f"the words {words!r}", searchable(words) in searchable(got.text), repr(got.text)
    if outcomes.intent:
        yield f"the intent {outcomes.intent}", outcomes.intent in got.intents, ", ".join(got.intents) or "none"
    for name, value in outcomes.values.items():
        yield f"the value {name} = {value}", got.values.get(name) == value, got.values.get(name, "none")
    for wanted in outcomes.service:
        asked = "; ".join(f"{each.step or each.intent} {dict(each.values)}" for each in got.requests) or "none"
        details = " ".join(map(str, filter(None, [wanted.intent, wanted.step, wanted.values])))
        yield f"a request to the service {details}".strip(), any(_fits(wanted, each) for each in got.requests), asked
    targets = got.ending.targets if got.ending else ()
    ending = f"a transfer to {targets[0]}" if targets else "a hang-up" if got.ending else "no end to the call"
    if outcomes.transfer is not None:
        is_so = bool(targets) and outcomes.transfer in ("", targets[0])
        yield f"a transfer to {outcomes.transfer}".removesuffix(" to "), is_so, ending
    if outcomes.hang_up:
        yield "a hang-up", bool(got.ending and not targets), ending


def _fits(wanted: ServiceRequest, asked: ServiceAsked) -> bool:
    return (
        wanted.intent in (None, asked.intent)
        and wanted.step in (None, asked.step)
        and wanted.values.items() <= asked.values.items()
    )
