"""What happened on a call, gathered from its events and logged as it goes. The log holds none of the caller's words."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum

import structlog

from bot.call.line import CallEvent
from bot.call.messages import Finished
from bot.dialogue.words import Words

log = structlog.get_logger()


class Outcome(StrEnum):
    COMPLETED = "completed"
    TRANSFERRED = "transferred"
    CALLER_LEFT = "caller_left"
    FAILED = "failed"


@dataclass
class CallRecord:
    carrier_call_id: str
    language: str
    # Of the caller's first whole request.
    intent: str | None = None
    outcome: Outcome | None = None
    requests: int = 0

    def take(self, event: CallEvent, words: Mapping[str, Words]) -> None:
        if not isinstance(event, Finished):
            return
        answer, heard = event.answer, event.answer.speech
        if not heard or not heard.prediction:
            log.info("turn", turn=event.turn, answer="key" if answer.key else "none")
            return
        if not words[heard.latest.language.current].asks_nothing(heard.hypotheses):
            self.requests += not answer.continues or not self.requests
            if self.requests == 1:
                self.intent = heard.prediction.intent
        log.info(
            "turn",
            turn=event.turn,
            intent=heard.prediction.intent,
            confidence=round(heard.prediction.confidence, 3),
            decision=heard.prediction.decision.value,
            pause_ms=event.pause_ms,
            **asdict(heard.timings),
        )
