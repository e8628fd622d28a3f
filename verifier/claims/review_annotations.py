"""An annotation's verdict, and whether a receipt backs its date."""

import datetime
from collections.abc import Iterable

from msgspec.structs import replace

from verifier.claims.dates import bounds
from verifier.claims.model import Annotation, InvalidClaim, Malformed
from verifier.claims.outcome import Outcome
from verifier.claims.receipts import Receipt, origin_of, proof_needed
from verifier.claims.review import Alarm, Occasion, Review, freshness_at
from verifier.claims.verdicts import Verdicts
from verifier.findings import Evidence
from verifier.settings import Limits
from verifier.text import counted, version_key
from verifier.upstream.copy import slug_of

_STAMP = "run `verifier stamp`, which fetches the docs and dates the claims that hold"


class AnnotationReviewer:
    def __init__(self, occasion: Occasion, receipts: Iterable[Receipt], origin: str) -> None:
        self._occasion, self._origin = occasion, origin_of(origin)
        self._verdicts = Verdicts(occasion.snapshot)
        self._receipts: dict[str, list[Receipt]] = {}
        for receipt in receipts:
            self._receipts.setdefault(receipt.claim, []).append(receipt)

    def review(self, claim: Annotation | Malformed, limits: Limits) -> Review:
        if isinstance(claim, Malformed):
            outcome = Outcome("unknown", claim.problem)
            alarms = [Alarm("claim-invalid", claim.problem, claim.help)]
            return Review(kind="fact", identity=claim.text, outcome=outcome, limits=limits, alarms=alarms)
        proof = proof_needed(claim)
        receipts = self._receipts.get(proof[0], [])
        receipt = next((one for one in receipts if one.proof == proof and self._is_ours(one)), None)
        days = bounds(claim.verified) if claim.verified else None
        day = days[0] if days else None
        try:
            outcome = self._outcome(claim, day, receipt, receipts)
            alarms = [] if outcome.verdict == "holds" else [Alarm.of(outcome)]
        except InvalidClaim as error:
            outcome = Outcome("unknown", error.problem)
            alarms = [Alarm("claim-invalid", error.problem, error.help)]
        review = Review(
            kind="quote" if claim.statement.verb == "says" else "fact",
            identity=proof[0],
            outcome=outcome,
            limits=_own_limits(claim, limits),
            alarms=alarms,
            verified=claim.verified,
            version=claim.version,
            fact=claim.statement.subject,
        )
        if day:
            self._date(review, day, receipt, receipts)
        elif outcome.verdict == "holds":
            alarms.append(Alarm("claim-unverified", "this claim has never been verified", _STAMP))
        return review

    def _is_ours(self, receipt: Receipt) -> bool:
        return origin_of(receipt.origin) == self._origin

    def _newest(self, receipts: list[Receipt]) -> Receipt | None:
        return max(filter(self._is_ours, receipts), key=lambda receipt: receipt.verified, default=None)

    def _outcome(
        self, claim: Annotation, day: datetime.date | None, receipt: Receipt | None, receipts: list[Receipt]
    ) -> Outcome:
        statement, docs = claim.statement, self._occasion.snapshot.facts.docs
        outcome = self._verdicts.of(statement, once_held=bool(receipts))
        docs_are_older = self._docs_are_older(day, receipt or self._newest(receipts))
        if (
            receipt
            and self._verdicts.lacks_evidence(statement)
            and (docs_are_older or statement.verb == "says")
        ):
            evidence = Evidence(receipt.evidence.url, receipt.evidence.quote)
            return Outcome("holds", f"its receipt shows that it held on {receipt.verified}", "", evidence)
        if not outcome.fails:
            return outcome
        # A quote may have been seen on another page than the one that it names.
        seen_on = slug_of(receipt.evidence.url) if receipt and statement.verb == "says" else ""
        if unread := self._verdicts.of_unread_page(seen_on):
            return unread
        if docs_are_older:
            reason = f"the docs at hand ({docs.date}) disagree, but are older than this claim's stamp"
            return Outcome("unknown", reason, "run `verifier fetch`", outcome.evidence, (outcome.reason,))
        since = (
            ""
            if statement.verb == "says"
            else self._verdicts.history.since_when(statement, None if receipt else day)
        )
        since = since or (f"it held on {receipt.verified}" if receipt else "")
        return replace(outcome, reason=f"{outcome.reason}; {since}") if since else outcome

    def _docs_are_older(self, day: datetime.date | None, receipt: Receipt | None) -> bool:
        """A receipt says more than a typed date, and its release more than its day."""
        docs = self._occasion.snapshot.facts.docs
        if receipt and receipt.version and docs.cli_version and receipt.version != docs.cli_version:
            return version_key(docs.cli_version) < version_key(receipt.version)
        if day is None or day >= self._occasion.future or docs.source == "live":
            return False
        return docs.date.isoformat() < (receipt.verified if receipt else day.isoformat())

    def _date(
        self, review: Review, day: datetime.date, receipt: Receipt | None, receipts: list[Receipt]
    ) -> None:
        occasion, limits = self._occasion, review.limits
        review.age_days = age = max((occasion.today - day).days, 0)
        later = occasion.releases.after(review.version, day)
        review.releases_behind = None if later is None else len(later)
        if receipt is None or day >= occasion.future:
            review.freshness = "unproven"
            reason = "it lies in the future" if day >= occasion.future else self._why_unproven(receipts)
            review.alarms.append(
                Alarm("claim-unproven", f"nothing proves the date {review.verified}: {reason}", _STAMP)
            )
            return
        review.freshness = freshness_at(age, limits)
        ago = f"last verified {counted(age, 'day')} ago"
        if review.freshness == "stale":
            review.alarms.append(
                Alarm("claim-stale", f"{ago}, over its limit of {limits.max_age_days}", _STAMP)
            )
        elif review.freshness == "due" and not review.outcome.fails:
            review.alarms.append(
                Alarm("claim-due", f"{ago}; it goes stale after {limits.max_age_days}", _STAMP)
            )

    def _why_unproven(self, receipts: list[Receipt]) -> str:
        if newest := self._newest(receipts):
            return f"this claim's receipt is for {newest.dated}"
        if receipts:
            return f"its receipt comes from {origin_of(receipts[-1].origin)}, not from {self._origin}"
        return "there is no receipt, so the date was typed or the claim was changed under it"


def _own_limits(claim: Annotation, limits: Limits) -> Limits:
    max_age = limits.max_age_days if claim.max_age_days is None else claim.max_age_days
    return Limits(min(limits.due_after_days, max_age), max_age, claim.owner or limits.owner)
