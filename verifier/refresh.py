"""Fetch the live docs, and store what they say."""

from collections.abc import Callable

from msgspec import Struct

from verifier.facts.model import Change, Snapshot


class Refreshed(Struct, frozen=True):
    snapshot: Snapshot  # what was fetched; after a failure, the newest facts at hand
    verified: bool  # this process has just read the current docs over the network, so dates may be renewed
    problems: list[str]  # why not, or which families were unreadable; any of them means exit code 3
    changes: list[Change]  # since the snapshot before


def refresh(progress: Callable[[int, int], None] | None = None) -> Refreshed:
    """A site that is down or unreadable is a result, not an exception. `progress` gets done and total."""
    raise NotImplementedError
