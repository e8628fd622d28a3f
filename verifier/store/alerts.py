"""Queries on what the webhook has been told, and on the alerts that wait for it."""

import datetime

from sqlalchemy import Connection, delete, func, insert, select, update

from verifier.store import run_tables as tables

_alerts, _announced = tables.alerts.c, tables.announced.c


def announced(connection: Connection, subject: str) -> bytes | None:
    return connection.execute(select(_announced.concerns).where(_announced.subject == subject)).scalar()


def save_announced(connection: Connection, subject: str, concerns: bytes) -> None:
    connection.execute(delete(tables.announced).where(_announced.subject == subject))
    connection.execute(insert(tables.announced).values(subject=subject, concerns=concerns))


def enqueue(connection: Connection, at: datetime.datetime, body: bytes) -> None:
    connection.execute(insert(tables.alerts).values(at=at, body=body))


def waiting(connection: Connection) -> list[tuple[int, bytes]]:
    """The id and body of each, oldest first."""
    query = select(_alerts.id, _alerts.body).where(_alerts.delivered_at.is_(None)).order_by(_alerts.id)
    return [(id, body) for id, body in connection.execute(query)]


def count_waiting(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(_alerts.delivered_at.is_(None))) or 0


def mark_delivered(connection: Connection, id: int, at: datetime.datetime) -> None:
    connection.execute(update(tables.alerts).where(_alerts.id == id).values(delivered_at=at))
