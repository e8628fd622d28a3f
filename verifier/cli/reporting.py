"""What the commands that check share: their options, and printing the report."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from verifier import environment, settings
from verifier.cli.options import exit_zero_option
from verifier.engine.formats import FORMATS, render
from verifier.engine.options import Options
from verifier.errors import Exit, UsageError
from verifier.report.model import Report

_MOST_WORKERS = 8
_WIDEST_TEXT = 120
_STEP_SUMMARY_BYTES = 2**20


Command = Callable[..., int]


class Request(Struct, frozen=True, kw_only=True):
    format: str = "text"
    output: Path | None = None
    target: str | None = None
    max_age: int | None = None
    changed_since: str | None = None
    strict: bool = False
    exit_zero: bool = False
    allow_unverified: bool = False
    no_baseline: bool = False
    no_cache: bool = False

    def options(self) -> Options:
        return Options(
            today=environment.today(),
            origin=environment.docs_url(),
            target=self.target,
            max_age_days=self.max_age,
            strict=self.strict,
            changed_since=self.changed_since,
            use_baseline=not self.no_baseline,
            use_cache=not self.no_cache,
            workers=min(environment.cores(), _MOST_WORKERS),
        )


_OPTIONS = (
    click.option("--format", type=click.Choice(FORMATS), default="text", help="How to print the report."),
    click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write the report to this file, and print it as text.",
    ),
    click.option(
        "--target",
        type=settings.version,
        metavar="VERSION",
        help="Report what this version of Claude Code does not have yet.",
    ),
    click.option(
        "--max-age",
        type=settings.days,
        metavar="AGE",
        help="When a claim goes stale, such as 90d, unless it or its path has its own limit.",
    ),
    click.option("--changed-since", metavar="REF", help="Report only on files changed since this git ref."),
    click.option("--strict", is_flag=True, help="Fail on warnings too."),
    exit_zero_option,
    click.option(
        "--allow-unverified", is_flag=True, help="Treat 'could not verify' as a notice, not exit 3."
    ),
    click.option("--no-baseline", is_flag=True, help="Report the findings in the baseline too."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached results."),
)


def option_group(
    name: str, kind: type[Struct], options: Sequence[Callable[[Command], Command]]
) -> Callable[[Command], Command]:
    """A decorator that adds `options` to a command, which gets them as one `kind` in its argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def grouped(**arguments: Any) -> int:
            group = kind(**{field: arguments.pop(field) for field in kind.__struct_fields__})
            return command(**arguments, **{name: group})

        decorated: Command = grouped
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


check_options = option_group("request", Request, _OPTIONS)


def finish(report: Report, request: Request) -> int:
    """Prints the report, and gives the exit code."""
    if request.output:
        _write(request.output, render(report, request.format), "w")
    if request.output or request.format == "text":
        print_text(report)
    else:
        click.echo(render(report, request.format).encode(), nl=False)
    if request.format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        from verifier.report import markdown
        from verifier.report.masking import masked

        _write(Path(summary), markdown.render(masked(report), _STEP_SUMMARY_BYTES), "a")
    excused = request.exit_zero or (request.allow_unverified and report.exit_code == Exit.UNVERIFIED)
    return Exit.PASSED if excused else report.exit_code


def print_text(report: Report) -> None:
    from verifier.report import text

    columns = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    colour = False if os.environ.get("NO_COLOR") else True if os.environ.get("FORCE_COLOR") else None
    click.echo(text.render(report, min(columns, _WIDEST_TEXT) or None), nl=False, color=colour)


def _write(path: Path, text: str, mode: str) -> None:
    try:
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}") from None
