"""What an extractor is: a pure function from a site to the facts of one family."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from verifier import markdown
from verifier.facts.model import Fact
from verifier.markdown import Block
from verifier.text import shortened
from verifier.upstream.pages import Page, Site

QUOTE_LENGTH = 300


class Disagreement(Struct, frozen=True):
    """Two pages differ. The family's reference page won, and the user gets this note."""

    text: str


Extracted = Iterator[tuple[str, Fact] | Disagreement]


class Family(Struct, frozen=True):
    """An extractor that finds nothing yields nothing: whether that is a fault depends on history."""

    name: str  # the prefix of its keys
    extract: Callable[[Site], Extracted]
    core_sets: tuple[str, ...] = ()  # keys of the sets of names that only a misread would empty or halve


def fact(value: object, page: Page, block: Block, quote: str = "") -> Fact:
    """A fact that stands in `block`, with `quote` as its evidence."""
    return Fact(value, page.link(block), shortened(markdown.plain(quote), QUOTE_LENGTH))
