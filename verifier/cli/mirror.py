"""`import`."""

from pathlib import Path

import click

from verifier.cli.fact_text import defused, echo_json
from verifier.cli.options import format_option
from verifier.cli.progress import progress_bar
from verifier.errors import UsageError
from verifier.store.at_hand import open_timeline, stored
from verifier.text import counted


@click.command("import")
@click.argument("git_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@format_option
def import_command(git_dir: Path, format_name: str) -> None:
    """Back-fill one snapshot a day from a git mirror of the docs.

    GIT_DIR is a clone with the pages under docs/. Days that have a snapshot are left alone.
    Imported snapshots serve `history`, `diff` and `--as-of`, and never renew a claim's date.
    """
    from verifier.store.backfill import backfill
    from verifier.upstream.mirror import Mirror

    mirror = Mirror(git_dir)
    days = mirror.days()
    with progress_bar("Importing") as progress:
        result = backfill(open_timeline(), mirror, days, progress)
    if not result.added and not result.present:
        raise UsageError(f"{git_dir} holds no copy of the docs under docs/: {[*result.skipped.values()][-1]}")
    stored()  # writes the facts file
    if format_name == "json":
        echo_json(result)
        return
    span = f", from {result.added[0]} to {result.added[-1]}" if result.added else ""
    present = f" The store already had {counted(len(result.present), 'day')}." if result.present else ""
    click.echo(f"Imported {counted(len(result.added), 'snapshot')}{span}.{present}")
    for day, why in result.skipped.items():
        click.echo(defused(f"note: skipped {day}: {why}"), err=True)
