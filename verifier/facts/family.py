"""What an extractor is: a pure function from a site to the facts of one family."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import TypeVar

from msgspec import Struct

from verifier import markdown
from verifier.facts.model import Fact
from verifier.markdown import Block
from verifier.text import shortened
from verifier.upstream.pages import Page, Site

QUOTE_LENGTH = 300

T = TypeVar("T")


class Disagreement(Struct, frozen=True):
    """Two pages differ. The family's reference page won, and the user gets this note."""

    text: str


Extracted = Iterator[tuple[str, Fact] | Disagreement]


class Family(Struct, frozen=True):
    """An extractor that finds nothing yields nothing: whether that is a fault depends on history."""

    name: str  # the prefix of its keys
    extract: Callable[[Site], Extracted]
    core_sets: tuple[str, ...] = ()  # keys of the sets of names that only a misread would empty or halve
    derive: Callable[[Site, Mapping[str, Fact]], Extracted] | None = None  # sees the earlier families' facts


def fact(value: object, page: Page, block: Block, quote: str = "") -> Fact:
    """A fact that stands in `block`, with `quote` as its evidence."""
    return Fact(value, page.link(block), shortened(markdown.plain(quote), QUOTE_LENGTH))


def per_page(read: Callable[[Page], T]) -> Callable[[Page], T]:
    """Remembers what `read` gave for as long as the page lives: copies of the docs share most pages."""
    slot = f"{read.__module__}.{read.__qualname__}"

    @wraps(read)
    def remembered(page: Page) -> T:
        # Kept on the page, as `cached_property` does: a result that refers to it must not keep it alive.
        results: dict[str, T] = vars(page)
        if slot not in results:
            results[slot] = read(page)
        return results[slot]

    return remembered
