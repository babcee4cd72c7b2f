"""Calls and their turns."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "calls",
        Column("id", Text, primary_key=True),
        Column("carrier_call_id", Text, nullable=False),
        Column("started_at", Double, nullable=False),
        Column("ended_at", Double),
        *(Column(name, Text) for name in ("dialled", "caller", "language", "model", "intent", "outcome", "error")),
        *(Column(name, JSON) for name in ("captured", "service_results", "last_prompts")),
        *(Column(name, Text) for name in ("transferred_to", "transfer_status", "carrier_status")),
        Column("carrier_duration_s", Integer),
    )
    for column in ("started_at", "caller", "outcome"):
        op.create_index(f"ix_calls_{column}", "calls", [column])
    op.create_table(
        "turns",
        Column("call", Text, ForeignKey("calls.id", ondelete="CASCADE"), primary_key=True),
        Column("turn", Integer, primary_key=True),
        Column("at", Double, nullable=False),
        Column("expected", Text, nullable=False),
        *(Column(name, JSON, nullable=False) for name in ("prompts", "hypotheses", "timings")),
        *(Column(name, Boolean, nullable=False) for name in ("secret", "continues")),
        *(Column(name, Text) for name in ("key", "language", "intent", "decision", "reason", "audio_key")),
        Column("confidence", Double),
    )
