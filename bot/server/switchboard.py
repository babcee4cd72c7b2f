"""Taking calls, whichever carrier brings them."""

import time
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import structlog

from asr.language import LanguageChoice
from bot.call.line import CallEvent, CallLine, CallSetup
from bot.call.live import run_call
from bot.call.record import CallRecord
from bot.dialogue.routing import route
from bot.dialogue.script import Script
from bot.server.admission import Admission
from bot.server.state import CallState, MemoryState, NextStep
from bot.server.tokens import StreamToken
from collection.desk import Desk
from collection.door import editions_on
from collection.interview import interview
from nlu.labels import primary
from telephony.events import Command, Event
from telephony.line import Prompt

# Told of each event of each call, and of None when the call is over.
Observer = Callable[[CallRecord, CallEvent | None], None]

log = structlog.get_logger()


@dataclass(frozen=True)
class Switchboard:
    script: Script
    setup: CallSetup
    admission: Admission
    language: LanguageChoice
    language_by_number: Mapping[str, str]
    observe: Observer = lambda record, event: None
    state: CallState = field(default_factory=MemoryState)
    desk: Desk | None = None

    def campaign_apology(self, number: str, language: str | None = None) -> Prompt | None:
        """What a participant hears in place of being put through. None if no campaign has the number."""
        editions = editions_on(self.desk, number) if self.desk else []
        spoken = sorted(editions, key=lambda edition: primary(edition.language) != primary(language or ""))
        return spoken[0].texts["trouble"] if spoken else None

    async def take_call(
        self, token: StreamToken, events: AsyncIterator[Event], send: Callable[[Command], None]
    ) -> None:
        """Returns with the caller's next step on record, so the stream may then be closed."""
        if token.campaign_number and self.desk:
            return await self._interview(token, token.campaign_number, self.desk, events, send)
        language = LanguageChoice(token.language) if token.language else self.language
        record = CallRecord(token.carrier_call_id, language.current)

        def observe(event: CallEvent) -> None:
            record.take(event, self.script.words)
            self.observe(record, event)

        line = CallLine(self.setup, language, send, _clock_ms, observe)
        dialogue = partial(route, script=self.script, offer_languages=not token.language)
        log.info("call started", language=language.current)
        with self.admission.in_progress(token.carrier_call_id):
            record.outcome = await run_call(line, dialogue, events)
            await self.state.set_next_step(token.carrier_call_id, NextStep(line.language, line.ending))
        record.language = line.language
        log.info("call ended", intent=record.intent, outcome=record.outcome.value, language=record.language)
        self.observe(record, None)
        return None

    async def _interview(
        self, token: StreamToken, number: str, desk: Desk, events: AsyncIterator[Event], send: Callable[[Command], None]
    ) -> None:
        """Nobody observes these calls, so that what is known of a participant is all in the campaign's tables."""
        line = CallLine(self.setup, LanguageChoice(editions_on(desk, number)[0].language), send, _clock_ms)
        dialogue = partial(interview, desk=desk, attempts=self.state, number=number, caller=token.caller)
        with self.admission.in_progress(token.carrier_call_id):
            outcome = await run_call(line, dialogue, events)
            await self.state.set_next_step(token.carrier_call_id, NextStep(line.language, line.ending))
        log.info("campaign call ended", outcome=outcome.value)


def _clock_ms() -> int:
    return time.monotonic_ns() // 1_000_000
