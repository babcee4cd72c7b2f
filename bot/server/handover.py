"""What Twilio is told to do with a caller who has no stream: ring someone, ring the next, or apologise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from bot.records.entries import call_id
from bot.server.state import NextStep
from bot.server.switchboard import Shift
from telephony.events import HangUp, Transfer
from telephony.line import Prompt
from telephony.twilio import twiml


@dataclass(frozen=True)
class Handover:
    shift: Shift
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
        return self.shift.script.directory.reach(self.step.language).targets

    @property
    def announcement(self) -> Prompt | None:
        """For the person who picks up a telephone. A SIP address gets headers instead."""
        prompts = self.shift.script.prompts[self.step.language]
        if not (about := prompts.get(f"announcement.{self.step.intent}")):
            return None
        values = (f"{name.replace('_', ' ')}: {' '.join(digits)}." for name, digits in self.step.values.items())
        return replace(about, text=" ".join([about.text, *values]))

    def twiml(self, attempt: int) -> str:
        script, step = self.shift.script, self.step
        prompts, targets = script.prompts[step.language], self.targets
        if attempt >= len(targets):
            if attempt or step.ending:
                return twiml.hang_up(prompts["busy"] if attempt else None)
            is_closed = script.directory.reach(step.language).prompt == "closed"
            return twiml.hang_up(prompts["closed" if is_closed else "trouble"])
        context = {"Call": call_id(self.carrier_call_id), "Language": step.language, "Intent": step.intent}
        context |= {f"Value-{name.replace('_', '-')}": digits for name, digits in step.values.items()}
        place = {"language": step.language, "attempt": attempt, "chosen": int(bool(step.ending))}
        announce = f"{self.public_url}/twilio/announce?{urlencode({'call': self.carrier_call_id})}"
        return twiml.dial(
            targets[attempt],
            f"{self.public_url}/twilio/dialled?{urlencode(place)}",
            script.config.transfers.ring_seconds,
            first=None if attempt or step.ending else prompts["transfer"],
            headers={f"X-Intentline-{name}": value for name, value in context.items() if value},
            # After a failure this server may be gone by the time that somebody picks up.
            announcement_url=announce if step.ending and self.announcement else None,
        )
