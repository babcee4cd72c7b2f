"""What Twilio is told to do with a caller who has no stream: ring someone, ring the next, or apologise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import structlog

from bot.records.updates import call_id
from bot.server.call_handler import BotSnapshot
from bot.server.carriers.twilio.clips import ClipRoutes, in_twilio_voice
from bot.server.state import NextStep
from telephony.events import HangUp, Transfer
from telephony.twilio import numbers, twiml
from telephony.twilio.twiml import Speech

# Twilio allows 1,024 characters for all of them.
_LONGEST_HEADER = 60

log = structlog.get_logger()


@dataclass(frozen=True)
class Handover:
    snapshot: BotSnapshot
    clips: ClipRoutes
    public_url: str
    carrier_call_id: str
    step: NextStep

    @property
    def targets(self) -> Sequence[str]:
        """Those that the dialogue chose, or if it did not get that far, whoever stands behind the bot."""
        match self.step.ending:
            case Transfer(targets):
                return targets
            case HangUp():
                return ()
        return self.snapshot.catalog.directory.reach(self.step.language).targets

    @property
    def is_announced(self) -> bool:
        """Not after a failure, since this server may be gone by the time that somebody picks up."""
        prompts = self.snapshot.catalog.prompts[self.step.language]
        return bool(self.step.ending) and f"announcement.{self.step.intent}" in prompts

    def announcement(self) -> Speech:
        """For the person who picks up a telephone. A SIP address gets headers instead."""
        if not self.is_announced:
            return ()
        prompts, values = self.snapshot.catalog.prompts[self.step.language], self.step.values
        about = prompts[f"announcement.{self.step.intent}"]
        # No clip may hold a caller's values, and one voice reads them more fluently than a clip for each digit.
        if values and (said := in_twilio_voice(about)).voice:
            spelt = (f"{name.replace('_', ' ')}: {' '.join(v) if v.isdecimal() else v}." for name, v in values.items())
            return [replace(said, text=" ".join([about.text, *spelt]))]
        labels = [
            label
            for name, digits in values.items()
            if digits.isdecimal()
            for label in (f"value.{name}", *(f"digit.{d}" for d in digits))
        ]
        return self.clips.speech(about, *(prompts[label] for label in labels if label in prompts))

    def twiml(self, attempt: int, form: Mapping[str, str], dialled: str | None) -> str:
        """`form` is the request that this answers."""
        catalog, step = self.snapshot.catalog, self.step
        prompts, targets = catalog.prompts[step.language], self.targets
        if attempt >= len(targets):
            if attempt or step.ending:
                return twiml.hang_up(self.clips.speech(prompts["busy"]) if attempt else ())
            is_closed = catalog.directory.reach(step.language).prompt == "closed"
            return twiml.hang_up(self.clips.speech(prompts["closed" if is_closed else "trouble"]))
        context = {"Call": call_id(self.carrier_call_id), "Language": step.language, "Intent": step.intent}
        context |= {f"Value-{name.replace('_', '-')}": value[:_LONGEST_HEADER] for name, value in step.values.items()}
        place = {"language": step.language, "attempt": attempt, "chosen": int(bool(step.ending))}
        announce = f"{self.public_url}/twilio/announce?{urlencode({'call': self.carrier_call_id})}"
        first = [] if attempt or step.ending else [prompts["transfer"]]
        may_fail = self.clips.may_fail(form.get("ErrorUrl", ""))
        return twiml.dial(
            targets[attempt],
            f"{self.public_url}/twilio/dialled?{urlencode(place)}",
            catalog.config.transfers.ring_seconds,
            caller_id=None if numbers.is_caller_id(form.get("From", "")) else self._own_number(dialled),
            # A clip that cannot be fetched must not stand between the caller and a person.
            first=list(map(in_twilio_voice, first)) if may_fail else self.clips.speech(*first),
            headers={f"X-Intentline-{name}": value for name, value in context.items() if value},
            announcement_url=announce if self.is_announced else None,
        )

    def _own_number(self, dialled: str | None) -> str | None:
        config = self.snapshot.catalog.config
        if not (number := config.transfers.caller_id or dialled or next(iter(config.numbers), None)):
            log.warning("no caller ID for a transfer", fix="set transfers.caller_id in bot.yaml")
        return number
