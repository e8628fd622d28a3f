"""Date the annotations that hold in docs which this process has just fetched, and write their receipts."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec import Struct

from verifier import environment
from verifier.claims.annotations import find_annotations
from verifier.claims.model import Annotation, Malformed
from verifier.claims.receipts import (
    FORMAT,
    Proof,
    Receipt,
    Seen,
    origin_of,
    proof_needed,
    read_receipts,
    write_receipts,
)
from verifier.claims.review import Review
from verifier.claims.review_annotations import AnnotationReviewer
from verifier.claims.reviews import occasion_for
from verifier.errors import CannotVerify
from verifier.facts.model import Facts, Snapshot
from verifier.repo.document import Document
from verifier.repo.editing import write_edits
from verifier.repo.source import Edit, Source
from verifier.repo.tree import Tree
from verifier.settings import Settings
from verifier.text import version_key


class Annotated(Struct, frozen=True):
    source: Source
    claims: list[Annotation | Malformed]


class Renewal(Struct, frozen=True):
    source: Source
    annotation: Annotation
    receipt: Receipt

    @property
    def edit(self) -> Edit:
        slot, clause = self.annotation.slot, f"verified {self.receipt.dated}"
        return Edit(slot.start, slot.end, clause if slot.end > slot.start else f"; {clause}")


def annotated(sources: Iterable[Source], tree: Tree, facts: Facts) -> list[Annotated]:
    """Each file once: CLAUDE.md is often a link to AGENTS.md."""
    marked = {tree.real(source.path): source for source in sources if "-claim" in source.text.lower()}
    found = (Annotated(source, find_annotations(Document(source, tree, facts))) for source in marked.values())
    return [file for file in found if file.claims]


def plan_renewals(
    files: list[Annotated], tree: Tree, settings: Settings, live: Snapshot, everything: bool
) -> list[Renewal]:
    """Without `everything`, only the claims that need a new date."""
    docs = live.facts.docs
    if docs.source != "live":
        raise CannotVerify(f"the {docs.source} docs of {docs.date} cannot renew a date: only a fetch can")
    receipts = read_receipts(tree, settings.receipts)
    _refuse_older_docs(live.facts, receipts, settings.receipts)
    reviewer = AnnotationReviewer(occasion_for(live, docs.date), receipts, docs.origin)
    renewals = []
    for file in files:
        limits = settings.limits(file.source.path)
        for claim in (claim for claim in file.claims if isinstance(claim, Annotation)):
            review = reviewer.review(claim, limits)
            was_seen = review.outcome.verdict == "holds" and review.fact not in live.facts.remembered
            if was_seen and (everything or _needs_date(review)):
                renewals.append(Renewal(file.source, claim, _receipt(claim, review, live.facts)))
    return renewals


def _refuse_older_docs(facts: Facts, receipts: list[Receipt], path: str) -> None:
    """The store refuses older docs too, but a fresh machine has only the receipts to go by."""
    served, origin = facts.docs.cli_version, origin_of(facts.docs.origin)
    seen = [
        receipt.version for receipt in receipts if receipt.version and origin_of(receipt.origin) == origin
    ]
    newest = max(seen, key=version_key, default=None)
    if served and newest and version_key(served) < version_key(newest):
        raise CannotVerify(
            f"nothing was dated: the site serves the docs of v{served}, older than the v{newest} in {path}"
        )


def _needs_date(review: Review) -> bool:
    # A short limit leaves no time between due and stale, so such a claim is renewed ahead of it.
    return review.freshness != "fresh" or (review.age_days or 0) > review.limits.max_age_days * 2 // 3


def _receipt(claim: Annotation, review: Review, facts: Facts) -> Receipt:
    statement, evidence = claim.statement, review.outcome.evidence
    return Receipt(
        claim=statement.canonical,
        verified=facts.docs.date.isoformat(),
        # With the changelog unread, the version at hand is one from an earlier day.
        version=None if "changelog" in facts.unread_pages else facts.docs.cli_version,
        origin=origin_of(facts.docs.origin),
        evidence=Seen(
            evidence.url, evidence.quote, facts.value(statement.subject) if statement.verb == "is" else None
        ),
        format=FORMAT,
    )


def write_renewals(
    renewals: list[Renewal], tree: Tree, settings: Settings, facts: Facts, prune: bool
) -> None:
    """New receipts first and old ones dropped last, so that no crash leaves a date without its receipt.

    `prune` also drops the receipts of claims that no file makes any more.
    """
    if not renewals and not (prune and tree.exists(settings.receipts)):
        return
    by_file: dict[Source, list[Edit]] = {}
    for renewal in renewals:
        by_file.setdefault(renewal.source, []).append(renewal.edit)
    with _alone_in(tree):
        tree = Tree(tree.root)  # another run may have written since this one first looked
        new = [renewal.receipt for renewal in renewals]
        receipts = [*new, *read_receipts(tree, settings.receipts)]
        write_receipts(tree, settings.receipts, receipts)
        for source, edits in by_file.items():
            write_edits(tree, source, edits)
        renewed = {receipt.claim for receipt in new}
        cited = _cited(tree, facts) | {receipt.proof for receipt in new}
        kept = (one for one in receipts if one.proof in cited or not (prune or one.claim in renewed))
        write_receipts(tree, settings.receipts, kept)


def _cited(tree: Tree, facts: Facts) -> set[Proof]:
    """By any file, since the same claim may stand with an older date in one that was not asked for."""
    files = annotated(tree.every_source(lambda path: True), tree, facts)
    return {proof_needed(claim) for file in files for claim in file.claims if isinstance(claim, Annotation)}


@contextmanager
def _alone_in(tree: Tree) -> Iterator[None]:
    """Two runs on one repository would each drop the other's receipts."""
    from filelock import FileLock

    name = hashlib.sha256(bytes(tree.root)).hexdigest()[:16]
    with ExitStack() as stack:
        with suppress(OSError):  # a read-only cache folder is no reason to refuse
            stack.enter_context(FileLock(environment.cache_folder() / "locks" / name))
        yield
