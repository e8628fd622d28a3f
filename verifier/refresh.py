"""Fetch the live docs, and store what they say."""

import os
from collections import defaultdict, deque
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from verifier import environment
from verifier.errors import CannotVerify, UsageError
from verifier.facts.bundled import bundled
from verifier.facts.model import Change, Facts, Snapshot
from verifier.store.at_hand import at_hand, open_timeline, stored
from verifier.text import listed

if TYPE_CHECKING:
    from verifier.upstream.pages import Page

DEFAULT_SECONDS = 30
_MOST_SECONDS = 24 * 60 * 60


class Refreshed(Struct, frozen=True):
    snapshot: Snapshot  # what was fetched; after a failure, the newest facts at hand
    verified: bool  # this process has just read the current docs over the network, so dates may be renewed
    problems: list[str]  # why not, or which families were unreadable; any of them means exit code 3
    changes: list[Change]  # since the snapshot before
    is_first: bool = False  # there was no snapshot before

    @property
    def failures(self) -> list[str]:
        """The problems that a check of the snapshot cannot see. It names unreadable families itself."""
        return [] if self.verified else self.problems


def refresh(progress: Callable[[int, int], None] | None = None, *, accept: bool = False) -> Refreshed:
    """A site that is down or unreadable is a result, not an exception. `progress` gets done and total.

    `accept` takes what the site serves as true, even if it is older or says much less than before.
    """
    try:
        return _refresh(progress, accept)
    except CannotVerify as failure:
        problems = [str(failure)]
    try:
        return Refreshed(at_hand(), False, problems, [])
    except CannotVerify as failure:
        return Refreshed(Snapshot(bundled()), False, list(dict.fromkeys([*problems, str(failure)])), [])


def _refresh(progress: Callable[[int, int], None] | None, accept: bool) -> Refreshed:
    from verifier.upstream.completeness import reject_truncated
    from verifier.upstream.fetch import fetch_copy

    last = stored()
    earlier_texts = last.pages if last else dict
    timeline = cache(open_timeline)
    copy = fetch_copy(
        environment.docs_url(),
        environment.platform_url(),
        known=list(last.facts.pages) if last else [],
        likely=[] if last else list(bundled().pages),
        seconds=_seconds(),
        observer=_Overlap(progress, timeline, earlier_texts),
    )
    if not accept:
        reject_truncated(copy, earlier_texts())
    merged = timeline().add(copy, environment.now(), "stored", accept)
    stored()  # writes the facts file
    facts = replace(merged.facts, docs=replace(merged.facts.docs, source="live"))
    return Refreshed(Snapshot(facts, copy.texts), True, _unreadable(facts), merged.changes, last is None)


class _Overlap:
    """While pages are on their way, does work that would otherwise follow them. All of it may be skipped."""

    def __init__(self, progress: Callable[[int, int], None] | None, *chores: Callable[[], object]) -> None:
        self._progress = progress
        self._chores = deque(chores)

    def arrived(self, page: "Page | None", done: int, total: int) -> None:
        from verifier.facts.assemble import parse_ahead, rehearse

        if page:
            self._chores.appendleft(partial(parse_ahead, page))
            self._chores.append(partial(rehearse, page))  # it saves less than it costs, so it comes last
        if self._progress:
            self._progress(done, total)

    def use_idle_time(self) -> bool:
        if not self._chores:
            return False
        self._chores.popleft()()
        return True


def _unreadable(facts: Facts) -> list[str]:
    families = defaultdict(list)
    for family, why in facts.unreadable.items():
        families[why, facts.kept_from[family]].append(family)
    return [
        f"the {listed(names)} facts are unreadable, and keep their values of {date}: {why}"
        for (why, date), names in families.items()
    ]


def _seconds() -> float:
    setting = os.environ.get("VERIFIER_FETCH_SECONDS") or str(DEFAULT_SECONDS)
    if not setting.isdecimal() or not 0 < float(setting) <= _MOST_SECONDS:
        raise UsageError(f"VERIFIER_FETCH_SECONDS is `{setting}`, which is not a number of seconds")
    return float(setting)
