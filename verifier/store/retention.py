"""What is forgotten, and when. Snapshots, the history of claims and undelivered alerts never are."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select

from verifier.store.run_tables import alerts, announced, repositories, runs
from verifier.store.runs import last_of_each_day

EVERY_RUN = timedelta(days=30)  # after that, the last of each day
DAILY_RUNS = timedelta(days=730)
DELIVERED_ALERTS = timedelta(days=90)
UNCHECKED_REPOSITORIES = timedelta(days=45)


def prune(connection: Connection, now: datetime) -> None:
    connection.execute(delete(runs).where(runs.c.at < now - EVERY_RUN, runs.c.id.not_in(last_of_each_day())))
    connection.execute(delete(runs).where(runs.c.at < now - DAILY_RUNS))
    connection.execute(delete(alerts).where(alerts.c.delivered_at < now - DELIVERED_ALERTS))
    dropped = select(repositories.c.name).where(repositories.c.checked_at < now - UNCHECKED_REPOSITORIES)
    forget(connection, connection.scalars(dropped).all())


def forget(connection: Connection, names: Collection[str]) -> None:
    connection.execute(delete(announced).where(announced.c.subject.in_(names)))
    connection.execute(delete(repositories).where(repositories.c.name.in_(names)))
