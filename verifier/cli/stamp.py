"""`stamp`."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from verifier import environment
from verifier.claims.renew import Renewal, annotated, plan_renewals, write_renewals
from verifier.cli.fact_text import defused, docs_text, echo_json
from verifier.cli.fetch import fetch_with_progress
from verifier.cli.options import exit_zero_option, format_option
from verifier.cli.reporting import Request, print_text
from verifier.engine.check import check_paths
from verifier.engine.select import Selection, select
from verifier.errors import CannotVerify, Exit, UsageError
from verifier.facts.bundled import bundled
from verifier.facts.model import Snapshot
from verifier.repo.source import Source, Unreadable
from verifier.report.json import as_data
from verifier.report.model import Report
from verifier.text import counted, shortened

_MOST_LISTED = 20
_REFUSALS = ("claim-contradicted", "claim-changed", "claim-invalid", "claim-unknown")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Date the fresh claims too.")
@click.option("--prune", is_flag=True, help="Drop the receipts of claims that no file makes any more.")
@click.option("--dry-run", is_flag=True, help="Show what would be dated, and change no file.")
@exit_zero_option
@format_option
def stamp(
    paths: tuple[Path, ...], everything: bool, prune: bool, dry_run: bool, exit_zero: bool, format_name: str
) -> int:
    """Fetch the docs, then date the annotated claims that hold and write their receipts.

    Only claims that need it get a date, so a second run changes nothing. Exits 1 when a claim does not
    hold, and 3 when the docs could not be read.
    """
    facts = bundled()
    work = [(each, annotated(_sources(each), each.tree, facts)) for each in select(paths)]
    if not prune and format_name == "text" and not any(files for _, files in work):
        click.echo("There is no annotation to date. `verifier pin FILE:LINE` writes one.")
        return Exit.PASSED
    fetched = fetch_with_progress()
    live = fetched.snapshot
    try:
        if not fetched.verified:
            raise CannotVerify(f"nothing was dated: {'; '.join(fetched.problems)}")
        plans = [plan_renewals(files, each.tree, each.settings, live, everything) for each, files in work]
    except CannotVerify as refusal:
        _print_refusal(str(refusal), live, format_name)
        return Exit.PASSED if exit_zero else Exit.UNVERIFIED
    dated = []
    for (selection, _), renewals in zip(work, plans, strict=True):
        if not dry_run:
            write_renewals(renewals, selection.tree, selection.settings, live.facts, prune)
        dated += [_entry(selection, renewal) for renewal in renewals]
    report = _refusals(paths, live)
    report.doubt([*fetched.problems, *_unsettled(report), *_only_remembered(report, live)])
    if format_name == "json":
        echo_json(as_data(report) | {"stamped": dated})
    else:
        _print(report, dated, dry_run)
    return Exit.PASSED if exit_zero else report.exit_code


def _print_refusal(why: str, snapshot: Snapshot, format_name: str) -> None:
    if format_name == "json":
        report = Report(docs=snapshot.facts.docs, today=environment.today(), unverified=[why])
        echo_json(as_data(report) | {"stamped": []})
    click.echo(defused(f"error: {why}"), err=True)


def _sources(selection: Selection) -> Iterator[Source]:
    for path in selection.files:
        try:
            yield selection.tree.read(path)
        except Unreadable as cause:
            if path in selection.named:
                raise UsageError(f"{path} cannot be read: {cause}") from None


def _refusals(paths: tuple[Path, ...], live: Snapshot) -> Report:
    """The annotations as they now stand on disk, with a finding for each that could not be dated."""
    options = replace(Request(no_baseline=True).options(), today=live.facts.docs.date)
    report = check_paths(paths, live, options)
    claims = [claim for claim in report.claims if not claim.self_reported]
    lines = {(claim.path, claim.line) for claim in claims}
    findings = [one for one in report.findings if one.rule in _REFUSALS and (one.path, one.line) in lines]
    return Report(docs=report.docs, today=report.today, findings=findings, claims=claims, files=report.files)


def _unsettled(report: Report) -> list[str]:
    count = sum(finding.rule == "claim-unknown" for finding in report.findings)
    return [f"the docs could not settle {counted(count, 'claim')}"] if count else []


def _only_remembered(report: Report, live: Snapshot) -> list[str]:
    return [
        f"{claim.path}:{claim.line} was not dated: `{claim.fact}` is known only from earlier docs; "
        "bind the line to a quote, or give it a longer `max-age`"
        for claim in report.claims
        if claim.fact in live.facts.remembered and claim.verdict == "holds" and claim.freshness != "fresh"
    ]


def _entry(selection: Selection, renewal: Renewal) -> dict[str, object]:
    place = renewal.annotation.place
    path = environment.relative(selection.tree.root / place.path)
    return {"path": path, "line": place.line, "text": renewal.annotation.text}


def _print(report: Report, dated: list[dict[str, object]], dry_run: bool) -> None:
    if report.findings or report.unverified:
        print_text(report)
        click.echo()
    verb = "Would date" if dry_run else "Dated"
    click.echo(
        f"{verb} {len(dated):,} of {counted(len(report.claims), 'claim')} by the {docs_text(report.docs)}."
    )
    for entry in dated[:_MOST_LISTED]:
        click.echo(defused(f"  {entry['path']}:{entry['line']}  {shortened(str(entry['text']))}"))
    if len(dated) > _MOST_LISTED:
        click.echo(f"  and {len(dated) - _MOST_LISTED:,} more")
    if report.findings:
        click.echo(f"Refused {counted(len(report.findings), 'claim')}, for the reasons above.")
    if dated and not dry_run:
        click.echo("Commit the changed files together with their receipts.")
