"""Snapshots of the docs, and the blobs that hold their pages and facts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("digest", sa.String(32), primary_key=True),
        sa.Column("base", sa.String(32), sa.ForeignKey("blobs.digest")),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "snapshots",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("taken_at", sa.DateTime, nullable=False),
        sa.Column("source", sa.String(16), nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("accepted", sa.Boolean, nullable=False),
        sa.Column("manifest", sa.String(32), sa.ForeignKey("blobs.digest"), nullable=False),
        sa.Column("facts", sa.String(32), sa.ForeignKey("blobs.digest"), nullable=False),
        sa.Column("reader", sa.String(32), nullable=False),
        sa.Column("history_reader", sa.String(32), nullable=False),
    )
