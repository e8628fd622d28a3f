"""The tables of runs and alerts."""

import datetime

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    TypeDecorator,
)

from verifier.store.tables import metadata


class Moment(TypeDecorator[datetime.datetime]):
    """Kept as UTC with no offset, like every time in the store."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(
        self, value: datetime.datetime | None, dialect: Dialect
    ) -> datetime.datetime | None:
        return value and value.astimezone(datetime.UTC).replace(tzinfo=None)

    def process_result_value(
        self, value: datetime.datetime | None, dialect: Dialect
    ) -> datetime.datetime | None:
        return value and value.replace(tzinfo=datetime.UTC)


runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("problems", JSON(none_as_null=True)),  # why it could not verify
    Column("tally", JSON, nullable=False),  # of every repository on record, whichever of them it checked
)

repositories = Table(
    "repositories",
    metadata,
    Column("name", Text, primary_key=True),  # an absolute path, or a URL without credentials
    Column("checked_at", Moment, nullable=False),
    Column("error", Text),  # why the last check failed
    Column("report", LargeBinary),  # of the last check that did not
    Column("tally", JSON),
)

claim_history = Table(
    "claim_history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository", Text, nullable=False),
    Column("claim", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("state", String(16), nullable=False),
    Column("word", String(16), nullable=False),
    Column("verified", Text),
    Column("reason", Text, nullable=False),
    Index("claim_history_by_claim", "repository", "claim"),
)

announced = Table(
    "announced",
    metadata,
    Column("subject", Text, primary_key=True),  # a repository's name, or the docs
    Column("concerns", LargeBinary, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("delivered_at", Moment),
)
