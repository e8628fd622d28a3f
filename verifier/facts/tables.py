"""Find a table by what it holds, so that renamed or reordered columns change nothing."""

from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import Struct

from verifier import markdown
from verifier.facts.family import fact
from verifier.facts.model import Fact
from verifier.facts.passages import Passage
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page

_COMMENT = pattern(r"\{/\*.{0,80}?\*/\}")
_LONE_NAME = pattern(r"`([\w./-]{1,200})`")


class Row(Struct, frozen=True):
    names: list[str]  # those in the name column
    others: list[str]  # the other cells, in order

    @property
    def description(self) -> str:
        return max(self.others, key=len, default="")


class Table(Struct, frozen=True):
    page: Page
    block: Block
    headers: list[str]  # those of `Row.others`, plain and in lower case
    rows: list[Row]

    @property
    def names(self) -> list[str]:
        return [name for row in self.rows for name in row.names]

    def column(self, holds: Callable[[str], object]) -> int | None:
        """The index into `Row.others` of the column with most cells that `holds` accepts."""
        counts = [sum(bool(holds(row.others[i])) for row in self.rows) for i in range(len(self.headers))]
        return counts.index(max(counts)) if any(counts) else None

    def passage(self, text: str = "") -> Passage:
        return Passage(self.page, self.block, text)

    def fact(self, value: object, quote: str = "") -> Fact:
        return fact(value, self.page, self.block, quote)


def name_set(names: Iterable[str], table: Table) -> Fact:
    """Sorted, so that a reordered table changes nothing."""
    return table.fact(sorted(set(names)))


def shown(text: str) -> str:
    """`text` as a reader sees it."""
    return markdown.plain(_COMMENT.sub("", text) if "{/*" in text else text)


def cell_names(cell: str) -> list[str]:
    """The names that a cell opens with: its code spans, or else its one bare or bold word."""
    if cell[:1].isalpha() and " " in cell and "<" not in cell:
        return []
    if lone := _LONE_NAME.fullmatch(cell):
        return [lone[1]]
    text = shown(cell)
    if text.startswith("`"):
        return markdown.code_spans(text)
    return [text] if text and " " not in text else []


def tables(pages: Iterable[Page], is_name: Callable[[str], object]) -> Iterator[Table]:
    """Each table with a column that mostly holds names which `is_name` accepts."""
    for page in pages:
        yield from tables_among(page, page.blocks, is_name)


def tables_among(page: Page, blocks: Iterable[Block], is_name: Callable[[str], object]) -> Iterator[Table]:
    """As `tables`, within some blocks of one page."""
    for block in blocks:
        if len(block.rows) > 1 and (table := _keyed(page, block, is_name)):
            yield table


def tables_listing(pages: Iterable[Page], landmarks: Collection[str], at_least: int = 2) -> Iterator[Table]:
    """Each table with a column that lists `at_least` of the landmarks: long-lived names of a family."""
    for page in pages:
        for block in page.blocks:
            if block.rows and sum(landmark in block.text for landmark in landmarks) >= at_least:
                candidates = [_by_column(page, block, i, bool) for i in range(len(block.rows[0]))]
                best = max(candidates, key=lambda table: _leading(table, landmarks))
                if len(set(best.names).intersection(landmarks)) >= at_least:
                    yield best


def _leading(table: Table, landmarks: Collection[str]) -> int:
    return len({row.names[0] for row in table.rows}.intersection(landmarks))


def _keyed(page: Page, block: Block, is_name: Callable[[str], object]) -> Table | None:
    candidates = []
    for column in range(len(block.rows[0])):
        candidates.append(_by_column(page, block, column, is_name))
        if _distinct(candidates[-1]) == len(block.rows) - 1:
            break
    best = max(candidates, key=_distinct)
    return best if len(best.rows) * 2 > len(block.rows) - 1 else None


def _distinct(table: Table) -> int:
    return len({row.names[0] for row in table.rows})


def _by_column(page: Page, block: Block, column: int, is_name: Callable[[str], object]) -> Table:
    header, *body = ([cell.text for cell in row] for row in block.rows)
    rows = [
        Row(names, cells[:column] + cells[column + 1 :])
        for cells in body
        if (names := [name for name in cell_names(cells[column]) if is_name(name)])
    ]
    headers = [markdown.plain(text).lower() for text in header[:column] + header[column + 1 :]]
    return Table(page, block, headers, rows)
