"""What judging a claim gives, whatever its kind."""

import datetime

from msgspec import Struct

from verifier.claims.ages import Releases
from verifier.claims.outcome import Outcome
from verifier.claims.result import Freshness, Kind, Reading
from verifier.facts.model import Snapshot
from verifier.findings import Severity
from verifier.settings import Limits


class Occasion(Struct, frozen=True):
    """The docs and the day that claims are judged by."""

    snapshot: Snapshot
    releases: Releases
    today: datetime.date  # ages count up to this day, which `--as-of` moves
    future: datetime.date  # the first day that cannot have been yet, anywhere on earth


class Alarm(Struct, frozen=True):
    rule: str
    message: str
    help: str
    details: tuple[str, ...] = ()
    by_absence: bool = False
    severity: Severity | None = None  # where it is less sure than its rule

    @classmethod
    def of(cls, outcome: Outcome) -> "Alarm":
        return cls(
            f"claim-{outcome.verdict}", outcome.reason, outcome.help, outcome.details, outcome.by_absence
        )


class Review(Struct, kw_only=True):
    kind: Kind
    identity: str  # what stays the same when its date is renewed
    outcome: Outcome
    limits: Limits
    alarms: list[Alarm] = []
    freshness: Freshness = "unverified"
    verified: str | None = None
    version: str | None = None
    age_days: int | None = None
    releases_behind: int | None = None
    fact: str = ""
    reading_list: list[Reading] = []


def freshness_at(age_days: int, limits: Limits) -> Freshness:
    if age_days > limits.max_age_days:
        return "stale"
    return "due" if age_days > limits.due_after_days else "fresh"
