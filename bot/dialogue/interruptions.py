"""What takes a call away from the question that was being asked. None is a failure, so none is an Exception."""

from collections.abc import Sequence

from bot.inference.jobs import TurnResult
from telephony.line import Answer

CallerAnswer = Answer[TurnResult]


class AgentRequested(BaseException):
    """The caller asked for a person, or cannot be helped without one."""


class MessageWanted(BaseException):
    """A step says to take a message."""


class CallEnded(BaseException):
    """The call's ending has been chosen."""


class RequestContinued(BaseException):
    """The caller had not finished the request that was being acted on."""

    def __init__(self, request: CallerAnswer) -> None:
        self.request = request


class RequestChanged(BaseException):
    """These intents are to be dealt with now. Whatever was under way is offered again afterwards."""

    def __init__(self, intents: Sequence[str]) -> None:
        self.intents = intents


class WentBack(BaseException):
    """The caller wants an earlier question again. A `correction` may hold its new answer."""

    def __init__(self, correction: CallerAnswer | None = None) -> None:
        self.correction = correction


class Cancelled(BaseException):
    """The caller no longer wants what was under way."""


class Restarted(BaseException):
    """The caller wants to begin the call again."""


class SaidGoodbye(BaseException):
    """The caller is leaving."""
