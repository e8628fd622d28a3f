"""A copy of the docs site: pages that are parsed only when something reads them."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from verifier import markdown
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.mdx import to_markdown

_TITLE = pattern(r"(?m)^# +(.+)")
_CUSTOM_ANCHOR = pattern(r"\s*\{#([^{}\s]+)\}$")
_NOT_IN_ANCHORS = pattern(r"[^\w\s/.-]")
_ANCHOR_SEPARATORS = pattern(r"[\s.-]+")


class Page:
    """`text` is the page's Markdown, in either format of the site. `url` has no `.md`."""

    def __init__(self, slug: str, url: str, text: str) -> None:
        self.slug, self.url, self.text = slug, url, text
        # An unchanged page serves many snapshots, and each asks it the same questions.
        self.holds = cache(text.__contains__)

    @cached_property
    def title(self) -> str:
        found = _TITLE.search(self.text)
        return found[1].strip() if found else self.slug

    @cached_property
    def blocks(self) -> list[Block]:
        return markdown.parse(to_markdown(self.text))

    def link(self, block: Block) -> str:
        """The address of the section that `block` opens or stands in."""
        heading = block if block.kind == "heading" else block.heading
        return f"{self.url}#{anchor(heading.text)}" if heading and heading.depth > 1 else self.url


class Site:
    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = {page.slug: page for page in pages}

    def holding(self, *needles: str, prefer: str = "") -> Iterator[Page]:
        """Pages whose text has every needle; first the family's reference page, `prefer`."""
        for page in sorted(self.pages.values(), key=lambda page: (page.slug != prefer, page.slug)):
            if all(map(page.holds, needles)):
                yield page


def anchor(heading: str) -> str:
    if custom := _CUSTOM_ANCHOR.search(heading):
        return custom[1]
    words = _NOT_IN_ANCHORS.sub("", markdown.plain(heading).lower())
    return _ANCHOR_SEPARATORS.sub("-", words).strip("-")
