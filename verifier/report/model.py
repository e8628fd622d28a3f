"""What a check found. Every output format is made from this."""

import datetime
from collections.abc import Callable, Container, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from verifier.claims.result import ClaimResult
from verifier.errors import Exit
from verifier.facts.model import Docs
from verifier.findings import Finding, Severity


class Report(Struct, kw_only=True):
    docs: Docs
    today: datetime.date
    findings: list[Finding] = []
    claims: list[ClaimResult] = []
    files: int = 0
    unverified: list[str] = []  # why this is no proof: the site was down, a family unreadable, the facts old
    suppressed: int = 0
    baselined: int = 0
    in_unchanged_files: int = 0  # left out by --changed-since
    strict: bool = False

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def doubt(self, reasons: Sequence[str]) -> None:
        self.unverified = list(dict.fromkeys([*reasons, *self.unverified]))

    def narrow_to(self, paths: Container[str]) -> None:
        """Leaves out what neither stands in `paths` nor rests on them, and counts the findings so dropped."""
        self.claims = [one for one in self.claims if any(path in paths for path in (one.path, *one.rests_on))]
        lines = {(claim.path, claim.line) for claim in self.claims}
        kept = [one for one in self.findings if one.path in paths or (one.path, one.line) in lines]
        self.in_unchanged_files += len(self.findings) - len(kept)
        self.findings = kept

    def moved(self, new_path: Callable[[str], str]) -> "Report":
        to = cache(new_path)
        return replace(
            self,
            findings=[replace(one, path=to(one.path)) for one in self.findings],
            claims=[
                replace(one, path=to(one.path), rests_on=[*map(to, one.rests_on)]) for one in self.claims
            ],
        )

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def exit_code(self) -> Exit:
        if self.errors or (self.strict and self.warnings):
            return Exit.ERRORS
        return Exit.UNVERIFIED if self.unverified else Exit.PASSED


def merged(reports: Sequence[Report]) -> Report:
    """One report from those of several repositories, checked against the same docs. Needs at least one."""
    return Report(
        docs=reports[0].docs,
        today=reports[0].today,
        findings=[finding for report in reports for finding in report.findings],
        claims=[claim for report in reports for claim in report.claims],
        files=sum(report.files for report in reports),
        unverified=list(dict.fromkeys(reason for report in reports for reason in report.unverified)),
        suppressed=sum(report.suppressed for report in reports),
        baselined=sum(report.baselined for report in reports),
        in_unchanged_files=sum(report.in_unchanged_files for report in reports),
        strict=any(report.strict for report in reports),
    )
