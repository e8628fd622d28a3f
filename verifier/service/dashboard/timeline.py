"""The changes to the facts, each with the claims that it touched."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verifier.claims.result import ClaimResult
from verifier.claims.syntax import split_values
from verifier.facts.changes import added_and_removed
from verifier.facts.model import Change
from verifier.service.dashboard.rows import ChangeRow, ClaimRow, as_text

Topic = tuple[str, ...]


def timeline(changes: Sequence[Change], claims: Sequence[ClaimRow]) -> list[ChangeRow]:
    """Newest first; within a day, those that touched a claim first."""
    by_topic: dict[Topic, list[int]] = defaultdict(list)
    for position, row in enumerate(claims):
        for topic in _rests_on(row.claim):
            by_topic[topic].append(position)
    rows = []
    for change in changes:
        added, removed = added_and_removed(change) or (change.new, change.old)
        touched = {
            position for topic in _moves(change, added, removed) for position in by_topic.get(topic, ())
        }
        rows.append(
            ChangeRow(
                change, as_text(removed), as_text(added), [claims[position] for position in sorted(touched)]
            )
        )
    return sorted(rows, key=lambda row: (row.change.date, bool(row.claims)), reverse=True)


def _rests_on(claim: ClaimResult) -> Iterator[Topic]:
    """`has` and `lacks` rest on some members alone. A stamp has no fact, but has a reading list."""
    if claim.self_reported:
        for entry in claim.reading_list:
            yield "day", entry.when, entry.text.removeprefix("`").partition("`")[0]
        return
    verb, _, operand = claim.text.removeprefix(claim.fact).lstrip().partition(" ")
    if verb in ("has", "lacks") and not operand.startswith("@"):
        yield from (("member", claim.fact, member) for member in split_values(operand))
    else:
        yield "fact", claim.fact


def _moves(change: Change, *moved: object) -> Iterator[Topic]:
    yield "fact", change.key
    yield "day", str(change.date), change.key
    for members in moved:
        if isinstance(members, list):
            yield from (("member", change.key, as_text(member)) for member in members)
