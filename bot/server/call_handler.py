"""Taking calls, whichever carrier brings them."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from functools import partial

import structlog

from asr.language import LanguageChoice
from bot import metrics
from bot.call.line import CallEvent, CallLine, CallSetup
from bot.call.live import run_call
from bot.call.record import CallRecord
from bot.config.schema import Config
from bot.dialogue.back_office import BackOffice, MemoryBackOffice
from bot.dialogue.catalog import PromptCatalog
from bot.dialogue.context import SessionState
from bot.dialogue.custom.host import DialogueHost
from bot.dialogue.routing import route
from bot.records.callers import stored_form
from bot.records.updates import RecordSink, RecordUpdate, call_id
from bot.server.admission import Admission
from bot.server.state import CallState, NextStep
from bot.server.tokens import CallNumbers, StreamToken
from collection.campaign import CampaignLocale
from collection.interview.code_entry import locales_on
from collection.interview.dialogue import interview
from collection.service import CampaignService
from nlu.data.labels import primary
from telephony.events import Command, Event
from telephony.line import Prompt

# Told of each event of each call, and of None when the call is over.
Observer = Callable[[CallRecord, CallEvent | None], None]
Send = Callable[[Command], None]

_STREAM_WITHIN_S = 3
_UNKNOWN_NUMBERS = CallNumbers()

log = structlog.get_logger()


@dataclass(frozen=True, eq=False)
class BotSnapshot:
    """The bot as its files stood at one moment. A call stays with the snapshot that it began in."""

    catalog: PromptCatalog
    setup: CallSetup
    dialogues: DialogueHost | None = None

    def language_for(self, dialled: str, spoken: str | None = None) -> str:
        config = self.catalog.config
        return spoken if spoken and spoken in config.languages else config.language_on(dialled) or config.languages[0]


@dataclass
class CallHandler:
    snapshot: BotSnapshot
    admission: Admission
    observe: Observer = lambda record, event: None
    state: CallState = field(default_factory=CallState)
    campaign_service: CampaignService | None = None
    recorder: RecordSink = lambda entry: None
    # Given the caller's number in the form in which it is stored.
    back_office_for: Callable[[str | None], BackOffice] = lambda caller: MemoryBackOffice()
    calls_by_snapshot: Counter[BotSnapshot] = field(default_factory=Counter)

    @property
    def config(self) -> Config:
        return self.snapshot.catalog.config

    @property
    def locales(self) -> list[CampaignLocale]:
        campaigns = self.campaign_service.campaigns.values() if self.campaign_service else ()
        return [locale for campaign in campaigns for locale in campaign.locales.values()]

    @property
    def may_stop(self) -> bool:
        """Whether no caller would notice. Any other server can answer what the carrier has yet to ask."""
        admission = self.admission
        return admission.is_idle or (self.state.room_elsewhere and not (admission.calls or admission.is_expecting))

    def finds_room(self, carrier_call_id: str) -> bool:
        """One of several keeps no place for the stream, which may well go to another."""
        if not self.state.is_shared:
            return self.admission.reserve(carrier_call_id)
        if has_room := self.admission.admits():
            self.admission.await_carrier(carrier_call_id, _STREAM_WITHIN_S)
        return has_room or self.state.room_elsewhere

    def keep(self, entry: RecordUpdate) -> None:
        """With records off no call is opened, and so whatever follows for it is dropped."""
        if entry.opening is None or self.config.records.enabled:
            self.recorder(entry)

    def campaign_apology(self, number: str, language: str | None = None) -> Prompt | None:
        """What a participant hears in place of being put through. None if no campaign has the number."""
        locales = locales_on(self.campaign_service, number) if self.campaign_service else []
        spoken = sorted(locales, key=lambda locale: primary(locale.language) != primary(language or ""))
        return spoken[0].texts["trouble"] if spoken else None

    async def take_call(
        self, token: StreamToken, events: AsyncIterator[Event], send: Send, numbers: CallNumbers = _UNKNOWN_NUMBERS
    ) -> NextStep:
        """Returns with the caller's next step on record, so the stream may then be closed."""
        snapshot = self.snapshot
        self.calls_by_snapshot[snapshot] += 1
        try:
            with self.admission.in_progress(token.carrier_call_id), metrics.CALLS_IN_PROGRESS.track_inprogress():
                converse = self._interview if token.campaign_number else partial(self._route, numbers=numbers)
                step = await converse(snapshot, token, events, send)
                await self.state.set_next_step(token.carrier_call_id, step)
                return step
        finally:
            self.calls_by_snapshot -= Counter([snapshot])

    async def _route(
        self, snapshot: BotSnapshot, token: StreamToken, events: AsyncIterator[Event], send: Send, numbers: CallNumbers
    ) -> NextStep:
        catalog, config = snapshot.catalog, snapshot.catalog.config
        is_fixed = token.language in config.languages
        language = LanguageChoice(token.language or "") if is_fixed else config.call_language()
        session = SessionState(
            call_id(token.carrier_call_id),
            token.carrier_call_id,
            caller=numbers.caller,
            dialled=numbers.dialled,
            back_office=self.back_office_for(stored_form(numbers.caller, config.records.caller_numbers)),
        )
        keep = self.keep if config.records.enabled else lambda entry: None
        record = CallRecord(token.carrier_call_id, language.current, session, catalog.words, keep)

        def observe(event: CallEvent) -> None:
            record.take(event)
            self.observe(record, event)

        line = CallLine(snapshot.setup, language, send, _clock_ms, observe)
        dialogue = partial(
            route, catalog=catalog, offer_languages=not is_fixed, session=session, dialogues=snapshot.dialogues
        )
        record.open(snapshot.setup.inference.model_version)
        record.close(*await run_call(line, dialogue, events, 60 * config.max_call_minutes), line.language)
        self.observe(record, None)
        return NextStep(line.language, line.ending, session.intent, session.values)

    async def _interview(
        self, snapshot: BotSnapshot, token: StreamToken, events: AsyncIterator[Event], send: Send
    ) -> NextStep:
        """Nobody observes these calls, so that what is known of a participant is all in the campaign's tables."""
        number = token.campaign_number or ""
        if not self.campaign_service or not (locales := locales_on(self.campaign_service, number)):
            return NextStep(snapshot.language_for(number))
        line = CallLine(snapshot.setup, LanguageChoice(locales[0].language), send, _clock_ms)
        dialogue = partial(
            interview, campaign_service=self.campaign_service, attempts=self.state, number=number, caller=token.caller
        )
        outcome, _ = await run_call(line, dialogue, events, 60 * snapshot.catalog.config.max_call_minutes)
        metrics.CALLS.labels("campaign", outcome).inc()
        log.info("campaign call ended", outcome=outcome.value)
        return NextStep(line.language, line.ending)


def _clock_ms() -> int:
    return time.monotonic_ns() // 1_000_000
