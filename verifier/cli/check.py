"""`check` and `run`."""

from pathlib import Path

import click

from verifier import environment
from verifier.engine.check import Options, check_paths
from verifier.report import json
from verifier.store.at_hand import at_hand


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--format", "format_name", default="text")
@click.option("--target")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]))
def check(paths: tuple[Path, ...], format_name: str, target: str | None, as_of: object) -> int:
    """Judge against the newest facts at hand, with no network."""
    day = as_of.date() if hasattr(as_of, "date") else None
    options = Options(today=day or environment.today(), origin=environment.docs_url(), target=target)
    report = check_paths(paths, at_hand(day), options)
    if format_name == "json":
        click.echo(json.render(report))
    else:
        for f in report.findings:
            click.echo(f"{f.path}:{f.line}:{f.column} {f.severity}[{f.rule}] {f.message}\n  help: {f.help}")
    return report.exit_code
