"""The annotations that could back a line, best first."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from verifier.claims.annotations import find_annotations
from verifier.claims.model import Annotation, InvalidClaim, Statement
from verifier.claims.outcome import Outcome
from verifier.claims.pin.facts import statements_about
from verifier.claims.pin.passages import passages_like
from verifier.claims.pin.placing import Spot
from verifier.claims.verdicts import Verdicts
from verifier.facts.model import Snapshot
from verifier.repo.document import Document
from verifier.repo.source import Source

_MOST_OF_A_KIND = 3
_LONGEST_TEXT = 2000
_FULL_MATCH = 4.5  # a passage with all the words of a line counts as much as a fact with its name and value


class Proposal(Struct, frozen=True):
    claim: str
    outcome: Outcome


def propose(document: Document, spot: Spot, snapshot: Snapshot) -> list[Proposal]:
    verdicts, text = Verdicts(snapshot), spot.text[:_LONGEST_TEXT]
    facts = statements_about(text, spot.headings, snapshot.facts)
    passages = [(share * _FULL_MATCH, quote) for share, quote in passages_like(text, verdicts.library)]
    found = [
        scored
        for candidates in (facts, passages)
        for scored in islice(_writable(candidates, document, spot, verdicts), _MOST_OF_A_KIND)
    ]
    # A quote that resembles a line must not hide a fact that contradicts it.
    is_wrong = bool(facts) and bool(found) and found[0][1].outcome.fails
    ranked = found if is_wrong else sorted(found, key=lambda scored: -scored[0])
    return [proposal for _, proposal in ranked]


def _writable(
    candidates: list[tuple[float, Statement]], document: Document, spot: Spot, verdicts: Verdicts
) -> Iterator[tuple[float, Proposal]]:
    """Each name is spoken for once, by the fact that fits it best."""
    covered: set[str] = set()
    for score, statement in candidates:
        if covered.issuperset(statement.values):
            continue
        try:
            outcome = verdicts.of(statement, once_held=False)
        except InvalidClaim:
            continue
        claim = next(
            (claim for claim in _spellings(statement, spot) if _reads_back(claim, statement, document, spot)),
            None,
        )
        if claim and (outcome.verdict == "holds" or statement.verb != "says"):
            covered.update(() if outcome.fails else statement.values)
            yield score, Proposal(claim, outcome)


def _spellings(statement: Statement, spot: Spot) -> Iterator[str]:
    """`@below` is better where it gives the same values: an edit of the text then changes the claim."""
    if spot.opens_block and statement.verb != "says":
        yield f"{statement.subject} {statement.verb} @below"
    yield statement.written


def _reads_back(claim: str, statement: Statement, document: Document, spot: Spot) -> bool:
    if not spot.template:
        return True
    edit = spot.edit(claim)
    source = Source(document.path, document.text[: edit.start] + edit.text + document.text[edit.end :])
    line = source.position(edit.start + 1)[0]
    return any(
        isinstance(found, Annotation)
        and found.place.line == line
        and found.statement.canonical == statement.canonical
        for found in find_annotations(Document(source, document.tree, document.facts))
    )
