"""What a check found. Every output format is made from this."""

import datetime

from msgspec import Struct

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
