"""All that the dashboard shows, read from the store once and kept until the store changes."""

import datetime
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec import Struct
from sqlalchemy import Engine

from verifier.claims.result import Reading
from verifier.errors import VerifierError
from verifier.facts.model import Facts
from verifier.findings import SEVERITIES
from verifier.report.json import as_data
from verifier.report.model import Report, merged
from verifier.service.checking import under
from verifier.service.dashboard import charts
from verifier.service.dashboard.rows import ChangeRow, ClaimRow, FactRow, FindingRow, as_text
from verifier.service.dashboard.timeline import timeline
from verifier.service.record import unpacked
from verifier.service.repositories import labels
from verifier.store import alerts, runs
from verifier.store.at_hand import at_hand
from verifier.store.database import reading
from verifier.store.runs import ClaimKey, Event, Run, Stored

# The label, the tone, and the counts that each line of the trend adds up.
_TREND = (
    ("Fresh claims", "fresh", ["claims.fresh"]),
    ("Due claims", "due", ["claims.due"]),
    ("Stale claims", "stale", ["claims.stale"]),
    ("Contradicted claims", "contradicted", ["claims.contradicted"]),
    ("Self-reported, overdue", "unverified", ["stamps.due", "stamps.stale"]),
    ("Errors", "error", ["findings.error"]),
    ("Warnings", "warning", ["findings.warning"]),
)
TREND_DAYS = 365
READ_AHEAD_SECONDS = 30


class Watched(Struct, frozen=True):
    name: str
    label: str
    error: str | None
    report: Report | None  # the last that could be made
    tally: Counter[str]

    def total(self, group: str) -> int:
        return sum(count for key, count in self.tally.items() if key.startswith(group))


class TrendLine(Struct, frozen=True):
    label: str
    tone: str
    first: int
    last: int
    path: str


@dataclass
class Board:
    database: Engine
    facts: Facts
    fetched_at: datetime.datetime | None  # when the docs were last really read over the network
    repositories: list[Watched]  # worst first
    runs: list[Run]  # the last of each day, oldest first
    undelivered: int
    histories: dict[ClaimKey, list[Event]] | None = None  # read at once where every page is wanted

    @cached_property
    def tally(self) -> Counter[str]:
        return sum((repository.tally for repository in self.repositories), Counter[str]())

    @cached_property
    def claims(self) -> list[ClaimRow]:
        rows = [
            ClaimRow.of(claim, repository.name, repository.label)
            for repository in self.repositories
            for claim in (repository.report.claims if repository.report else ())
        ]
        return sorted(rows, key=lambda row: (row.rank, -row.used))

    @cached_property
    def claim_at(self) -> dict[str, ClaimRow]:
        return {row.page: row for row in self.claims}

    def history(self, row: ClaimRow) -> list[Event]:
        key = row.source, row.claim.id
        return (self.histories or self.read_histories(key)).get(key, [])

    def read_histories(self, only: ClaimKey | None = None) -> dict[ClaimKey, list[Event]]:
        with reading(self.database) as connection:
            return runs.histories(connection, only)

    def reading_list(self, row: ClaimRow) -> list[Reading]:
        """A stamp brings its own. An annotation's is the changes that touched it since its date."""
        if row.claim.self_reported:
            return row.claim.reading_list
        since, url = row.claim.verified or "", row.claim.evidence.url
        touches = (each for each in self._touches.get(row.id, ()) if str(each.change.date) > since)
        return [Reading(str(each.change.date), each.sentence, url) for each in touches]

    @cached_property
    def _touches(self) -> dict[str, list[ChangeRow]]:
        by_claim = defaultdict(list)
        for change in self.changes:
            for row in change.claims:
                by_claim[row.id].append(change)
        return by_claim

    @cached_property
    def findings(self) -> list[FindingRow]:
        rows = [
            FindingRow.of(finding, repository.label)
            for repository in self.repositories
            for finding in (repository.report.findings if repository.report else ())
        ]
        return [row for severity in SEVERITIES for row in rows if row.severity == severity]

    @cached_property
    def changes(self) -> list[ChangeRow]:
        return timeline(self.facts.changes, self.claims)

    @cached_property
    def fact_rows(self) -> list[FactRow]:
        changed = {change.key: change.date for change in self.facts.changes}
        facts = sorted(self.facts.facts.items(), key=lambda item: (item[0].count("."), item[0].lower()))
        return [FactRow(key, as_text(fact.value), fact.url, changed.get(key)) for key, fact in facts]

    @cached_property
    def histogram(self) -> tuple[list[charts.Bar], int]:
        return charts.age_histogram(self.claims)

    @cached_property
    def trend(self) -> list[TrendLine]:
        lines = []
        for label, tone, keys in _TREND:
            points = [(run.at.date(), sum(run.tally.get(key, 0) for key in keys)) for run in self.runs]
            lines.append(TrendLine(label, tone, points[0][1], points[-1][1], charts.step_line(points)))
        return lines

    def doubts(self) -> list[str]:
        """Why what is shown is no proof."""
        broken = [f"{each.label} was not checked: {each.error}" for each in self.repositories if each.error]
        return (self.runs[-1].problems if self.runs else ["no run has been recorded yet"]) + broken

    @cached_property
    def report_json(self) -> bytes:
        reports = [under(each.label, each.report) for each in self.repositories if each.report]
        head = Report(docs=self.facts.docs, today=self.facts.docs.date, unverified=self.doubts())
        return msgspec.json.encode(as_data(merged([head, *reports])))


def load_board(database: Engine) -> Board:
    with reading(database) as connection:
        stored, daily = runs.repositories(connection), runs.daily_runs(connection, TREND_DAYS)
        fetched_at, undelivered = runs.last_fetch(connection), alerts.count_waiting(connection)
    label = labels(each.name for each in stored)
    watched = [_watched(each, label[each.name]) for each in stored]
    watched.sort(key=lambda each: (not each.error, -each.tally["findings.error"], each.label.lower()))
    return Board(database, at_hand().facts, fetched_at, watched, daily, undelivered)


def _watched(stored: Stored, label: str) -> Watched:
    report = unpacked(stored.report) if stored.report else None
    error = stored.error or (None if report else "its last report is from another version of verifier")
    return Watched(stored.name, label, error, report, Counter(stored.tally if report else None))


class Boards:
    """The current board of a store that other processes write to."""

    def __init__(self, database: Engine) -> None:
        self._database, self._lock = database, threading.Lock()
        self._kept: tuple[object, Board] | None = None

    def current(self) -> Board:
        with self._lock:
            with reading(self._database) as connection:
                revision = runs.revision(connection), alerts.count_waiting(connection)
            if self._kept is None or self._kept[0] != revision:
                self._kept = revision, load_board(self._database)
            return self._kept[1]

    def read_ahead(self) -> None:
        """For a daemon thread: does the slow work after each run, so that no reader waits for it."""
        while True:
            with suppress(VerifierError):  # a reader will be told
                board = self.current()
                _ = board.claim_at, board.findings, board.changes, board.report_json
            time.sleep(READ_AHEAD_SECONDS)
