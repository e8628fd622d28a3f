"""Fill the store's past from a git mirror of the docs."""

import datetime
import multiprocessing
import signal
from collections.abc import Generator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from msgspec import Struct

from verifier import environment
from verifier.facts.assemble import assemble
from verifier.facts.model import Facts, decode, encode
from verifier.facts.plausibility import Implausible
from verifier.store.timeline import Progress, Timeline
from verifier.upstream.mirror import Commit, Days, Mirror
from verifier.upstream.pages import Site

_COMMITS_TRIED_A_DAY = 3
_DAYS_PER_TASK = 6  # neighbouring days share most pages, which a worker then parses once
_MOST_WORKERS = 4


class Backfill(Struct):
    added: list[datetime.date] = []
    present: list[datetime.date] = []  # these days had a snapshot already
    skipped: dict[str, str] = {}  # day: why


def backfill(timeline: Timeline, mirror: Mirror, days: Days, progress: Progress | None = None) -> Backfill:
    """One snapshot a day. Each is committed by itself, so an import that is stopped can be resumed."""
    result = Backfill(present=sorted(days.keys() & {entry.date for entry in timeline.entries()}))
    wanted = {day: commits for day, commits in days.items() if day not in result.present}
    with closing(_read_ahead(mirror.folder, [commits[0] for commits in wanted.values()])) as readings:
        for done, ((day, commits), read) in enumerate(zip(wanted.items(), readings, strict=True), 1):
            if why := _add_day(timeline, mirror, commits, read):
                result.skipped[str(day)] = why
            else:
                result.added.append(day)
            if progress:
                progress(done, len(wanted))
    timeline.catch_up(progress)
    return result


def _add_day(timeline: Timeline, mirror: Mirror, commits: list[Commit], read: Facts | None) -> str | None:
    """Stores the day's last good commit, or says why its last one is bad. `read` is of the last."""
    if commits[0].time > environment.now():
        return "its commit is dated in the future"
    reasons: list[str] = []
    for commit in commits[:_COMMITS_TRIED_A_DAY]:
        try:
            timeline.add(mirror.copy(commit.id), commit.time, "imported", read=None if reasons else read)
        except Implausible as refusal:
            reasons.append(str(refusal))
        else:
            return None
    return reasons[0]


def _read_ahead(folder: Path, commits: list[Commit]) -> Generator[Facts | None, None, None]:
    """Each commit's facts, from other processes; None for each where they would not pay for their start."""
    workers = min(environment.cores(), len(commits) // _DAYS_PER_TASK, _MOST_WORKERS)
    if workers < 2:
        yield from (None for _ in commits)
        return
    leave_interrupts_to_parent = (signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with multiprocessing.get_context("spawn").Pool(workers, *leave_interrupts_to_parent) as pool:
        for data in pool.imap(partial(_read, folder), commits, _DAYS_PER_TASK):
            yield decode(data, "a worker's result")


_workers_mirror = cache(Mirror)


def _read(folder: Path, commit: Commit) -> bytes:
    copy = _workers_mirror(folder).copy(commit.id)
    return encode(assemble(Site(copy.pages.values()), commit.time.date(), "imported", copy.origin))
