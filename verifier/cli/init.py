"""`init`."""

import os
import sys
from pathlib import Path
from typing import get_args

import click

from verifier.cli.baseline import FOLDER, current_findings
from verifier.cli.fetch import fetch_with_progress
from verifier.engine import scaffold
from verifier.engine.baseline import write_baseline
from verifier.engine.select import select
from verifier.repo.editing import write_file
from verifier.repo.listing import find_root
from verifier.repo.tree import Tree
from verifier.settings import load_settings, settings_file
from verifier.text import counted


@click.command()
@click.argument("path", type=FOLDER, default=".")
@click.option(
    "--forge",
    type=click.Choice(get_args(scaffold.Forge)),
    help="Whose CI to write for. By default, what the repository seems to use.",
)
@click.option(
    "--source",
    metavar="URL",
    help="Where CI installs verifier from, as pip takes it. By default, where this copy came from.",
)
@click.option(
    "--baseline/--no-baseline",
    default=None,
    help="Accept today's findings, so that only new ones fail. By default, ask.",
)
def init(path: Path, forge: scaffold.Forge | None, source: str | None, baseline: bool | None) -> None:
    """Set a repository up: settings, CI workflows and a baseline. Overwrites nothing."""
    tree = Tree(find_root(path))
    forge, source = forge or scaffold.forge_of(tree), source or scaffold.own_source()
    files = {
        settings_file(tree) or "verifier.toml": scaffold.settings_text(tree),
        **scaffold.merge_attributes(load_settings(tree)),
        **scaffold.workflows(forge, source),
    }
    for name, text in files.items():
        if os.path.lexists(tree.root / name):
            click.echo(f"kept   {name}")
        else:
            write_file(tree, name, text.encode())
            click.echo(f"wrote  {name}")
    steps = [*_offer_baseline(tree.root, baseline), *_steps(forge, source)]
    click.echo("\n  - ".join(["\nNext:", *steps]))


def _offer_baseline(root: Path, wanted: bool | None) -> list[str]:
    """Returns what is left for the user to do."""
    [selection] = select([root])
    name = selection.settings.baseline
    if os.path.lexists(root / name):
        click.echo(f"kept   {name}")
        return []
    if wanted is False:
        return []
    refreshed = fetch_with_progress()
    found, _ = current_findings(selection, refreshed.snapshot)
    steps = [
        f"could not verify, so CI may find more than was seen here: {why}" for why in refreshed.problems[:1]
    ]
    if not found:
        return steps
    there_are = f"The repository has {counted(found.total(), 'finding')} today"
    if wanted or (
        sys.stdin.isatty() and click.confirm(f"{there_are}. Accept them, so that only new ones fail?", True)
    ):
        write_baseline(selection.tree, name, found)
        click.echo(f"wrote  {name}, with {counted(found.total(), 'finding')}")
        return [*steps, "`verifier check --no-baseline` shows the accepted findings"]
    return [*steps, f"{there_are}: `verifier check` shows them, and `verifier baseline` accepts them"]


def _steps(forge: scaffold.Forge, source: str | None) -> list[str]:
    steps = []
    if forge != "none" and source is None:
        steps.append(
            "CI cannot reach this copy of verifier: set the CI variable VERIFIER_SOURCE to its git address, "
            "as git+https://HOST/PATH@COMMIT"
        )
    if forge == "gitlab":
        steps.append("add `include: [{local: .gitlab/verifier.yml}]` to .gitlab-ci.yml")
    if forge == "github":
        steps.append(
            "let Actions create pull requests (Settings > Actions > General), for the nightly renewal"
        )
    return [*steps, "commit these files; `verifier pin FILE:LINE` turns a sentence into a checked claim"]
