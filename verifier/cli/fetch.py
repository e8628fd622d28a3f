"""`fetch`."""

import atexit
import gc

import click

from verifier.cli.fact_text import change_lines, defused, docs_text, echo_json
from verifier.cli.options import exit_zero_option, format_option
from verifier.cli.progress import progress_bar
from verifier.errors import Exit
from verifier.refresh import Refreshed, refresh
from verifier.text import counted

_MOST_CHANGES = 40
_MOST_NAMES = 8
_MOST_PAGES = 5


def fetch_with_progress(accept: bool = False) -> Refreshed:
    atexit.register(gc.freeze)  # taking the parsed pages apart at exit would cost a tenth of a second
    with progress_bar("Fetching the docs") as progress:
        return refresh(progress, accept=accept)


@click.command()
@click.option("--accept", is_flag=True, help="Take a large removal, or older docs, as real.")
@exit_zero_option
@format_option
def fetch(accept: bool, exit_zero: bool, format_name: str) -> int:
    """Store a dated snapshot of the live docs, and print what changed."""
    result = fetch_with_progress(accept)
    facts = result.snapshot.facts
    if format_name == "json":
        echo_json(
            {
                "docs": facts.docs,
                "verified": result.verified,
                "problems": result.problems,
                "unreadable": facts.unreadable,
                "unread_pages": facts.unread_pages,
                "changes": result.changes,
            }
        )
    elif result.verified:
        _print_snapshot(result)
    else:
        click.echo(f"Nothing was stored or verified. The {docs_text(facts.docs)} stay in use.")
    for problem in result.problems:
        click.echo(f"error: {defused(problem)}", err=True)
    return Exit.UNVERIFIED if result.problems and not exit_zero else Exit.PASSED


def _print_snapshot(result: Refreshed) -> None:
    facts = result.snapshot.facts
    sizes = f"{counted(len(result.snapshot.pages()), 'page')}, {counted(len(facts.facts), 'fact')}"
    click.echo(f"Stored the {docs_text(facts.docs)} from {facts.docs.origin}: {sizes}.")
    if result.changes:
        click.echo(f"{counted(len(result.changes), 'fact')} changed:")
    elif result.is_first:
        click.echo("This is the first snapshot; the next fetch will print what changed.")
    else:
        click.echo("No fact changed.")
    for line in change_lines(result.changes, _MOST_NAMES)[:_MOST_CHANGES]:
        click.echo(f"  {line}")
    if len(result.changes) > _MOST_CHANGES:
        click.echo(f"  and {len(result.changes) - _MOST_CHANGES:,} more: see `verifier diff previous latest`")
    for slug, why in list(facts.unread_pages.items())[:_MOST_PAGES]:
        click.echo(defused(f"note: page `{slug}` could not be read: {why}"), err=True)
    if len(facts.unread_pages) > _MOST_PAGES:
        click.echo(f"note: nor could {len(facts.unread_pages) - _MOST_PAGES} more", err=True)
