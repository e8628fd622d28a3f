"""How things stand, in the few states that the dashboard, the metrics and the trend count."""

from collections import Counter
from typing import Literal

from verifier.claims.result import ClaimResult
from verifier.report.model import Report

State = Literal["contradicted", "stale", "due", "unverified", "fresh"]
STATES: tuple[State, ...] = ("contradicted", "stale", "due", "unverified", "fresh")  # worst first


def state_of(claim: ClaimResult) -> State:
    if claim.verdict in ("contradicted", "changed"):
        return "contradicted"
    if claim.freshness in ("stale", "due"):
        return claim.freshness
    # A stamp never has a verdict. A claim without one could not be checked, which is not a pass.
    judged = claim.self_reported or claim.verdict == "holds"
    return "fresh" if claim.freshness == "fresh" and judged else "unverified"


def word_for(claim: ClaimResult) -> str:
    """The state, or the more exact word where the state covers several."""
    match state_of(claim):
        case "contradicted":
            return claim.verdict
        case "unverified":
            return "unknown" if claim.freshness == "fresh" else claim.freshness
        case state:
            return state


def tally(report: Report) -> Counter[str]:
    """Counts such as `claims.due`, `stamps.stale` and `findings.error`."""
    claims = (f"{'stamps' if claim.self_reported else 'claims'}.{state_of(claim)}" for claim in report.claims)
    return Counter(claims) + Counter(f"findings.{finding.severity}" for finding in report.findings)
