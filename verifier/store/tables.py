"""The tables of snapshots. Times are UTC with no offset, since SQLite would drop one."""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()

blobs = Table(
    "blobs",
    metadata,
    Column("digest", String(32), primary_key=True),
    Column("base", String(32), ForeignKey("blobs.digest")),  # the blob that `data` is a difference from
    Column("data", LargeBinary, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("taken_at", DateTime, nullable=False),
    Column("source", String(16), nullable=False),  # `stored` for a fetch, or `imported`
    Column("origin", Text, nullable=False),
    Column("accepted", Boolean, nullable=False),  # the user said that its removals are real
    Column("manifest", String(32), ForeignKey("blobs.digest"), nullable=False),
    Column("facts", String(32), ForeignKey("blobs.digest"), nullable=False),
    Column("reader", String(32), nullable=False),  # the fingerprint of the code that read its facts
    Column("history_reader", String(32), nullable=False),  # and of the code that read all before it
)
