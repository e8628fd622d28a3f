"""The docs' prose, found by a few of its words, with the place to cite for it."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct

from verifier import markdown
from verifier.facts.family import fact
from verifier.facts.model import Fact
from verifier.markdown import Block
from verifier.upstream.pages import Page, Site


class Passage(Struct, frozen=True):
    """A block of a page, or a sentence of one."""

    page: Page
    block: Block
    text: str

    def fact(self, value: object) -> Fact:
        return fact(value, self.page, self.block, "" if self.block.kind == "code" else self.text)

    def quoting(self, text: str = "") -> "Passage":
        """The same place, with other words as its evidence or none."""
        return Passage(self.page, self.block, text)


def passages_on(site: Site, slug: str) -> list[Passage]:
    page = site.pages.get(slug)
    return [Passage(page, block, block.text) for block in page.blocks] if page else []


def items_after(page: Page, lead: Block) -> Iterator[Block]:
    """The items of the list that `lead` introduces."""
    return takewhile(lambda block: block.kind == "item", page.blocks[page.blocks.index(lead) + 1 :])


def paragraphs(passages: Iterable[Passage], needle: str) -> Iterator[Passage]:
    """The paragraphs and items, as a reader sees them, that hold the needle."""
    for passage in passages:
        if needle in passage.text and passage.block.kind in ("paragraph", "item"):
            yield passage.quoting(markdown.plain(passage.text))


def sentences(passages: Iterable[Passage], first: str, *others: str) -> Iterator[Passage]:
    """The sentences, as a reader sees them, that hold every needle."""
    for passage in passages:
        if first in passage.text and all(needle in passage.text for needle in others):
            for _, run in markdown.texts([passage.block]):
                for sentence in markdown.sentences(run.text) if first in run.text else ():
                    if first in sentence.text and all(needle in sentence.text for needle in others):
                        yield passage.quoting(markdown.plain(sentence.text))
