"""A claim as the report shows it."""

from typing import Literal

from msgspec import Struct

from verifier.findings import Evidence

Kind = Literal["fact", "quote", "stamp"]
Verdict = Literal["holds", "contradicted", "changed", "unknown"]
Freshness = Literal["fresh", "due", "stale", "unverified", "unproven"]


class Reading(Struct, frozen=True):
    """One entry of a reading list: a change since a claim was last verified that may touch it."""

    when: str  # a version, or the date of a fact's change
    text: str
    url: str


class ClaimResult(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    kind: Kind
    text: str
    verdict: Verdict
    freshness: Freshness
    verified: str | None  # as the file has it: 2026-08-02, or 2026-04 for a month
    version: str | None
    age_days: int | None
    releases_behind: int | None
    id: str  # unique in its repository, and the same after its line moves or its date is renewed
    self_reported: bool  # a stamp, whose date no receipt backs
    due_after_days: int
    max_age_days: int
    owner: str | None
    fact: str  # the fact key or docs page that it is bound to; empty for a stamp
    reason: str  # why it has this verdict and freshness, in a sentence
    excerpt: str  # the source line
    evidence: Evidence
    reading_list: list[Reading]
    rests_on: list[str] = []  # the other files that decide it: its `@file`, and the receipts if it lacks one
