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
_CLOSE_SHARE = 0.8
_STACKED = 5  # annotations above one line
_LONGEST_TEXT = 10_000
_FULL_MATCH = 4.5  # a passage with all the words of a line counts as much as a fact with its name and value


class Proposal(Struct, frozen=True):
    claim: str
    statement: Statement
    outcome: Outcome
    spot: Spot
    is_loose: bool  # a passage that has only some of the line's words


Candidate = tuple[float, Statement, Spot]


def propose(document: Document, spots: list[Spot], snapshot: Snapshot) -> list[Proposal]:
    verdicts, line = Verdicts(snapshot), spots[0]
    facts = [
        (score, statement, spot)
        for spot in spots
        for score, statement in statements_about(spot.text[:_LONGEST_TEXT], spot.headings, snapshot.facts)
    ]
    facts.sort(key=lambda candidate: -candidate[0])
    passages = [
        (share * _FULL_MATCH, quote, line)
        for share, quote in passages_like(line.text[:_LONGEST_TEXT], verdicts.library)
    ]
    found = [
        scored
        for kind in (facts, passages)
        for scored in islice(_writable(kind, document, verdicts), _MOST_OF_A_KIND)
    ]
    # A quote that resembles a line must not hide a fact that contradicts it.
    if found and not found[0][1].outcome.fails:
        found.sort(key=lambda scored: -scored[0])
    return [proposal for _, proposal in found]


def _writable(
    candidates: list[Candidate], document: Document, verdicts: Verdicts
) -> Iterator[tuple[float, Proposal]]:
    """Each name is spoken for once, by the fact that fits it best."""
    covered: set[str] = set()
    for score, statement, spot in candidates:
        if covered.issuperset(statement.values):
            continue
        try:
            outcome = verdicts.of(statement, once_held=False)
        except InvalidClaim:
            continue
        spellings = (
            claim for claim in _spellings(statement, spot) if _reads_back(claim, statement, document, spot)
        )
        if (claim := next(spellings, None)) and (outcome.verdict == "holds" or statement.verb != "says"):
            covered.update(() if outcome.fails else statement.values)
            is_loose = statement.verb == "says" and score < _CLOSE_SHARE * _FULL_MATCH
            yield score, Proposal(claim, statement, outcome, spot, is_loose)


def is_written(proposal: Proposal, document: Document) -> bool:
    """Whether the same claim already stands where this one would go."""
    line = document.source.position(proposal.spot.at)[0]
    return any(line - _STACKED <= number <= line for number in _lines_claiming(proposal.statement, document))


def _lines_claiming(statement: Statement, document: Document) -> Iterator[int]:
    for found in find_annotations(document):
        if isinstance(found, Annotation) and found.statement.canonical == statement.canonical:
            yield found.place.line


def _spellings(statement: Statement, spot: Spot) -> Iterator[str]:
    """`@below` is better where it gives the same values: an edit of the text then changes the claim."""
    if spot.opens_block and len(statement.values) > 1:
        yield f"{statement.subject} {statement.verb} @below"
    yield statement.written


def _reads_back(claim: str, statement: Statement, document: Document, spot: Spot) -> bool:
    if not spot.template:
        return True
    edit = spot.edit(claim)
    source = Source(document.path, document.text[: edit.start] + edit.text + document.text[edit.end :])
    return source.position(edit.start + 1)[0] in _lines_claiming(
        statement, Document(source, document.tree, document.facts)
    )
