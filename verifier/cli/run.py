"""`run`."""

import click

from verifier.cli.fetch import fetch_with_progress
from verifier.cli.job import Order, job_options
from verifier.cli.reporting import Request, check_options, finish
from verifier.errors import Exit, UsageError
from verifier.service.logs import log_as_command
from verifier.text import counted, listed


@click.command()
@job_options
@check_options
@click.option("--forget", "forgetting", is_flag=True, help="Check nothing; take each PATH off the dashboard.")
def run(order: Order, request: Request, forgetting: bool) -> int:
    """Fetch the docs, check, record the result, and alert on a change.

    PATH is a repository, folder, file or git URL (URL#BRANCH for a branch); the default is the working
    folder.
    """
    from verifier.service.run import run_job

    log_as_command()
    if forgetting:
        _forget([repository.name for repository in order.repositories()])
        return Exit.PASSED
    done = run_job(order.job(request.options()), fetch_with_progress)
    # No option excuses a wrong path, wrong settings or a bug.
    faults = [broken for broken in done.broken if broken.exit_code != Exit.UNVERIFIED]
    code = finish(done.report, request) if done.report.files or not faults else Exit.PASSED
    for fault in faults:
        click.echo(f"error: {fault.why}", err=True)
    return max((fault.exit_code for fault in faults), default=code)


def _forget(names: list[str]) -> None:
    from verifier.store import runs
    from verifier.store.database import open_database, writing
    from verifier.store.retention import forget

    with writing(open_database()) as connection:
        on_record = runs.checked_at(connection)
        if unknown := [name for name in names if name not in on_record]:
            known = f"those are {listed(sorted(on_record))}" if on_record else "there are none"
            raise UsageError(f"{unknown[0]} is not among the repositories on record; {known}")
        forget(connection, names)
    click.echo(f"Forgot {counted(len(names), 'repository', 'repositories')}")
