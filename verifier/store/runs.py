"""Queries on runs, and on what they found in each repository."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Select, func, insert, select, type_coerce, update

from verifier.store import run_tables as tables
from verifier.store.tables import snapshots

_runs, _repositories, _history = tables.runs.c, tables.repositories.c, tables.claim_history.c

ClaimKey = tuple[str, str]  # a repository's name and a claim's id


class Run(Struct, frozen=True):
    at: datetime.datetime
    problems: list[str]
    tally: dict[str, int]


class Stored(Struct, frozen=True):
    """A row of `repositories`."""

    name: str
    checked_at: datetime.datetime
    error: str | None
    report: bytes | None
    tally: dict[str, int] | None


class Event(Struct, frozen=True):
    """A claim came into a state, or got a new date."""

    at: datetime.datetime
    state: str
    word: str
    verified: str | None
    reason: str


def add_run(connection: Connection, at: datetime.datetime, problems: list[str]) -> None:
    total: Counter[str] = Counter()
    for tally in connection.scalars(select(_repositories.tally)):
        total.update(tally)
    connection.execute(insert(tables.runs).values(at=at, problems=problems or None, tally=total))


def last_of_each_day() -> Select[int]:
    return select(func.max(_runs.id)).group_by(func.date(_runs.at))


def daily_runs(connection: Connection, most: int) -> list[Run]:
    """The last run of each of the `most` latest days with one, oldest first."""
    latest = select(tables.runs).where(_runs.id.in_(last_of_each_day())).order_by(_runs.id.desc()).limit(most)
    return [Run(row.at, row.problems or [], row.tally) for row in connection.execute(latest)][::-1]


def failing_since(connection: Connection) -> datetime.datetime | None:
    """The time of the first run after the last one that could verify."""
    last_good = select(func.coalesce(func.max(_runs.id), 0)).where(_runs.problems.is_(None))
    first = func.min(_runs.at, type_=tables.Moment)
    return connection.execute(select(first).where(_runs.id > last_good.scalar_subquery())).scalar()


def last_fetch(connection: Connection) -> datetime.datetime | None:
    """When any command last read the docs over the network. An import is no fetch."""
    latest = type_coerce(func.max(snapshots.c.taken_at), tables.Moment)
    return connection.scalar(select(latest).where(snapshots.c.source == "stored"))


def revision(connection: Connection) -> object:
    """Differs after any run, fetch or import, and after a repository is forgotten."""
    parts = func.max(_runs.id), func.max(snapshots.c.id), func.count(_repositories.name)
    return connection.execute(select(*(select(part).scalar_subquery() for part in parts))).one()


def repositories(connection: Connection) -> list[Stored]:
    return [Stored(*row) for row in connection.execute(select(tables.repositories))]


def checked_at(connection: Connection) -> dict[str, datetime.datetime]:
    return dict(connection.execute(select(_repositories.name, _repositories.checked_at)).all())


def save_report(
    connection: Connection, name: str, at: datetime.datetime, report: bytes, tally: Mapping[str, int]
) -> None:
    _save(connection, name, checked_at=at, error=None, report=report, tally=tally)


def save_failure(connection: Connection, name: str, at: datetime.datetime, error: str) -> None:
    """Its last report stays."""
    _save(connection, name, checked_at=at, error=error)


def _save(connection: Connection, name: str, **columns: object) -> None:
    changed = connection.execute(
        update(tables.repositories).where(_repositories.name == name).values(columns)
    )
    if not changed.rowcount:
        connection.execute(insert(tables.repositories).values(name=name, **columns))


def extend_history(connection: Connection, repository: str, events: Mapping[str, Event]) -> None:
    """Adds the events, by claim, that differ from that claim's last."""
    last_ids = select(func.max(_history.id)).where(_history.repository == repository).group_by(_history.claim)
    last = select(_history.claim, _history.word, _history.verified).where(_history.id.in_(last_ids))
    known = set(map(tuple, connection.execute(last)))
    rows = [
        {"repository": repository, "claim": claim, **asdict(event)}
        for claim, event in events.items()
        if (claim, event.word, event.verified) not in known
    ]
    if rows:
        connection.execute(insert(tables.claim_history), rows)


def histories(connection: Connection, only: ClaimKey | None = None) -> dict[ClaimKey, list[Event]]:
    """Of one claim or of all, newest first."""
    query = select(_history.repository, _history.claim, *(_history[name] for name in Event.__struct_fields__))
    if only:
        query = query.where(_history.repository == only[0], _history.claim == only[1])
    found = defaultdict(list)
    for repository, claim, *event in connection.execute(query.order_by(_history.id.desc())):
        found[repository, claim].append(Event(*event))
    return found
