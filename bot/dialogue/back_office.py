"""What a dialogue needs that outlives its call: messages, text messages and counts of failed verifications."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

from telephony.audio import Audio


@dataclass(frozen=True)
class Message:
    """One with no words is only a request to be called back."""

    call_id: str
    language: str
    intent: str | None
    text: str
    audio: Audio | None
    # None if the caller's number is withheld, and they gave no other.
    call_back: str | None


class BackOffice(Protocol):
    async def keep_message(self, message: Message) -> bool:
        """Whether it is safely stored."""

    async def send_text(self, to: str, sender: str | None, text: str) -> bool:
        """Through the carrier. Whether it was accepted."""

    async def begin_verification(self, record_key: str) -> int:
        """Count one more as failed, until it is cleared. Returns how many there are in the last day, with this one."""

    async def clear_verifications(self, record_key: str) -> None:
        """The caller has passed."""


@dataclass
class MemoryBackOffice:
    """For calls that store and send nothing, such as typed ones."""

    messages: list[Message] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)

    async def keep_message(self, message: Message) -> bool:
        self.messages.append(message)
        return True

    async def send_text(self, to: str, sender: str | None, text: str) -> bool:
        self.texts.append((to, text))
        return True

    async def begin_verification(self, record_key: str) -> int:
        self.failures[record_key] += 1
        return self.failures[record_key]

    async def clear_verifications(self, record_key: str) -> None:
        del self.failures[record_key]
