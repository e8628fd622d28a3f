"""The newest facts that can be had with no network."""

import datetime
import os
from functools import cache, partial
from typing import TYPE_CHECKING

from verifier import environment
from verifier.errors import UsageError
from verifier.facts.bundled import bundled, bundled_date
from verifier.facts.model import Snapshot, encode
from verifier.store.location import sqlite_file

if TYPE_CHECKING:
    from verifier.store.timeline import Timeline


def at_hand(as_of: datetime.date | None = None) -> Snapshot:
    """The last snapshot up to `as_of`, or the bundled facts where those are later. Creates no store."""
    snapshot = stored(as_of)
    shipped_on = bundled_date()
    if snapshot and (snapshot.facts.docs.date >= shipped_on or (as_of and as_of < shipped_on)):
        return snapshot
    if as_of and as_of < shipped_on:
        entries = open_timeline().entries() if has_store() else []
        first = min([shipped_on, *(entry.date for entry in entries)])
        raise UsageError(
            f"no snapshot is as old as {as_of}: the first is of {first}; `verifier import` adds earlier ones"
        )
    return Snapshot(bundled())


def stored(as_of: datetime.date | None = None) -> Snapshot | None:
    """The last snapshot in the store up to `as_of`."""
    if not has_store():
        return None
    from verifier.store.facts_file import read_facts_file, write_facts_file

    location = environment.database()
    path = sqlite_file(location)
    if path and (newest := read_facts_file(path)):
        facts, manifest = newest
        if not as_of or as_of >= facts.docs.date:
            return Snapshot(facts, cache(partial(_pages, location, manifest)))
    timeline = open_timeline()
    entries = timeline.entries()
    if not (reached := [entry for entry in entries if not as_of or entry.date <= as_of]):
        return None
    snapshot = timeline.snapshot(reached[-1])
    if path and reached == entries:
        write_facts_file(path, encode(snapshot.facts))
    return snapshot


def has_store() -> bool:
    if path := sqlite_file(environment.database()):
        return os.path.exists(path)
    from verifier.store.database import database_exists

    return database_exists(environment.database())


def open_timeline(location: str | None = None) -> "Timeline":
    from verifier.store.database import open_database
    from verifier.store.timeline import Timeline

    return Timeline(open_database(location))


def _pages(location: str, manifest: str) -> dict[str, str]:
    return open_timeline(location).pages(manifest)
