"""`baseline`."""

from collections import Counter
from pathlib import Path

import click

from verifier.cli.reporting import Request
from verifier.engine.baseline import Known, known, read_baseline, write_baseline
from verifier.engine.check import check_selection
from verifier.engine.select import Selection, select
from verifier.errors import CannotVerify
from verifier.facts.model import Snapshot
from verifier.repo.listing import find_root
from verifier.store.at_hand import at_hand
from verifier.text import counted

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("path", type=FOLDER, default=".")
@click.option("--prune", is_flag=True, help="Only drop the entries whose findings are gone; add none.")
def baseline(path: Path, prune: bool) -> None:
    """Accept today's findings, so that only new ones fail.

    Covers the whole repository that PATH is in. Run `verifier fetch` first, so that the findings are
    those that CI will see.
    """
    [selection] = select([find_root(path)])
    name = selection.settings.baseline
    found, doubts = current_findings(selection, at_hand())
    if prune and doubts:
        raise CannotVerify(f"nothing was pruned, since a finding may only seem gone: {doubts[0]}")
    before = read_baseline(selection.tree, name)
    after = before & found if prune else found
    if after != before:
        write_baseline(selection.tree, name, after)
    added, dropped = (after - before).total(), (before - after).total()
    click.echo(f"{name} holds {counted(after.total(), 'finding')}: {added:,} added, {dropped:,} dropped")
    for doubt in doubts:
        click.echo(f"note: {doubt}", err=True)


def current_findings(selection: Selection, snapshot: Snapshot) -> tuple[Counter[Known], list[str]]:
    """The errors and warnings as baseline entries, and the reasons to doubt that they are all."""
    report = check_selection(selection, snapshot, Request().options())
    return Counter(map(known, report.errors + report.warnings)), report.unverified
