"""Runs, the last report on each repository, the history of claims, and alerts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("problems", sa.JSON),
        sa.Column("tally", sa.JSON, nullable=False),
    )
    op.create_table(
        "repositories",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("checked_at", sa.DateTime, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("report", sa.LargeBinary),
        sa.Column("tally", sa.JSON),
    )
    op.create_table(
        "claim_history",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("claim", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("word", sa.String(16), nullable=False),
        sa.Column("verified", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_index("claim_history_by_claim", "claim_history", ["repository", "claim"])
    op.create_table(
        "announced",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("concerns", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("delivered_at", sa.DateTime),
    )
