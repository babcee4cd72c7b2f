"""Campaigns, their participants, consents, tasks and samples."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "campaigns", Column("name", Text, primary_key=True), *_required(Integer, "revision", "declined", "erased")
    )
    op.create_table(
        "participants",
        Column("id", Text, primary_key=True),
        Column("campaign", Text, ForeignKey("campaigns.name"), nullable=False),
        *_required(Text, "secret", "code", "source", "reference", "study_id", "session_id", "native_language", "stage"),
        Column("language", Text),
        Column("ordinal", Integer),
        *_required(Integer, "silences"),
        *_required(Double, "seen_at"),
        Column("finished_at", Double),
    )
    op.create_table(
        "consents",
        Column("id", Integer, primary_key=True),
        _owner("participant"),
        *_required(Text, "channel", "version", "text"),
        *_required(Double, "given_at"),
    )
    op.create_table(
        "tasks",
        Column("id", Text, primary_key=True),
        _owner("participant"),
        *_required(Text, "campaign", "language", "intent", "state"),
        *_required(Integer, "number", "takes"),
        Column("leased_until", Double),
        Column("retake_for", Text),
    )
    op.create_table(
        "samples",
        Column("id", Text, primary_key=True),
        _owner("participant"),
        _owner("task"),
        *_required(Text, "campaign", "language", "intent", "channel", "audio_key", "audio_digest", "consent_version"),
        *_required(Integer, "duration_ms", "rate"),
        *_required(Double, "recorded_at"),
        *_required(Boolean, "past_quota"),
        *_required(Text, "status", "flags", "text"),
        *_required(JSON, "hypotheses"),
        *(Column(name, Text) for name in ("text_digest", "recogniser", "predicted")),
        Column("confidence", Double),
    )
    for columns in (["secret"], ["code"], ["campaign", "reference"]):
        op.create_index("_".join(["ix_participants", *columns]), "participants", columns, unique=True)
    for table, *columns in (
        ("participants", "campaign", "language", "stage", "seen_at"),
        ("consents", "participant"),
        *(("tasks", column) for column in ("participant", "leased_until")),
        *(("samples", column) for column in ("participant", "task", "audio_digest", "text_digest", "recogniser")),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)
    op.create_index("ix_samples_counts", "samples", ["campaign", "language", "status", "intent", "flags", "past_quota"])


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _owner(name: str) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{name}s.id", ondelete="CASCADE"), nullable=False)
