"""Lists that are given as complete."""

import re
from collections.abc import Iterator

from verifier import markdown
from verifier.facts.model import Facts
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.prose import context
from verifier.rules.prose.counts import wrong_counts
from verifier.rules.prose.listings import Listing, listings
from verifier.rules.prose.passages import LONGEST
from verifier.rules.prose.subjects import essential
from verifier.rules.rule import Problem, rule
from verifier.text import listed


@rule(
    "prose-incomplete-list",
    "error",
    on=listings,
    bad={"README.md": "In Claude Code the hook types are either `command` or `prompt`.\n"},
    good={"README.md": "In Claude Code the hook types include `command` and `prompt`.\n"},
)
def incomplete_list(listing: Listing, facts: Facts) -> Iterator[Problem]:
    """A list or table is given as complete, and the docs have more.

    Readers take "the types are ..." to mean that nothing else works. It is an error where the words say
    that the list is whole ("only", "all", "one of"), and a warning where they imply it. Lists of examples
    are left alone, and so is a name that the text gives close by.
    """
    subject, items = listing.subject, listing.enumeration.items
    passage = listing.enumeration.passage
    if listing.extent == "some" or not subject.is_listed or _is_reported_otherwise(listing, facts):
        return
    given = {item.name for item in items}
    if len(given) < len(items):
        return  # a list that repeats a name is one of uses
    missing = [name for name in essential(subject, facts) if name not in given]
    text = _text_around(listing).lower().replace("_", " ") if missing else ""
    missing = [name for name in missing if not _is_in(name.lower().replace("_", " "), text)]
    if missing and context.is_general(passage) and not context.is_own(passage):
        is_certain = listing.extent == "all" and subject.is_closed and context.is_about_it(passage)
        yield Problem(
            Span(items[0].at.start, items[-1 if listing.enumeration.is_inline else 0].at.end),
            f"this list of the {subject.plural} leaves out {listed(missing)}",
            "add what is missing, or say that these are examples",
            subject.key,
            severity=None if is_certain else "warning",
        )


def _is_reported_otherwise(listing: Listing, facts: Facts) -> bool:
    """A stranger in the list, or a wrong count above it, is the one finding."""
    passage = listing.enumeration.passage
    subject, items = listing.subject, listing.enumeration.items
    if subject.is_closed and not all(subject.accepts(item.name, facts) for item in items):
        return True
    counted = passage.document.derived(_blocks_with_wrong_counts)
    return not counted.isdisjoint([passage.block, passage.block.heading, *passage.leads])


def _blocks_with_wrong_counts(document: Document) -> set[Block]:
    return {count.passage.block for count in document.derived(wrong_counts)}


def _text_around(listing: Listing) -> str:
    passage = listing.enumeration.passage
    if listing.enumeration.is_inline:
        return " ".join([passage.run.text[:LONGEST], *passage.cells]) if passage.row else passage.vicinity
    blocks, heading = passage.document.blocks, passage.block.heading
    return " ".join(block.text for block in (markdown.section(blocks, heading) if heading else blocks))


def _is_in(name: str, text: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
