"""Put a run on record. Its results and the alert about them are one transaction, so neither is lost."""

import zlib
from collections.abc import Mapping
from datetime import datetime, timedelta

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine

from verifier.refresh import Refreshed
from verifier.report.masking import masked
from verifier.report.model import Report
from verifier.service.alert import alert_of
from verifier.service.checking import Broken, Result
from verifier.service.concerns import Concern, Concerns, alone, arisen, concerns_in, despite_doubt, resolved
from verifier.service.repositories import for_database, labels
from verifier.service.standing import state_of, tally, word_for
from verifier.store import alerts, runs
from verifier.store.database import writing
from verifier.store.retention import prune
from verifier.text import shortened

# Less than a day, so that the second night counts even if it starts early or the clocks change.
TWO_NIGHTS = timedelta(hours=20)
_THE_DOCS = "docs"  # the name of no repository: those are absolute paths and URLs


def record(
    database: Engine, at: datetime, refreshed: Refreshed, results: Mapping[str, Result], *, announce: bool
) -> None:
    """Without `announce` nothing counts as told, so a run by hand cannot swallow the night's alert."""
    results = {
        name: result if isinstance(result, Broken) else replace(result, report=masked(result.report))
        for name, result in results.items()
    }
    with writing(database) as connection:
        for name, result in results.items():
            if isinstance(result, Broken):
                runs.save_failure(connection, name, at, for_database(result.why))
            else:
                runs.save_report(connection, name, at, packed(result.report), tally(result.report))
                runs.extend_history(connection, name, _events(result.report, at))
        prune(connection, at)
        runs.add_run(connection, at, list(map(for_database, refreshed.problems)))
        if announce:
            _announce(connection, at, refreshed, results)


def packed(report: Report) -> bytes:
    return zlib.compress(msgspec.json.encode(report), 1)


def unpacked(data: bytes) -> Report | None:
    """None for a report in another version's shape; the next run replaces it."""
    try:
        return msgspec.json.decode(zlib.decompress(data), type=Report)
    except (msgspec.DecodeError, zlib.error):
        return None


def _events(report: Report, at: datetime) -> dict[str, runs.Event]:
    return {
        claim.id: runs.Event(at, state_of(claim), word_for(claim), claim.verified, for_database(claim.reason))
        for claim in report.claims
    }


def unable_since(connection: Connection, now: datetime) -> datetime | None:
    """When verifying began to fail, if that was two nights ago or more."""
    since = runs.failing_since(connection)
    return since if since and now - since >= TWO_NIGHTS else None


def _announce(
    connection: Connection, at: datetime, refreshed: Refreshed, results: Mapping[str, Result]
) -> None:
    label = labels(runs.checked_at(connection))
    new, gone = [], []
    for name in (_THE_DOCS, *results):
        before = _decoded(alerts.announced(connection, name))
        if name == _THE_DOCS:
            now = _about_the_docs(unable_since(connection, at), refreshed.problems)
        else:
            now = _about(results[name], label[name])
        if refreshed.problems or isinstance(results.get(name), Broken):
            now = despite_doubt(before or {}, now)
        new += arisen(before, now)
        gone += resolved(before or {}, now)
        if now != before:
            alerts.save_announced(connection, name, msgspec.json.encode(list(now.items())))
    if new or gone:
        alerts.enqueue(connection, at, msgspec.json.encode(alert_of(new, gone, refreshed.snapshot.facts, at)))


def _decoded(data: bytes | None) -> Concerns | None:
    if data is None:
        return None
    return dict(msgspec.json.decode(data, type=list[tuple[tuple[str, str, int], Concern]]))


def _about(result: Result, label: str) -> Concerns:
    if isinstance(result, Broken):
        message = f"could not be checked: {shortened(for_database(result.why), 400)}"
        return alone(Concern(rule="repository-unchecked", repository=label, message=message))
    return concerns_in(result.report, label, result.owners)


def _about_the_docs(since: datetime | None, problems: list[str]) -> Concerns:
    if since is None:
        return {}
    message = f"unable to verify since {since.date()}: {shortened(for_database('; '.join(problems)), 400)}"
    return alone(Concern(rule="docs-unverified", message=message))
