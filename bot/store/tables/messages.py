"""The table of the messages that callers leave. Changing it needs a migration."""

from sqlalchemy import Column, Double, Index, Table, Text

from collection.tables import metadata

messages = Table(
    "messages",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Double, nullable=False),
    # No foreign key, since the call may have expired or never have been stored.
    Column("call", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("intent", Text),
    # In the same form as a call's, so that erasing finds it.
    Column("caller", Text),
    # Never hashed, since somebody has to ring it.
    Column("call_back", Text),
    Column("audio_key", Text),
    Column("done_by", Text),
    # Null while it is open.
    Column("done_at", Double),
    Index("ix_messages_queue", "done_at", "at"),
)
