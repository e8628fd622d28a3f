"""`serve`."""

import datetime
import os

import click

from verifier.cli.dashboard import max_fetch_age_option
from verifier.cli.job import Order, job_options
from verifier.cli.reporting import Request
from verifier.errors import Exit, UsageError
from verifier.service.repositories import Local


@click.command()
@job_options
@click.option(
    "--schedule",
    "--cron",
    default="17 3 * * *",
    show_default=True,
    metavar="CRON",
    envvar="VERIFIER_SCHEDULE",
    help="When to run, as in a crontab.",
)
@click.option(
    "--timezone",
    default="UTC",
    show_default=True,
    metavar="ZONE",
    envvar="VERIFIER_TIMEZONE",
    help="The schedule's time zone, such as Europe/Berlin.",
)
@click.option("--no-schedule", is_flag=True, help="Only show the runs that other processes record.")
@click.option(
    "--retry-after",
    type=click.IntRange(1, 86400),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="The first pause after a failed fetch, clone or alert. It doubles, up to four hours.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8080,
    show_default=True,
    metavar="N",
    help="0 takes a free one.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    envvar="VERIFIER_ALLOW_HOSTS",
    help="A name that the service is reached by. May be repeated.",
)
@click.option(
    "--token", envvar="VERIFIER_TOKEN", show_envvar=True, help="What readers must give as their password."
)
@click.option("--public", is_flag=True, help="Let anyone who can reach --host read, with no token.")
@max_fetch_age_option
def serve(
    order: Order,
    schedule: str,
    timezone: str,
    no_schedule: bool,
    retry_after: int,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    token: str | None,
    public: bool,
    max_fetch_age: datetime.timedelta,
) -> int:
    """Run every night, alert on a change, and serve the dashboard.

    PATH is a repository or a git URL (URL#BRANCH for a branch); the default is the working folder.
    """
    from verifier.service.cron import Cron
    from verifier.service.dashboard.access import Access
    from verifier.service.schedule import Plan
    from verifier.service.serve import serve_until_stopped

    access = Access(host, allow_host, token and token.strip(), public)
    if no_schedule and (order.paths or order.repositories_from):
        raise UsageError("--no-schedule checks nothing, so it takes no repositories")
    plan = None
    if not no_schedule:
        _refuse_unwatchable(order)
        job = order.job(Request().options(), unattended=True)
        plan = Plan(job, Cron(schedule, timezone), datetime.timedelta(seconds=retry_after))
    serve_until_stopped(plan, access, port, max_fetch_age)
    return Exit.PASSED


def _refuse_unwatchable(order: Order) -> None:
    """One missing path among several is shown as broken instead, and stops no other."""
    repositories = order.repositories()
    paths = [repository.given for repository in repositories if isinstance(repository, Local)]
    if file := next(filter(os.path.isfile, paths), None):
        raise UsageError(f"{file} is a file; `serve` watches folders and git URLs")
    if len(paths) == len(repositories) and not any(map(os.path.isdir, paths)):
        raise UsageError(f"{paths[0]}: no such folder")
