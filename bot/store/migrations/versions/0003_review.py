"""The review queue, the console's logins, and what it needs to search and count calls quickly."""

import unicodedata
from itertools import groupby

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text, bindparam, column, select, table

revision = "0003"
down_revision = "0002"

_CALLS_AT_ONCE = 5000


def upgrade() -> None:
    op.add_column("calls", Column("words", Text))
    op.add_column("calls", Column("gathered", Boolean))
    op.add_column("turns", Column("reply_step", Integer))
    _fill_in()
    op.drop_index("ix_calls_outcome", "calls")
    for name in ("outcome", "language", "intent"):
        op.create_index(f"ix_calls_{name}s", "calls", [name, "started_at"])
    op.create_index("ix_calls_gathered", "calls", ["gathered", "started_at"])
    op.create_index("ix_turns_replies", "turns", ["reply_step", "at"])
    op.create_index("ix_turns_decisions", "turns", ["decision", "at"])
    op.create_table(
        "review_items",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("kind", "state")),
        *(Column(name, JSON, nullable=False) for name in ("hypotheses", "details")),
        *(Column(name, Text) for name in ("language", "call", "caller", "label", "held_by")),
        Column("turn", Integer),
        Column("sample", Text, ForeignKey("samples.id", ondelete="CASCADE")),
        Column("usefulness", Double, nullable=False),
        Column("repeats", Integer, nullable=False),
        Column("is_double", Boolean),
        *(Column(name, Double) for name in ("settled_at", "held_until")),
    )
    for name in ("call", "caller", "sample"):
        op.create_index(f"ix_review_items_{name}", "review_items", [name])
    op.create_index("ix_review_items_queue", "review_items", ["state", "usefulness", "kind", "language"])
    op.create_table(
        "verdicts",
        Column("item", Text, ForeignKey("review_items.id", ondelete="CASCADE"), primary_key=True),
        Column("reviewer", Text, primary_key=True),
        Column("label", Text),
        Column("blind_label", Text),
        Column("at", Double, nullable=False),
    )
    op.create_index("ix_verdicts_reviewer_at", "verdicts", ["reviewer", "at"])
    op.create_table("logins", Column("digest", Text, primary_key=True), Column("until", Double, nullable=False))


def _fill_in() -> None:
    db = op.get_bind()
    calls = table("calls", column("id"), column("words"))
    turns = table(
        "turns",
        *map(column, ("call", "turn", "expected", "reply_step")),
        column("timings", JSON),
        column("hypotheses", JSON),
    )
    pause_ms = turns.c.timings["pause_ms"].as_integer()
    db.execute(turns.update().where(turns.c.expected == "request", pause_ms > 0).values(reply_step=pause_ms // 50))
    names = db.scalars(select(calls.c.id)).all()
    for start in range(0, len(names), _CALLS_AT_ONCE):
        theirs = turns.c.call.in_(names[start : start + _CALLS_AT_ONCE])
        said = db.execute(select(turns.c.call, turns.c.hypotheses).where(theirs).order_by(turns.c.call, turns.c.turn))
        texts = {
            call: "".join(f"{row.hypotheses[0]['text']}\n" for row in rows if row.hypotheses)
            for call, rows in groupby(said.all(), lambda row: row.call)
        }
        if found := [
            {"name": call, "words": unicodedata.normalize("NFKC", text).casefold().replace("’", "'")}
            for call, text in texts.items()
        ]:
            db.execute(calls.update().where(calls.c.id == bindparam("name")), found)
