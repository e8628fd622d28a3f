"""Give each claim of a repository its verdict and its age."""

import datetime

from verifier.claims.model import Claim
from verifier.claims.result import ClaimResult
from verifier.facts.model import Snapshot
from verifier.findings import Finding
from verifier.repo.tree import Tree
from verifier.settings import Settings


def judge_claims(
    claims: list[Claim],
    findings: list[Finding],
    *,
    tree: Tree,
    settings: Settings,
    snapshot: Snapshot,
    origin: str,
    today: datetime.date,
) -> tuple[list[ClaimResult], list[Finding]]:
    """`findings` are the rules' own, which can contradict a stamp. Only receipts from `origin` count."""
    if not claims:
        return [], []
    from verifier.claims.reviews import occasion_for, review_claims

    return review_claims(claims, findings, tree, settings, occasion_for(snapshot, today), origin)
