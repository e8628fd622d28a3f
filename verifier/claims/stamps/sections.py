"""The part of a file that a stamp vouches for, and what the headings above it say."""

from functools import cached_property

from verifier import markdown
from verifier.claims.names import names_in, topics_in
from verifier.claims.stamps.words import NAMES_DOCS, NAMES_PRODUCT, OTHER_PRODUCT
from verifier.markdown import Block
from verifier.repo.document import PLAIN_TEXT, Document
from verifier.repo.source import Span
from verifier.text import pattern

_MOST_NAMES = 600
_LONGEST_SECTION = 200_000
_FILE_HEADER_LINES = 15

_HISTORY = pattern(
    r"(?i)^\W*(?:change ?log|release notes|what['’]s new|(?:(?:version|revision|update|change) )?history"
    r"|(?:update|audit|change) log|unreleased|v?\d+\.\d+\.\d+\W*(?:20\d\d-|$))"
)
_RULE = pattern(r"\n\n(?:-{3,}|\*{3,}|_{3,})[ \t]*\n")
_TITLE = pattern(r"(?m)^title:.*|<(?:h1|title)>.{0,200}")
_FIRST_LINE = pattern(r"\w.{0,200}")
_NAMED_IN_PATH = pattern(r"(?i)claude[-_ ]?(?:code|hooks|settings)[^/]*$")


class Outline:
    def __init__(self, document: Document) -> None:
        self._document = document

    def block_at(self, offset: int) -> Block | None:
        blocks = self._document.blocks if self._document.is_markdown else []
        index = markdown.index_at(blocks, offset)
        return blocks[index] if index >= 0 else None

    def _headings(self, offset: int) -> list[Block]:
        block = self.block_at(offset)
        return [*([block] if block.kind == "heading" else []), *block.headings()] if block else []

    def is_history(self, offset: int) -> bool:
        is_entry = any(_HISTORY.match(heading.text) for heading in self._headings(offset))
        return is_entry and offset < self._footer

    def is_about_product(self, offset: int) -> bool:
        """The nearest thing that names a product decides: the lines above, a heading, the title, the path."""
        document, text = self._document, self._document.text
        paragraph = text[max(offset - 300, 0) : offset].rpartition("\n\n")[2]
        title = (_FIRST_LINE if document.suffix in PLAIN_TEXT else _TITLE).search(text, 0, 2000)
        for label in (paragraph, *(one.text for one in self._headings(offset)), title[0] if title else ""):
            if OTHER_PRODUCT.search(label):
                return False
            if NAMES_PRODUCT.search(label) or NAMES_DOCS.search(label):
                return True
        return document.role.kind in ("settings", "plugin-hooks") or bool(
            _NAMED_IN_PATH.search(document.path)
        )

    @cached_property
    def _footer(self) -> int:
        """Where the text after a closing rule starts, if no heading follows that."""
        last = next((block.start for block in reversed(self._document.blocks) if block.kind == "heading"), 0)
        rules = [rule.end() for rule in _RULE.finditer(self._document.text, last)]
        return rules[-1] if rules else len(self._document.text)

    def section(self, offset: int, is_only_stamp: bool) -> Span:
        document, text = self._document, self._document.text
        whole = Span(0, len(text))
        if not document.is_markdown:
            if document.source.position(offset)[0] <= _FILE_HEADER_LINES and is_only_stamp:
                return whole
            end = text.find("\n\n", offset)
            return Span(text.rfind("\n\n", 0, offset) + 1, end if end > 0 else len(text))
        headings, last = self._headings(offset), document.blocks[-1:]
        closes = last and last[0].start <= offset and last[0].text.lstrip("*_> ").startswith("Last ")
        if not headings or offset >= self._footer or (closes and is_only_stamp):
            return whole
        return Span(headings[0].start, self._ends[headings[0]])

    @cached_property
    def _ends(self) -> dict[Block, int]:
        """Where each heading's section ends."""
        blocks = self._document.blocks
        return {heading: block.end for block in blocks for heading in (block, *block.headings())}

    def names(self, section: Span) -> tuple[str, ...]:
        text = self._document.text[section.start : section.end][:_LONGEST_SECTION]
        own = self._headings(section.start)[:1]
        inner = (
            [line for line in text.split("\n") if line.startswith("#")] if self._document.is_markdown else []
        )
        topics = topics_in(" ".join([*(heading.text for heading in own), *inner]))
        return (*names_in(text)[:_MOST_NAMES], *topics[:_MOST_NAMES])
