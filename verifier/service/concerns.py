"""What is wrong with a repository, in a form that two nights can be compared by."""

import hashlib
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from verifier.findings import Finding, Severity
from verifier.report.model import Report
from verifier.text import shortened

# These rest on the calendar or on a receipt, whichever fact the claim is bound to.
_NOT_CAUSED_BY_A_FACT = frozenset({"claim-due", "claim-stale", "claim-unproven", "claim-unverified"})
_LONGEST_MESSAGE = 400


class Concern(Struct, frozen=True, kw_only=True):
    """It holds no source line, which may have a secret in it and must not leave the machine."""

    rule: str
    severity: Severity = "error"
    repository: str = ""
    path: str = ""
    line: int = 0
    message: str
    help: str = ""
    fact: str = ""
    url: str = ""
    owner: str | None = None


Concerns = dict[tuple[str, str, int], Concern]
"""By what is at fault, the rule, and which copy of that mistake it is."""


def concerns_in(report: Report, repository: str, owners: Mapping[str, str | None]) -> Concerns:
    claims = {(claim.path, claim.line): claim for claim in report.claims}
    copies: Counter[tuple[str, str]] = Counter()
    found: Concerns = {}
    for finding in report.findings:
        if finding.severity == "note":
            continue
        claim = claims.get((finding.path, finding.line)) if finding.rule.startswith("claim-") else None
        what = claim.id if claim else _fingerprint(finding), finding.rule
        copies[what] += 1
        found[*what, copies[what]] = Concern(
            rule=finding.rule,
            severity=finding.severity,
            repository=repository,
            path=finding.path,
            line=finding.line,
            message=shortened(finding.message, _LONGEST_MESSAGE),
            help=shortened(finding.help, _LONGEST_MESSAGE),
            fact="" if finding.rule in _NOT_CAUSED_BY_A_FACT else finding.fact,
            url=finding.evidence.url,
            owner=claim.owner if claim else owners.get(finding.path),
        )
    return found


def _fingerprint(finding: Finding) -> str:
    return hashlib.sha256(repr(finding.identity).encode()).hexdigest()[:16]


def alone(concern: Concern) -> Concerns:
    """For what is wrong with a whole repository, or with the docs."""
    return {("", concern.rule, 1): concern}


def despite_doubt(before: Concerns, now: Concerns) -> Concerns:
    """What stands after a run that could not verify: it can add to what is wrong, but clear nothing."""
    return {key: concern for key, concern in now.items() if concern.rule != "claim-unknown"} | before


def arisen(before: Concerns | None, now: Concerns) -> list[Concern]:
    """In a repository that is seen for the first time, only errors are news."""
    return [
        concern
        for key, concern in now.items()
        if _weight(concern) > (1 if before is None else _weight(before.get(key)))
    ]


def _weight(concern: Concern | None) -> int:
    return 0 if concern is None else 2 if concern.severity == "error" else 1


def resolved(before: Concerns, now: Concerns) -> list[Concern]:
    """The errors that are gone. A claim that only moved on to another fault is not resolved."""
    moved_on = {what for what, *_ in now.keys() - before.keys()}
    return [
        concern
        for key, concern in before.items()
        if concern.severity == "error" and key not in now and key[0] not in moved_on
    ]
