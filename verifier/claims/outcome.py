"""What the docs make of one claim."""

from msgspec import Struct

from verifier.claims.result import Verdict
from verifier.findings import Evidence


class Outcome(Struct, frozen=True):
    verdict: Verdict
    reason: str
    help: str = ""
    evidence: Evidence = Evidence()
    details: tuple[str, ...] = ()
    by_absence: bool = False  # rests only on names that the docs lack

    @property
    def fails(self) -> bool:
        return self.verdict in ("contradicted", "changed")
