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
from telephony.events import Command, Event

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

    async def take_call(
        self, token: StreamToken, events: AsyncIterator[Event], send: Callable[[Command], None]
    ) -> None:
        """Returns with the caller's next step on record, so the stream may then be closed."""
        language = LanguageChoice(token.language) if token.language else self.language
        record = CallRecord(token.carrier_call_id, language.current)

        def observe(event: CallEvent) -> None:
            record.take(event, self.script.words)
            self.observe(record, event)

        line = CallLine(self.setup, language, send, lambda: time.monotonic_ns() // 1_000_000, observe)
        dialogue = partial(route, script=self.script, offer_languages=not token.language)
        log.info("call started", language=language.current)
        with self.admission.in_progress(token.carrier_call_id):
            record.outcome = await run_call(line, dialogue, events)
            await self.state.set_next_step(token.carrier_call_id, NextStep(line.language, line.ending))
        record.language = line.language
        log.info("call ended", intent=record.intent, outcome=record.outcome.value, language=record.language)
        self.observe(record, None)
