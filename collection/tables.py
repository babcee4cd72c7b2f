"""The tables of all campaigns. Times are Unix seconds. Changing one needs a migration."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})

campaigns = Table(
    "campaigns",
    metadata,
    Column("name", Text, primary_key=True),
    # Raising this is how a transaction locks the campaign.
    Column("revision", Integer, nullable=False, default=0),
    # All that is kept of people who left no row.
    Column("declined", Integer, nullable=False, default=0),
    Column("erased", Integer, nullable=False, default=0),
)

participants = Table(
    "participants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("campaign", Text, ForeignKey("campaigns.name"), nullable=False),
    Column("secret", Text, nullable=False, unique=True, index=True),
    Column("code", Text, nullable=False, unique=True, index=True),
    Column("source", Text, nullable=False),
    # Their Prolific ID, or the label of their invitation.
    Column("reference", Text, nullable=False),
    Column("study_id", Text, nullable=False),
    Column("session_id", Text, nullable=False),
    Column("language", Text),
    Column("native_language", Text, nullable=False, default=""),
    Column("stage", Text, nullable=False),
    # Their place among the language's speakers, by first recording, which decides their split.
    Column("ordinal", Integer),
    # Attempts in which no voice was heard, and so nothing was stored.
    Column("silences", Integer, nullable=False, default=0),
    Column("seen_at", Double, nullable=False),
    Column("finished_at", Double),
    Index(None, "campaign", "reference", unique=True),
    Index(None, "campaign", "language", "stage", "seen_at"),
)

consents = Table(
    "consents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("participant", Text, ForeignKey("participants.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("channel", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("given_at", Double, nullable=False),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("participant", Text, ForeignKey("participants.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("campaign", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("intent", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("state", Text, nullable=False),
    # Until when it holds a place in its cell. Null if it needs none, or if its sample holds one.
    Column("leased_until", Double),
    Column("takes", Integer, nullable=False, default=0),
    Column("retake_for", Text),
    Index(None, "leased_until"),
)

samples = Table(
    "samples",
    metadata,
    Column("id", Text, primary_key=True),
    Column("participant", Text, ForeignKey("participants.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("task", Text, ForeignKey("tasks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("campaign", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("intent", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("audio_key", Text, nullable=False),
    Column("audio_digest", Text, nullable=False, index=True),
    Column("duration_ms", Integer, nullable=False),
    Column("rate", Integer, nullable=False),
    Column("recorded_at", Double, nullable=False),
    Column("consent_version", Text, nullable=False),
    # Its cell was full, and it was taken so that the participant could finish.
    Column("past_quota", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    # Joined by commas.
    Column("flags", Text, nullable=False),
    Column("text", Text, nullable=False, default=""),
    Column("text_digest", Text, index=True),
    Column("hypotheses", JSON, nullable=False, default=()),
    # Null until recognition has succeeded.
    Column("recogniser", Text),
    Column("predicted", Text),
    Column("confidence", Double),
    # Covers the counts of the quotas and of the status.
    Index("ix_samples_counts", "campaign", "language", "status", "intent", "flags", "past_quota"),
    Index(None, "recogniser"),
)
