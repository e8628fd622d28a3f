"""Run the job when it is due, and again soon when it could not verify or deliver."""

import logging
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from multiprocessing.process import BaseProcess

from apscheduler.schedulers.background import BackgroundScheduler  # type: ignore[import-untyped]
from msgspec import Struct
from sqlalchemy import Engine

from verifier import environment
from verifier.errors import Exit, VerifierError
from verifier.report.wording import checked_line, outcome
from verifier.service.cron import Cron
from verifier.service.job import Job
from verifier.service.logs import log_as_service
from verifier.service.notify import deliver
from verifier.service.run import run_job
from verifier.store import runs
from verifier.store.database import reading

log = logging.getLogger(__name__)

LONGEST_PAUSE = timedelta(hours=4)
GRACE_SECONDS = 5
# A repository that is gone for good must not make the service fetch the docs all day.
CLONE_RETRIES = 5
_CLONE_FAILED = 75  # the exit code of a run that lacks nothing else


class Plan(Struct, frozen=True):
    job: Job
    cron: Cron
    first_pause: timedelta  # before a retry


def is_owed(database: Engine, job: Job, cron: Cron, now: datetime) -> bool:
    """Whether a run was missed: APScheduler forgets what fell due while the process was down."""
    with reading(database) as connection:
        last, checked = runs.daily_runs(connection, 1), runs.checked_at(connection)
    times = [checked.get(repository.name) for repository in job.repositories]
    return not last or bool(last[0].problems) or any(at is None or cron.after(at) <= now for at in times)


class Schedule:
    """Each run is a process of its own, so that it can be stopped at once and never slows the dashboard."""

    def __init__(self, database: Engine, plan: Plan) -> None:
        self._database = database
        self._job, self._cron, self._first_pause = plan.job, plan.cron, plan.first_pause
        # By default a job that is a second late, as after a suspend, is skipped.
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._running, self._guard = threading.Lock(), threading.Lock()
        self._process: BaseProcess | None = None
        self._is_stopping = False

    def start(self) -> None:
        self._scheduler.add_job(self._run, self._cron)
        if is_owed(self._database, self._job, self._cron, environment.now()):
            self._scheduler.add_job(self._run)
        else:
            self._scheduler.add_job(self._deliver)
            self._log_next_run()
        self._scheduler.start()

    def stop(self) -> None:
        """A run that is cut short records nothing, and so is owed at the next start."""
        with self._guard:
            self._is_stopping = True
        if self._process:
            self._process.terminate()
            if not self._running.acquire(timeout=GRACE_SECONDS):
                self._process.kill()
        self._scheduler.shutdown(wait=False)

    def _run(self, failures: int = 0) -> None:
        if not self._running.acquire(blocking=False):
            return
        try:
            code = self._run_in_process()
        finally:
            self._running.release()
        if self._is_stopping:
            return
        if code == Exit.PASSED or (code == _CLONE_FAILED and failures >= CLONE_RETRIES):
            self._cancel(self._run)
            self._log_next_run()
        else:
            log.warning("trying again at %s", f"{self._retry(self._run, failures):%Y-%m-%d %H:%M:%S} UTC")
        self._retry(self._deliver, 0)

    def _run_in_process(self) -> int | None:
        process = multiprocessing.get_context("spawn").Process(target=_work, args=[self._job])
        with self._guard:
            if self._is_stopping:
                return None
            try:
                process.start()
            except OSError as error:
                log.error("the run could not be started: %s", error)
                return None
            self._process = process
        process.join()
        return process.exitcode

    def _deliver(self, failures: int = 0) -> None:
        try:
            if not self._job.webhook or deliver(self._database, self._job.webhook):
                return
        except VerifierError as error:
            log.warning("%s", error)
        self._retry(self._deliver, failures)

    def _retry(self, action: Callable[[int], None], failures: int) -> datetime:
        at: datetime = environment.now() + min(self._first_pause * 2 ** min(failures, 20), LONGEST_PAUSE)
        self._scheduler.add_job(
            action,
            "date",
            run_date=at,
            args=[failures + 1],
            id=action.__name__,
            replace_existing=True,
            max_instances=2,  # it is added by its own last instance, which may not have returned yet
        )
        return at

    def _cancel(self, action: Callable[[int], None]) -> None:
        if retry := self._scheduler.get_job(action.__name__):
            retry.remove()

    def _log_next_run(self) -> None:
        at = self._cron.after(environment.now()).astimezone(self._cron.zone)
        log.info("the next run is at %s", f"{at:%Y-%m-%d %H:%M %Z}")


def _work(job: Job) -> None:
    """The run's process. It exits 0 unless the run is worth trying again."""
    log_as_service()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the service too, which then stops this
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(Exit.UNVERIFIED))
    log.info("a run has started")
    try:
        done = run_job(job)
    except VerifierError as error:
        log.error("%s", error)
        sys.exit(error.exit_code)
    for reason in done.report.unverified:
        log.warning("could not verify: %s", reason)
    log.info("%s: %s", checked_line(done.report).lower(), outcome(done.report))
    if not done.is_complete:
        sys.exit(Exit.UNVERIFIED)
    sys.exit(_CLONE_FAILED if any(one.exit_code == Exit.UNVERIFIED for one in done.broken) else Exit.PASSED)
