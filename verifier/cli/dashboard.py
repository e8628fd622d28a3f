"""`dashboard`."""

import datetime
from pathlib import Path

import click

from verifier import environment, settings
from verifier.text import counted


def _period(text: str) -> datetime.timedelta:
    hours = text.strip().removesuffix("h")
    if hours != text.strip() and hours.isdecimal() and len(hours) < 6:
        return datetime.timedelta(hours=int(hours))
    return datetime.timedelta(days=settings.days(text))


max_fetch_age_option = click.option(
    "--max-fetch-age",
    type=_period,
    default="50h",
    show_default=True,
    metavar="AGE",
    help="After this long with no good fetch, the results count as unverified. Such as 50h or 8d.",
)


@click.command()
@click.argument("out_dir", type=click.Path(file_okay=False, path_type=Path))
@max_fetch_age_option
def dashboard(out_dir: Path, max_fetch_age: datetime.timedelta) -> None:
    """Write the dashboard of the recorded runs as static files."""
    from verifier.service.dashboard.board import load_board
    from verifier.service.dashboard.export import export
    from verifier.service.dashboard.pages import Pages
    from verifier.store.database import open_database

    board = load_board(open_database())
    written = export(Pages(board, environment.now(), max_fetch_age), out_dir)
    click.echo(f"Wrote {counted(written, 'file')}; open {out_dir / 'index.html'}")
    if not board.repositories:
        click.echo("No run has been recorded yet; `verifier run` records one", err=True)
