"""The snapshots in order of time. Each one's facts follow from its pages and the facts before it."""

import datetime
from collections.abc import Callable
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, func, insert, select, update

from verifier.facts.assemble import assemble
from verifier.facts.bundled import bundled
from verifier.facts.fingerprint import fingerprint
from verifier.facts.merge import Merged, merge
from verifier.facts.model import Facts, Snapshot, Source, decode, encode
from verifier.facts.plausibility import Implausible, is_older, refuse_implausible_copy
from verifier.store import blobs
from verifier.store.copies import load_copy, save_copy
from verifier.store.database import reading, writing
from verifier.store.tables import snapshots
from verifier.upstream.copy import Copy
from verifier.upstream.pages import Site

Progress = Callable[[int, int], None]

_CLOCK_SKEW = datetime.timedelta(hours=1)


class Entry(Struct, frozen=True):
    """A row of `snapshots`."""

    id: int
    taken_at: datetime.datetime
    source: Source
    origin: str
    accepted: bool
    manifest: str
    facts: str
    reader: str
    history_reader: str

    @property
    def date(self) -> datetime.date:
        return self.taken_at.date()


class Timeline:
    """Every write is one transaction, so a crash at any moment leaves each snapshot whole or absent."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._last_read: Copy | None = None

    def entries(self) -> list[Entry]:
        """Oldest first."""
        with reading(self._engine) as connection:
            return _entries(connection)

    def snapshot(self, entry: Entry) -> Snapshot:
        """Its facts as the installed extractors read them."""
        with reading(self._engine) as connection:
            entry = _by_id(connection, entry.id)
            facts = _facts(connection, entry) if entry.reader == fingerprint() else None
        if not facts:
            with writing(self._engine) as connection:
                facts = _facts(connection, self._renewed(connection, entry))
        return Snapshot(facts, cache(partial(self.pages, entry.manifest)))

    def pages(self, manifest: str) -> dict[str, str]:
        """The text of the pages that were really read for a snapshot."""
        with reading(self._engine) as connection:
            return load_copy(connection, manifest).texts()

    def add(
        self,
        copy: Copy,
        taken_at: datetime.datetime,
        source: Source,
        accept: bool = False,
        read: Facts | None = None,
    ) -> Merged:
        """`read` is the copy's assembly, if that is at hand. Raises `Implausible` for a worthless copy."""
        taken_at = taken_at.astimezone(datetime.UTC).replace(tzinfo=None)
        with writing(self._engine) as connection:
            if source != "imported":
                taken_at = _after_all_others(connection, taken_at, accept)
            entries = _entries(connection)
            earlier = [entry for entry in entries if entry.taken_at <= taken_at]
            before = self._renewed(connection, earlier[-1]) if earlier else None
            previous = _facts(connection, before) if before else None
            if before and copy.failed:
                copy, read = copy.filled_from(load_copy(connection, before.manifest)), None
            read = read or assemble(Site(copy.pages.values()), taken_at.date(), source, copy.origin)
            refuse_implausible_copy(read, copy, previous, accept)
            merged = _merge(read, copy, previous, accept)
            similar = before or next(iter(entries), None)
            row = {
                "taken_at": taken_at,
                "source": source,
                "origin": copy.origin,
                "accepted": accept,
                "manifest": save_copy(connection, copy, similar.manifest if similar else None),
            }
            connection.execute(insert(snapshots), row | _saved(connection, merged.facts, before))
            connection.execute(
                update(snapshots).where(snapshots.c.taken_at > taken_at).values(history_reader="")
            )
        return merged

    def catch_up(self, progress: Progress | None = None) -> None:
        """Reads again every snapshot whose history predates an upgrade, or an import of earlier ones."""
        total = sum(entry.history_reader != fingerprint() for entry in self.entries())
        for done in range(total):
            with writing(self._engine) as connection:
                entries = _entries(connection)
                behind = [i for i, entry in enumerate(entries) if entry.history_reader != fingerprint()]
                if behind:  # another process may have caught up meanwhile
                    position = behind[0]
                    self._reread(connection, entries[position], entries[position - 1] if position else None)
            if progress:
                progress(done + 1, total)

    def _renewed(self, connection: Connection, entry: Entry) -> Entry:
        """Brings one snapshot up to the installed extractors, without the wait for all before it."""
        entries = _entries(connection)
        first = last = [other.id for other in entries].index(entry.id)
        if entries[last].reader == fingerprint():
            return entries[last]
        # An unreadable family's values come from an earlier snapshot, which must be read again too.
        while first and _facts(connection, entries[first]).unreadable:
            first -= 1
        renewed = self._reread_alone(connection, entries[first]) if first else None
        for later in entries[first + 1 if first else 0 : last + 1]:
            renewed = self._reread(connection, later, renewed)
        return _by_id(connection, entry.id)

    def _reread(self, connection: Connection, entry: Entry, before: Entry | None) -> Entry:
        previous = _facts(connection, before) if before else None
        read, copy = self._read(connection, entry)
        # An import may put newer docs before a fetch that was sound when it was stored.
        accept = entry.accepted or bool(previous and is_older(read, previous))
        merged = _merge(read, copy, previous, accept)
        return _updated(connection, entry, _saved(connection, merged.facts, before))

    def _reread_alone(self, connection: Connection, entry: Entry) -> Entry:
        """Keeps its recorded changes: each was found with one reader on both sides, so none is an upgrade."""
        old = _facts(connection, entry)
        facts = _merge(*self._read(connection, entry), old, accept=True).facts
        facts = replace(facts, raw_changes=old.raw_changes)
        return _updated(connection, entry, _saved(connection, facts, entry))

    def _read(self, connection: Connection, entry: Entry) -> tuple[Facts, Copy]:
        copy = self._last_read = load_copy(connection, entry.manifest, self._last_read)
        return assemble(Site(copy.pages.values()), entry.date, entry.source, copy.origin), copy


