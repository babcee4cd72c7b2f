"""Overview: calls, outcomes, intents, languages and reply time."""

import math
from collections import Counter
from datetime import UTC, datetime

from aiohttp import web

from bot.console.figures import figures
from bot.console.visits import Visit
from bot.records.reading import OUTCOMES, Filter, call_ids
from bot.review.queue import Queue

_HOUR_S, _DAY_S = 3600, 86400
# By days: its name, the length of a column, and how many.
_SPANS = {
    "1": ("24 hours", _HOUR_S, 24),
    "7": ("7 days", _DAY_S, 7),
    "30": ("30 days", _DAY_S, 30),
    "90": ("90 days", _DAY_S, 90),
}
_REPLY_BAR_MS, _REPLY_BARS = 200, 16


def show(visit: Visit) -> web.Response:
    days = visit.get("days") if visit.get("days") in _SPANS else "30"
    _, period_s, count = _SPANS[days]
    found = figures(visit.store, period_s, count)
    starts = [datetime.fromtimestamp(start, UTC) for start, _ in found.periods]
    names = [f"{start:%H:%M}" if period_s == _HOUR_S else f"{start.day} {start:%b}" for start in starts]
    replies: Counter[int] = Counter()
    for ms, times in found.replies.items():
        replies[min(ms // _REPLY_BAR_MS, _REPLY_BARS - 1)] += times
    bars = [f"{bar * _REPLY_BAR_MS / 1000:g}{'+' * (bar == _REPLY_BARS - 1)} s" for bar in range(_REPLY_BARS)]
    return visit.page(
        "overview",
        days=days,
        spans={key: name for key, (name, _, _) in _SPANS.items()},
        since=f"{starts[0]:%Y-%m-%d}",
        figures=found,
        outcomes=OUTCOMES,
        call_columns=[(name, own) for name, (_, own) in zip(names, found.periods, strict=True)],
        reply_columns=[(name, Counter(replies=replies[bar])) for bar, name in enumerate(bars)],
        top_of=_top_of,
        has_calls=bool(found.outcomes or call_ids(visit.store, Filter(), 1)),
        to_review=sum(Queue(visit.store, visit.user).sizes().values()),
    )


def _top_of(highest: int) -> int:
    """A round, even number for the top of an axis."""
    unit = 10 ** max(0, int(math.log10(max(highest, 1))) - 1)
    return int(next(top * unit for top in (2, 4, 6, 10, 16, 20, 30, 40, 60, 80, 100) if top * unit >= highest))
