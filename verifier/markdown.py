"""Markdown as a flat list of blocks with positions: one model for the docs and for users' files."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import pyromark
from msgspec import Struct

from verifier.text import one_byte_per_character, pattern

BlockKind = Literal["heading", "paragraph", "item", "code", "table", "html"]

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_GFM
_LEAVES: dict[str, BlockKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "CodeBlock": "code",
    "Table": "table",
    "HtmlBlock": "html",
}
_CONTAINERS = frozenset({"List", "Item", "BlockQuote"})
_QUOTE_MARKS = pattern(r"(?<=\n)[ \t]*>[> \t]*")
_AFTER_LANGUAGE = pattern(r"[\s:,{].*")
_CODE_SPAN = pattern(r"(?<!`)(`{1,3})(?!`)([^\n]{1,500}?)(?<!`)\1(?!`)")
_INLINE_MARKUP = pattern(
    r"(?P<code>`{1,3}[^`\n]+`{1,3})|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,300})\]\([^()]{0,500}\)"
    r"|\\(?P<escaped>[^\w\s]|_)|\*\*|(?<![\w*])\*(?=\w)|(?<=[\w.])\*(?![\w*])"
    r"|</?(?:br|kbd|code|em|strong|b|i) ?/?>"
)
_SENTENCE_END = pattern(r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)[\"')*]{0,3}\s+(?=[^a-z\s])")


class Cell(Struct, frozen=True):
    text: str
    start: int


class Block(Struct, eq=False):
    """`text` keeps its inline markup, and `text[i]` stands at offset `start + i` of the source.

    An `item` is the first paragraph of a list item. For `code` the text is what is inside the fence.
    """

    kind: BlockKind
    start: int
    text: str
    depth: int = 0  # a heading's level; for other blocks, the number of lists around them
    heading: "Block | None" = None  # the heading that it stands under
    info: str = ""  # what follows the opening fence
    rows: tuple[tuple[Cell, ...], ...] = ()  # the header row first

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def language(self) -> str:
        return _AFTER_LANGUAGE.sub("", self.info).lower()

    def headings(self) -> Iterator["Block"]:
        """The headings above this block, nearest first."""
        heading = self.heading
        while heading:
            yield heading
            heading = heading.heading


def parse(text: str) -> list[Block]:
    events = pyromark.events_with_range(one_byte_per_character(text).decode(), options=_OPTIONS)
    blocks = list(_blocks(text, events))
    current: Block | None = None
    for block in blocks:
        while block.kind == "heading" and current and current.depth >= block.depth:
            current = current.heading
        block.heading = current
        if block.kind == "heading":
            current = block
    return blocks


def _tag(payload: Any) -> str:
    return payload if type(payload) is str else next(iter(payload))


def _blocks(text: str, events: Iterator[Any]) -> Iterator[Block]:
    depth, opens_item = 0, False
    start = end = -1  # the text of a tight list item, which has no paragraph event
    for event, span in events:
        name = _tag(event)
        tag = _tag(event[name]) if name in ("Start", "End") else name
        if tag not in _LEAVES and tag not in _CONTAINERS and tag != "Rule":
            start, end = span["start"] if start < 0 else start, span["end"]
            continue
        if start >= 0:
            yield Block("item" if opens_item else "paragraph", start, _unquoted(text[start:end]), depth)
            start, opens_item = -1, False
        if tag in _LEAVES:
            kind = "item" if tag == "Paragraph" and opens_item else _LEAVES[tag]
            yield _leaf(kind, text, event["Start"], span, depth, _until_end(span, events))
        elif tag == "List":
            depth += 1 if name == "Start" else -1
        opens_item = tag == "Item" and name == "Start"


def _until_end(span: Any, events: Iterator[Any]) -> list[Any]:
    inner = []
    for pair in events:
        if pair[1] == span and "End" in pair[0] and _tag(pair[0]["End"]) in _LEAVES:
            break
        inner.append(pair)
    return inner


def _leaf(kind: BlockKind, text: str, opening: Any, span: Any, depth: int, inner: list[Any]) -> Block:
    start = span["start"]
    if kind == "code":
        fence = opening["CodeBlock"]
        info = fence["Fenced"] if isinstance(fence, dict) else ""
        start = inner[0][1]["start"] if inner else start
        return Block(kind, start, _code(text, start, inner), depth, info=info)
    if kind == "heading":
        start, end = (inner[0][1]["start"], inner[-1][1]["end"]) if inner else (start, start)
        return Block(kind, start, text[start:end], int(opening["Heading"]["level"][1]))
    rows = _rows(text, inner) if kind == "table" else ()
    return Block(kind, start, _unquoted(text[start : span["end"]].rstrip()), depth, rows=rows)


def _code(text: str, position: int, inner: list[Any]) -> str:
    """The code, with spaces in place of the quote marks and indentation of its containers."""
    parts = []
    for _, span in inner:
        parts += [" " * (span["start"] - position), text[span["start"] : span["end"]]]
        position = span["end"]
    return "".join(parts)


def _rows(text: str, inner: list[Any]) -> tuple[tuple[Cell, ...], ...]:
    rows: list[list[Cell]] = []
    for event, span in inner:
        opened = event.get("Start") if type(event) is dict else None
        if opened == "TableCell":
            cell = text[span["start"] : span["end"]].lstrip()
            rows[-1].append(Cell(cell.rstrip(), span["end"] - len(cell)))
        elif opened in ("TableHead", "TableRow"):
            rows.append([])
    return tuple(map(tuple, rows))


def _unquoted(text: str) -> str:
    return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text) if ">" in text else text


def index_at(blocks: list[Block], offset: int) -> int:
    """The index of the last block that starts by `offset`; -1 before the first."""
    return bisect_right(blocks, offset, key=lambda block: block.start) - 1


def section(blocks: list[Block], heading: Block) -> list[Block]:
    """The blocks under `heading`, those of its subsections included."""
    first = last = blocks.index(heading) + 1
    while last < len(blocks) and not (blocks[last].kind == "heading" and blocks[last].depth <= heading.depth):
        last += 1
    return blocks[first:last]


def texts(blocks: Iterable[Block]) -> Iterator[tuple[Block, Cell]]:
    """Each run of prose with its block: paragraphs, items and table cells."""
    for block in blocks:
        if block.kind in ("paragraph", "item"):
            yield block, Cell(block.text, block.start)
        for row in block.rows:
            for cell in row:
                yield block, cell


def code_spans(text: str) -> list[str]:
    return [span[2].strip().replace("\\|", "|") for span in _CODE_SPAN.finditer(text)]


def plain(text: str) -> str:
    """Inline Markdown as a reader sees it, on one line. Code spans keep their backticks."""

    def shown(markup: Any) -> str:
        return markup["code"] or markup["escaped"] or (plain(markup["label"]) if markup["label"] else "")

    return " ".join(_INLINE_MARKUP.sub(shown, text).split())


def sentences(text: str, start: int = 0) -> list[Cell]:
    """The sentences of a run of prose, each with its offset. `start` is that of `text` itself."""
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
    return [
        Cell(text[a:b].rstrip(), start + a) for a, b in zip(starts, [*starts[1:], len(text)], strict=True)
    ]