def _merge(read: Facts, copy: Copy, previous: Facts | None, accept: bool) -> Merged:
    # The past is told by the mirror alone: bundled facts would be knowledge from its future.
    return merge(read, copy, previous, None if read.docs.source == "imported" else bundled(), accept)


def _after_all_others(connection: Connection, now: datetime.datetime, accept: bool) -> datetime.datetime:
    """Another process may have stored while this one waited, or have a clock that runs a little ahead."""
    newest: datetime.datetime = connection.scalar(select(func.max(snapshots.c.taken_at))) or now
    if newest - now < _CLOCK_SKEW:
        return max(now, newest)
    if not accept:
        raise Implausible(
            f"the store has a snapshot of {newest:%Y-%m-%d %H:%M} UTC, ahead of this machine's clock; "
            "if the clock is right, run `verifier fetch --accept` to date that snapshot now"
        )
    redated = {"taken_at": now, "reader": "", "history_reader": ""}
    connection.execute(update(snapshots).where(snapshots.c.taken_at > now).values(redated))
    return now


def _entries(connection: Connection) -> list[Entry]:
    rows = connection.execute(select(snapshots).order_by(snapshots.c.taken_at, snapshots.c.id))
    return [Entry(*row) for row in rows]


def _by_id(connection: Connection, entry_id: int) -> Entry:
    return Entry(*connection.execute(select(snapshots).where(snapshots.c.id == entry_id)).one())


def _facts(connection: Connection, entry: Entry) -> Facts:
    return decode(blobs.load_one(connection, entry.facts), f"snapshot {entry.id}")


def _saved(connection: Connection, facts: Facts, before: Entry | None) -> dict[str, object]:
    """Stores the facts, and gives the columns that say so."""
    return {
        "facts": blobs.save_one(connection, encode(facts), before.facts if before else None),
        "reader": fingerprint(),
        "history_reader": before.history_reader if before else fingerprint(),
    }


def _updated(connection: Connection, entry: Entry, columns: dict[str, object]) -> Entry:
    connection.execute(update(snapshots).where(snapshots.c.id == entry.id).values(columns))
    blobs.drop_facts(connection, entry.facts)
    return _by_id(connection, entry.id)
