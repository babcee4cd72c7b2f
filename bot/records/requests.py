"""The stored turns that are requests."""

from typing import Any

from sqlalchemy import Select, exists, select

from bot.records.tables import turns


def whole_requests() -> Select[Any]:
    """Those whose words were kept, less any that was only the first part of the next."""
    following = turns.alias()
    continued = exists().where(
        following.c.call == turns.c.call, following.c.turn == turns.c.turn + 1, following.c.continues
    )
    return select(turns).where(turns.c.decision.is_not(None), ~turns.c.secret, ~continued)
