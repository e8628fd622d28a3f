"""`check`."""

import datetime
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from verifier import environment
from verifier.cli.reporting import Request, check_options, finish
from verifier.engine.check import check_paths
from verifier.errors import Exit, UsageError
from verifier.store.at_hand import at_hand
from verifier.text import counted

if TYPE_CHECKING:
    from verifier.engine.fix import Repair


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@check_options
@click.option(
    "--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Use that day's docs and ages."
)
@click.option("--facts", metavar="FILE|URL", help="Use these facts, such as a service's /facts.json.")
@click.option("--fix", is_flag=True, help="Apply the mechanical repairs, then report what is left.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="Include repairs that make a dormant command start to run."
)
def check(
    paths: tuple[Path, ...],
    request: Request,
    as_of: datetime.datetime | None,
    facts: str | None,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
) -> int:
    """Check against the newest facts at hand, with no network.

    PATH is a repository, folder or file; the default is the working folder.
    """
    if unsafe_fixes and not (fix or diff):
        raise UsageError("--unsafe-fixes goes with --fix or --diff")
    options = replace(request.options(), today=as_of.date()) if as_of else request.options()
    if facts:
        from verifier.store.published import published

        snapshot = published(facts)
    else:
        snapshot = at_hand(as_of.date() if as_of else None)
    if fix or diff:
        from verifier.engine.fix import plan_repairs

        repairs = plan_repairs(paths, snapshot, options, unsafe_fixes)
        if diff:
            _show(repairs)
            return Exit.ERRORS if repairs and not request.exit_zero else Exit.PASSED
        for repair in repairs:
            repair.write()
        click.echo(f"Repaired {counted(len(repairs), 'file')}", err=True)
    return finish(check_paths(paths, snapshot, options), request)


def _show(repairs: list["Repair"]) -> None:
    """A patch that `git apply` takes."""
    from difflib import diff_bytes, unified_diff

    for repair in repairs:
        name = os.fsencode(environment.relative(repair.tree.root / repair.path))
        before, after = repair.before.splitlines(keepends=True), repair.after.splitlines(keepends=True)
        for line in diff_bytes(unified_diff, before, after, b"a/" + name, b"b/" + name):
            _echo_patch_line(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    click.echo(f"--fix would change {counted(len(repairs), 'file')}", err=True)


def _echo_patch_line(line: bytes) -> None:
    from verifier.report.wording import printable

    if sys.stdout.isatty():
        click.secho(printable(line.decode().rstrip()), fg={b"+": "green", b"-": "red"}.get(line[:1]))
    else:
        click.echo(line, nl=False)
