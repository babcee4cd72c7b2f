"""Whom a caller can be put through to, by language, intent and time of day."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.config.languages import nearest_setting
from bot.config.schema import Config, Destination


@dataclass(frozen=True)
class TransferPlan:
    # To be rung in turn.
    targets: tuple[str, ...]
    # What the caller is told.
    prompt: str


@dataclass(frozen=True)
class TransferDirectory:
    config: Config
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)

    def reach(self, language: str, destination: Destination | None = None) -> TransferPlan:
        """The destination's own people first, and then `agent`, in another language rather than not at all."""
        config, now = self.config, self.clock()
        agent = nearest_setting(config.agent, language)
        agent = agent or next(iter(config.agent.values()), [])
        hours = (destination and destination.hours) or config.hours
        own = destination and nearest_setting(destination.number, language)
        teams = [(own, hours), (agent, config.hours)] if own else [(agent, hours)]
        has_priority = bool(destination and destination.has_priority)
        targets, is_closed = [], False
        for team, hours in teams:
            if hours and not hours.is_open(now):
                # For a priority intent, even a closed office is worth ringing, and its own number comes first.
                is_own = has_priority and team is own and hours is config.hours
                team, is_closed = team if is_own else [*hours.otherwise, *team * has_priority], True
            targets += team
        return TransferPlan(
            tuple(dict.fromkeys(targets)), "transfer" if targets else "closed" if is_closed else "no_agent"
        )
