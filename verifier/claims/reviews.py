"""Review every claim of a repository, and word the reviews as results and findings."""

import datetime
import hashlib
from collections import Counter
from functools import cache

from msgspec.structs import asdict

from verifier import environment
from verifier.claims.ages import Releases
from verifier.claims.explanations import CLAIM_RULES
from verifier.claims.model import Claim, Stamp
from verifier.claims.receipts import read_receipts
from verifier.claims.result import ClaimResult
from verifier.claims.review import Occasion, Review
from verifier.claims.review_annotations import AnnotationReviewer
from verifier.claims.review_stamps import StampReviewer
from verifier.facts.model import Snapshot
from verifier.findings import Finding
from verifier.repo.tree import Tree
from verifier.settings import Settings


def occasion_for(snapshot: Snapshot, today: datetime.date) -> Occasion:
    # A date after `--as-of` is not in the future, and east of Greenwich it is tomorrow already.
    future = max(today, environment.today()).toordinal() + 2
    last = datetime.date.max.toordinal()
    return Occasion(
        snapshot, Releases(snapshot.facts, today), today, datetime.date.fromordinal(min(future, last))
    )


def review_claims(
    claims: list[Claim],
    findings: list[Finding],
    tree: Tree,
    settings: Settings,
    occasion: Occasion,
    origin: str,
) -> tuple[list[ClaimResult], list[Finding]]:
    limits = cache(settings.limits)
    annotations = [claim for claim in claims if not isinstance(claim, Stamp)]
    reviewer = AnnotationReviewer(
        occasion, read_receipts(tree, settings.receipts) if annotations else [], origin
    )
    reviews: list[tuple[Claim, Review]] = [
        (claim, reviewer.review(claim, limits(claim.place.path))) for claim in annotations
    ]
    stamps = StampReviewer(occasion, findings, settings.due_after_releases)
    reviews += [
        (claim, stamps.review(claim, limits(claim.place.path)))
        for claim in claims
        if isinstance(claim, Stamp)
    ]
    reviews.sort(key=lambda pair: (pair[0].place.path, pair[0].place.line, pair[0].place.column))
    seen: Counter[str] = Counter()
    results = []
    for claim, review in reviews:
        identity = f"{claim.place.path}\n{review.identity}"
        seen[identity] += 1
        digest = hashlib.sha256(f"{identity}\n{seen[identity]}".encode(errors="replace"))
        results.append(_result(claim, review, digest.hexdigest()[:16], settings.receipts))
    return results, [finding for claim, review in reviews for finding in _findings(claim, review)]


def _result(claim: Claim, review: Review, id: str, receipts: str) -> ClaimResult:
    values_from = None if isinstance(claim, Stamp) else claim.values_from
    rests_on = [values_from, receipts if review.freshness == "unproven" else None]
    reasons = dict.fromkeys([review.outcome.reason, *(alarm.message for alarm in review.alarms)])
    return ClaimResult(
        path=claim.place.path,
        line=claim.place.line,
        kind=review.kind,
        text=claim.text,
        verdict=review.outcome.verdict,
        freshness=review.freshness,
        verified=review.verified,
        version=review.version,
        age_days=review.age_days,
        releases_behind=review.releases_behind,
        id=id,
        self_reported=review.kind == "stamp",
        due_after_days=review.limits.due_after_days,
        max_age_days=review.limits.max_age_days,
        owner=review.limits.owner,
        fact=review.fact,
        reason="; ".join(reasons),
        excerpt=claim.place.excerpt,
        evidence=review.outcome.evidence,
        reading_list=review.reading_list,
        rests_on=list(filter(None, rests_on)),
    )


def _findings(claim: Claim, review: Review) -> list[Finding]:
    return [
        Finding(
            **asdict(claim.place),
            rule=alarm.rule,
            severity=alarm.severity or CLAIM_RULES[alarm.rule][0],
            message=alarm.message,
            help=alarm.help,
            evidence=review.outcome.evidence,
            fact=review.fact,
            details=list(alarm.details),
            by_absence=alarm.by_absence,
        )
        for alarm in review.alarms
    ]
