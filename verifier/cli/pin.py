"""`pin`."""

import json
import sys
from pathlib import Path

import click

from verifier.claims.comments import MARKER
from verifier.claims.pin.placing import spots_of
from verifier.claims.pin.propose import Proposal, is_written, propose
from verifier.cli.fact_text import defused, docs_text
from verifier.engine.select import select
from verifier.errors import Exit, UsageError
from verifier.repo.document import Document
from verifier.repo.editing import write_edits
from verifier.repo.source import Unreadable
from verifier.store.at_hand import at_hand
from verifier.text import pattern, shortened

_LOCATION = pattern(r"(.+?):(\d{1,9})(?::\d+)?")


@click.command()
@click.argument("location", metavar="FILE:LINE")
@click.option("--yes", "-y", is_flag=True, help="Write the first proposal without asking, if it holds.")
@click.option("--choose", type=click.IntRange(min=1), metavar="N", help="Write proposal N without asking.")
def pin(location: str, yes: bool, choose: int | None) -> int:
    """Propose the fact or passage that backs a line, and write its annotation.

    The annotation has no date until `verifier stamp` gives it one. Exits 1 when nothing backs the line.
    """
    if not (found := _LOCATION.fullmatch(location)) or Path(found[1]).is_dir():
        raise UsageError(f"`{location}` is not FILE:LINE, such as docs/hooks.md:14")
    snapshot, selection = at_hand(), select([Path(found[1])])[0]
    try:
        document = Document(selection.tree.read(min(selection.named)), selection.tree, snapshot.facts)
    except Unreadable as cause:
        raise UsageError(f"{found[1]} cannot be read: {cause}") from None
    spots = spots_of(document, int(found[2]))
    proposals = propose(document, spots, snapshot)
    click.echo(defused(f"{location}: {shortened(spots[0].text, 300)}"))
    click.secho(f"Using the {docs_text(snapshot.facts.docs)}\n", dim=True)
    for number, proposal in enumerate(proposals, 1):
        _show(number, proposal)
    if not snapshot.pages():
        click.echo("These facts come without pages: after `verifier fetch`, passages are proposed too.")
    if not proposals:
        click.echo("No fact or passage backs this line. Try the line that states the name or the value.")
        return Exit.ERRORS
    if yes and not choose and (doubt := _doubt(proposals[0])):
        click.echo(f"Nothing was written: {doubt}. `--choose N` writes a proposal all the same.")
        return Exit.ERRORS
    if chosen := choose or (1 if yes else _ask(len(proposals))):
        if chosen > len(proposals):
            raise UsageError(f"there is no proposal {chosen}")
        _write(document, proposals[chosen - 1], found[1])
    return Exit.PASSED


def _doubt(proposal: Proposal) -> str:
    if proposal.outcome.verdict != "holds":
        return "the docs do not bear this line out"
    return "the passage only resembles this line, so read it first" if proposal.is_loose else ""


def _show(number: int, proposal: Proposal) -> None:
    outcome = proposal.outcome
    verdict = click.style(outcome.verdict, fg="green" if outcome.verdict == "holds" else "red")
    click.echo(f"{number}. {click.style(defused(proposal.claim), bold=True)}")
    click.echo(f"   {verdict}: {defused(outcome.reason)}")
    if outcome.evidence.quote:
        click.echo(defused(f'   "{outcome.evidence.quote}"'))
    click.secho(f"   {defused(outcome.evidence.url)}\n", dim=True)


def _ask(count: int) -> int | None:
    """Not `click.prompt`, which takes the end of input for an interrupt."""
    click.echo(f"Write which? [{f'1-{count}, ' if count > 1 else ''}y for the first, N] ", nl=False)
    answer = sys.stdin.readline().strip().lower() if sys.stdin else ""
    if answer in ("y", "yes"):
        return 1
    if answer.isdecimal() and len(answer) < 4 and int(answer):
        return int(answer)
    click.echo("\nNothing was written. `--yes` or `--choose N` writes without asking.")
    return None


def _write(document: Document, proposal: Proposal, shown_path: str) -> None:
    if not proposal.spot.template:
        member = f'"$comment": {json.dumps(f"{MARKER} {proposal.claim}")}'
        raise UsageError(f"JSON has no comments; add this where the file may have one more member: {member}")
    if is_written(proposal, document):
        click.echo(f"{shown_path} already has this annotation there.")
        return
    write_edits(document.tree, document.source, [proposal.spot.edit(proposal.claim)])
    click.echo(f"Wrote it into {shown_path}. `verifier stamp` will date it.")
