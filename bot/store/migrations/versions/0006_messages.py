"""The messages that callers leave."""

from alembic import op
from sqlalchemy import Column, Double, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "messages",
        Column("id", Text, primary_key=True),
        Column("at", Double, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("call", "language", "text")),
        *(Column(name, Text) for name in ("intent", "caller", "call_back", "audio_key", "done_by")),
        Column("done_at", Double),
    )
    op.create_index("ix_messages_call", "messages", ["call"])
    op.create_index("ix_messages_queue", "messages", ["done_at", "at"])
