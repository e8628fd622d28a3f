"""Facts: everything that one copy of the docs says, as a plain value with one file form."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct

from verifier.errors import UsageError

FORMAT = 1
MAX_AGE_DAYS = 30

T = TypeVar("T")
Source = Literal["live", "stored", "imported", "bundled"]
PageTexts = Callable[[], Mapping[str, str]]
"""Loads a snapshot's Markdown by slug. Slow, so called only when needed; empty where no pages were kept."""


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    value: Any
    url: str
    quote: str = ""  # the docs' own words; never in the bundled facts


class Docs(Struct, frozen=True, omit_defaults=True):
    """Which copy of the docs the facts come from."""

    date: datetime.date
    source: Source
    cli_version: str | None
    origin: str = ""


class Change(Struct, frozen=True, gc=False):
    """A fact's value changed between two snapshots. None stands for an absent fact."""

    date: datetime.date
    key: str
    old: Any
    new: Any


class PageIndex(Struct, frozen=True, omit_defaults=True):
    """What a link into a page may point at."""

    anchors: list[str] = []
    moved_to: str = ""  # the slug that this one redirects to


class Remark(Struct, frozen=True, omit_defaults=True):
    url: str
    words: list[str] = []  # the stems or figures that it turns on
    version: str = ""


class Vocabulary(Struct, frozen=True, omit_defaults=True):
    """What the docs say of names in passing, for judging prose."""

    names: list[str] = []  # every identifier on any page but the changelog, sorted
    announced: list[str] = []  # those that only the changelog has
    former_pages: list[str] = []  # only in the bundled facts, which are made with the history at hand
    denied: dict[str, Remark] = {}  # names and paths that they say Claude Code does not read
    removed: dict[str, Remark] = {}  # commands that have no row left to be marked in
    dropped: dict[str, Remark] = {}  # what a name no longer does
    varying: dict[str, Remark] = {}  # variables whose default is no fixed figure

    def mentions(self, name: str) -> bool:
        index = bisect_left(self.names, name)
        return self.names[index : index + 1] == [name]

    def starting_with(self, prefix: str) -> list[str]:
        return self.names[bisect_left(self.names, prefix) : bisect_left(self.names, f"{prefix}~")]

    def has_seen(self, name: str) -> bool:
        return self.mentions(name) or name in self.announced


class Facts(Struct, dict=True, omit_defaults=True):
    format: int
    docs: Docs
    facts: dict[str, Fact]
    citations: dict[str, Fact] = {}  # evidence for rules; no value, so never a change
    unreadable: dict[str, str] = {}  # family: why
    kept_from: dict[str, datetime.date] = {}  # unreadable family: the date of its last good values
    borrowed: list[str] = []  # unreadable families whose values are the bundled ones
    unread_pages: dict[str, str] = {}  # slug: why. Left out of `Snapshot.pages`, yet not removed
    never_read: list[str] = []  # the unread pages that have failed since the first snapshot
    remembered: list[str] = []  # keys that this copy no longer states, so that it cannot verify them
    notes: list[str] = []  # where pages disagree
    releases: dict[str, datetime.date | None] = {}  # newest first
    history_from: datetime.date | None = None  # the first snapshot that `changes` reaches back to
    # Most checks read none of these, so they stay encoded until one does.
    raw_pages: Raw = msgspec.field(name="pages", default=Raw(b"{}"))
    raw_changelog: Raw = msgspec.field(name="changelog", default=Raw(b"{}"))
    raw_vocabulary: Raw = msgspec.field(name="vocabulary", default=Raw(b"{}"))
    raw_changes: Raw = msgspec.field(name="changes", default=Raw(b"[]"))

    def get(self, key: str) -> Fact | None:
        return self.facts.get(key) or self.citations.get(key)

    def value(self, key: str, default: Any = None) -> Any:
        fact = self.facts.get(key)
        return default if fact is None else fact.value

    def names(self, key: str) -> frozenset[str]:
        """The members of a set. Empty means unknown, and nothing may be reported as outside it."""
        if key not in self._sets:
            value = self.value(key)
            self._sets[key] = frozenset(value if isinstance(value, list) else ())
        return self._sets[key]

    def derived(self, compute: Callable[["Facts"], T]) -> T:
        """`compute(facts)`, worked out once for all documents."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def age_days(self, today: datetime.date) -> int:
        return (today - self.docs.date).days

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    @cached_property
    def _sets(self) -> dict[str, frozenset[str]]:
        return {}

    @cached_property
    def pages(self) -> dict[str, PageIndex]:
        return msgspec.json.decode(self.raw_pages, type=dict[str, PageIndex])

    @cached_property
    def changelog(self) -> dict[str, list[str]]:
        """Each release's entries. Empty in the bundled facts."""
        return msgspec.json.decode(self.raw_changelog, type=dict[str, list[str]])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return msgspec.json.decode(self.raw_vocabulary, type=Vocabulary)

    @cached_property
    def changes(self) -> list[Change]:
        """Every change up to this snapshot, oldest first."""
        return msgspec.json.decode(self.raw_changes, type=list[Change])


class Snapshot(Struct, frozen=True):
    """The facts of one copy of the docs, and the way to its pages."""

    facts: Facts
    pages: PageTexts = dict


def raw(value: object) -> Raw:
    return Raw(msgspec.json.encode(value))


def encode(facts: Facts) -> bytes:
    return msgspec.json.encode(facts)


class _Header(Struct):
    format: int


def decode(data: bytes, name: str) -> Facts:
    """`name` says in an error where the data came from."""
    try:
        facts = msgspec.json.decode(data, type=Facts)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            _refuse_newer(msgspec.json.decode(data, type=_Header).format, name)
        raise UsageError(f"{name} is not a facts file: {error}") from None
    _refuse_newer(facts.format, name)
    return facts


def _refuse_newer(found: int, name: str) -> None:
    if found > FORMAT:
        raise UsageError(f"{name} has facts format {found}, from a newer verifier: upgrade to read it")
