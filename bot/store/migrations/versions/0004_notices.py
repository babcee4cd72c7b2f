"""What servers leave for each other."""

from alembic import op
from sqlalchemy import JSON, Column, Double, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "notices",
        *(Column(name, Text, primary_key=True) for name in ("kind", "subject")),
        Column("value", JSON, nullable=False),
        Column("until", Double, nullable=False),
    )
    op.create_index("ix_notices_until", "notices", ["until"])
