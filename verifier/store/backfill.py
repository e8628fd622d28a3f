"""Fill the store's past from a git mirror of the docs."""

import datetime

from msgspec import Struct

from verifier import environment
from verifier.facts.plausibility import Implausible
from verifier.store.timeline import Progress, Timeline
from verifier.upstream.mirror import Commit, Days, Mirror

_COMMITS_TRIED_A_DAY = 3


class Backfill(Struct):
    added: list[datetime.date] = []
    present: list[datetime.date] = []  # these days had a snapshot already
    skipped: dict[str, str] = {}  # day: why


def backfill(timeline: Timeline, mirror: Mirror, days: Days, progress: Progress | None = None) -> Backfill:
    """One snapshot a day. Each is committed by itself, so an import that is stopped can be resumed."""
    result = Backfill()
    present = {entry.date for entry in timeline.entries()}
    for done, (day, commits) in enumerate(days.items(), 1):
        if day in present:
            result.present.append(day)
        elif commits[0].time > environment.now():
            result.skipped[str(day)] = "its commit is dated in the future"
        elif why := _add_day(timeline, mirror, commits[:_COMMITS_TRIED_A_DAY]):
            result.skipped[str(day)] = why
        else:
            result.added.append(day)
        if progress:
            progress(done, len(days))
    timeline.catch_up(progress)
    return result


def _add_day(timeline: Timeline, mirror: Mirror, commits: list[Commit]) -> str | None:
    """Stores the day's last good commit, or says why its last one is bad."""
    reasons = []
    for commit in commits:
        try:
            timeline.add(mirror.copy(commit.id), commit.time, "imported")
        except Implausible as refusal:
            reasons.append(str(refusal))
        else:
            return None
    return reasons[0]
