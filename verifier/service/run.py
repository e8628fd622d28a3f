"""The main job: fetch, check, record and alert. `verifier run` and the service both call `run_job`."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Engine

from verifier import environment
from verifier.engine.check import check_paths, doubts
from verifier.engine.options import Options
from verifier.engine.select import select
from verifier.errors import CannotVerify, UsageError, VerifierError
from verifier.refresh import Refreshed, refresh
from verifier.report.model import Report, merged
from verifier.service.checking import Broken, Checked, Result, split, under
from verifier.service.job import Job
from verifier.service.notify import beat, deliver
from verifier.service.pool import check_all
from verifier.service.record import record, unable_since
from verifier.service.repositories import Local, Repository, labels
from verifier.store import runs
from verifier.store.database import open_database, reading
from verifier.store.locks import locked

log = logging.getLogger(__name__)

_NOT_RECORDED = "the run was not recorded"


class Done(Struct, frozen=True):
    report: Report
    broken: list[Broken]
    is_complete: bool  # the docs were verified and the run recorded


def run_job(job: Job, fetch: Callable[[], Refreshed] = refresh) -> Done:
    """Whatever goes wrong with the store, the report is still made."""
    with ExitStack() as stack:
        database, on_record, troubles = None, set[str](), []
        try:
            opened = open_database()
            stack.enter_context(locked(opened, f"run-{job.shard.index}-of-{job.shard.count}", _say_waiting))
            with reading(opened) as connection:
                database, on_record = opened, set(runs.checked_at(connection))
        except CannotVerify as error:
            troubles = [str(error), _NOT_RECORDED]
        mistyped = [] if job.unattended else _mistyped(job.repositories, on_record)
        if mistyped and len(mistyped) == len(job.repositories):
            raise UsageError(f"{mistyped[0].given}: no such file or folder")

        refreshed = fetch()
        options = replace(job.options, today=environment.today())
        wholes, parts = split(job.repositories, on_record)
        for part in parts if job.unattended else ():
            log.warning("%s is not recorded by itself, since its whole repository is", part.name)
        results = check_all(wholes, refreshed.snapshot, options)
        report, broken = _gathered(results, parts, refreshed, options)

        if database:
            kept = {whole.name: result for whole, result in results.items() if whole not in mistyped}
            try:
                _record_and_alert(database, job, refreshed, {} if options.changed_since else kept)
            except VerifierError as error:
                troubles = [str(error), _NOT_RECORDED]
    # The facts' own doubts too, since a run may have had no repository that could be checked.
    report.doubt([*refreshed.failures, *doubts(refreshed.snapshot.facts, options.today), *troubles])
    return Done(report, broken, is_complete=refreshed.verified and not troubles)


def _say_waiting() -> None:
    log.warning("waiting for another run to finish")


def _mistyped(repositories: list[Repository], on_record: set[str]) -> list[Local]:
    """A path that is gone is news only if it was once there."""
    unknown = (each for each in repositories if isinstance(each, Local) and each.name not in on_record)
    return [local for local in unknown if not os.path.lexists(local.given)]


def _gathered(
    results: dict[Repository, Result], parts: list[Local], refreshed: Refreshed, options: Options
) -> tuple[Report, list[Broken]]:
    """One report, with paths that start at the working folder or, for a URL, at its label."""
    label = labels(repository.name for repository in results)
    reports, broken = [], []
    for repository, result in results.items():
        is_local = isinstance(repository, Local)
        if isinstance(result, Checked):
            start = environment.relative(repository.name) if is_local else label[repository.name]
            reports.append(under(start, result.report))
        else:
            broken.append(replace(result, why=f"{repository.name} was not checked: {result.why}"))
    if parts := [part for part in parts if not _is_covered(part, results)]:
        try:
            reports.append(check_paths([part.given for part in parts], refreshed.snapshot, options))
        except VerifierError as error:
            broken.append(Broken(str(error), error.exit_code))
    docs, whys = refreshed.snapshot.facts.docs, [each.why for each in broken]
    return merged([*reports, Report(docs=docs, today=options.today, unverified=whys)]), broken


def _is_covered(part: Local, results: dict[Repository, Result]) -> bool:
    """Whether checking a whole has checked it too, which it has not if git ignores it."""
    path = Path(part.name)
    around = [
        Path(whole.name)
        for whole, result in results.items()
        if isinstance(result, Checked) and path.is_relative_to(whole.name)
    ]
    checked = (each.tree.root / file for each in select(around) for file in each.files) if around else ()
    return any(file.is_relative_to(path) for file in checked)


def _record_and_alert(database: Engine, job: Job, refreshed: Refreshed, results: dict[str, Result]) -> None:
    now = environment.now()
    record(database, now, refreshed, results, announce=job.webhook is not None)
    delivered = job.webhook is None or deliver(database, job.webhook)
    with reading(database) as connection:
        is_failing = unable_since(connection, now) is not None
    # When the webhook is down too, or there is none, a missing heartbeat is the only way left to tell.
    if job.heartbeat_url and delivered and not is_failing:
        beat(job.heartbeat_url)
