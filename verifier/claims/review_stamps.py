"""A self-reported stamp's age, its reading list, and what in its section contradicts it."""

from collections.abc import Iterable
from functools import cache

from verifier.claims.dates import bounds, find_dates
from verifier.claims.model import Stamp
from verifier.claims.outcome import Outcome
from verifier.claims.reading import ReadingLists
from verifier.claims.review import Alarm, Occasion, Review, freshness_at
from verifier.findings import Finding
from verifier.settings import Limits
from verifier.text import counted, pattern, shortened

_FIGURES = pattern(r"[\d.]+")
_RELEASE_SLACK = 7  # days by which the changelog can lag behind a release
_REDATE = "write the day and the version that were checked"
_PIN = "bind the lines that matter to the docs with `verifier pin FILE:LINE`"


class StampReviewer:
    def __init__(self, occasion: Occasion, findings: Iterable[Finding], due_after_releases: int) -> None:
        self._occasion, self._due_after_releases = occasion, due_after_releases
        self._reading_list = cache(lambda *about: occasion.snapshot.facts.derived(ReadingLists).since(*about))
        self._contradictions: dict[str, list[Finding]] = {}
        for finding in filter(_contradicts_docs, findings):
            self._contradictions.setdefault(finding.path, []).append(finding)

    def review(self, stamp: Stamp, limits: Limits) -> Review:
        review = Review(
            kind="stamp",
            identity=_undated(stamp.text),
            outcome=self._outcome(stamp),
            limits=limits,
            verified=self._likeliest(stamp.dates),
            version=stamp.version,
        )
        if review.outcome.fails:
            review.alarms.append(Alarm.of(review.outcome))
        if fault := self._fault(review):
            review.alarms.append(Alarm("claim-invalid", fault, _REDATE))
        else:
            self._age(review, stamp)
        return review

    def _outcome(self, stamp: Stamp) -> Outcome:
        first, last = stamp.section
        inside = [one for one in self._contradictions.get(stamp.place.path, ()) if first <= one.line <= last]
        if stamp.is_citation or not inside:
            return Outcome("unknown", "self-reported, with no receipt")
        reason = f"the docs contradict {counted(len(inside), 'statement')} under this self-reported stamp"
        details = tuple(f"line {one.line}: {shortened(one.message, 160)}" for one in inside[:5])
        return Outcome(
            "contradicted", reason, f"correct what is wrong, then {_PIN}", inside[0].evidence, details
        )

    def _likeliest(self, dates: tuple[str, ...]) -> str | None:
        """Of two readings the later one that has been, so that the age is never overstated."""
        past = [date for date in dates if date < self._occasion.future.isoformat()]
        return past[-1] if past else next(iter(dates), None)

    def _fault(self, review: Review) -> str:
        if review.verified is None:
            return ""
        if (days := bounds(review.verified)) is None:
            return f"this self-reported stamp is dated {review.verified}, a day that does not exist"
        if days[0] >= self._occasion.future:
            return f"this self-reported stamp is dated {review.verified}, which lies in the future"
        return ""

    def _age(self, review: Review, stamp: Stamp) -> None:
        """A month counts from its last day for the age, and from its first for the reading list."""
        releases, limits = self._occasion.releases, review.limits
        days = bounds(review.verified) if review.verified else None
        released = releases.date_of(stamp.version) if stamp.version else None
        first, last = days or (released, released)
        if (
            days
            and released
            and stamp.version in releases.dates
            and (released - days[1]).days > _RELEASE_SLACK
        ):
            # Only a warning: the sentence may tell of two checks.
            message = f"this stamp is dated {review.verified}, but v{stamp.version} came out on {released}"
            review.alarms.append(Alarm("claim-invalid", message, _REDATE, severity="warning"))
        later = releases.after(stamp.version, last)
        review.releases_behind = None if later is None else len(later)
        review.age_days = max((self._occasion.today - last).days, 0) if last else None
        review.freshness = freshness_at(review.age_days or 0, limits)
        is_behind = len(later or ()) > self._due_after_releases
        if (review.freshness == "fresh" and is_behind) or (review.freshness == "stale" and stamp.is_citation):
            review.freshness = "due"
        if review.freshness != "fresh":
            to_read = tuple(releases.after(stamp.version, first) or ())
            review.reading_list = self._reading_list(to_read, first, stamp.names)
            review.alarms.append(self._age_alarm(review, stamp))

    def _age_alarm(self, review: Review, stamp: Stamp) -> Alarm:
        ages = [(review.age_days, "day"), (review.releases_behind, "release")]
        old = " and ".join(counted(count, unit) for count, unit in ages if count is not None)
        message = f"this self-reported stamp is {old} old"
        if review.freshness == "stale":
            message += f", over its limit of {counted(review.limits.max_age_days, 'day')}"
        if len(stamp.dates) > 1:
            message += f" (its date could be {' or '.join(stamp.dates)}; read as {review.verified})"
        details = tuple(f"{reading.when}: {reading.text}" for reading in review.reading_list)
        if details:
            first_step = "check its section against these changes"
        elif self._occasion.snapshot.facts.changelog:
            first_step = "no change since then names anything in its section; check it"
        else:
            first_step = "run `verifier fetch` for a list of what changed since"
        return Alarm(f"claim-{review.freshness}", message, f"{first_step}, then {_PIN}", details)


def _contradicts_docs(finding: Finding) -> bool:
    """A broken file or a missing script is an error too, but the docs have no part in it."""
    return finding.severity == "error" and (finding.rule.startswith("prose-") or bool(finding.evidence.url))


def _undated(text: str) -> str:
    for date in reversed(list(find_dates(text))):
        text = text[: date.start] + text[date.end :]
    return _FIGURES.sub("", text)
