"""The Python API, for a repository's own test suite."""

import datetime
import os
from pathlib import Path

from verifier import environment, settings
from verifier.claims.result import ClaimResult
from verifier.engine.check import Options, check_paths
from verifier.engine.formats import render
from verifier.errors import UsageError, VerifierError
from verifier.findings import Finding
from verifier.report.model import Report
from verifier.store.at_hand import at_hand

__all__ = ["ClaimResult", "Finding", "Report", "VerifierError", "check", "render"]


def check(
    *paths: str | os.PathLike[str],
    fetch: bool = False,
    as_of: datetime.date | str | None = None,
    target: str | None = None,
    max_age: str | int | None = None,
    strict: bool = False,
    baseline: bool = True,
) -> Report:
    """Check `paths`, or the working folder, as `verifier check` does; with `fetch`, against the live docs.

    Raises VerifierError for a missing path or wrong settings. A site that is down is not an exception:
    `Report.unverified` says so, and the facts at hand are used.
    """
    if fetch and as_of:
        raise UsageError("`fetch` reads today's docs, so it does not go with `as_of`")
    try:
        day = datetime.date.fromisoformat(str(as_of)[:10]) if as_of else None
        options = Options(
            today=day or environment.today(),
            origin=environment.docs_url(),
            target=settings.version(target) if target else None,
            max_age_days=None if max_age is None else settings.days(max_age),
            strict=strict,
            use_baseline=baseline,
        )
    except ValueError as error:
        raise UsageError(str(error)) from None
    if not fetch:
        return check_paths([*map(Path, paths)], at_hand(day), options)
    from verifier.refresh import refresh

    refreshed = refresh()
    report = check_paths([*map(Path, paths)], refreshed.snapshot, options)
    report.doubt(refreshed.failures)
    return report
