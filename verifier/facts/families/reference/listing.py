"""Find the tables in which the docs list a family's names, wherever they now stand."""

from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import Struct

from verifier.facts.family import QUOTE_LENGTH, per_page
from verifier.facts.model import Fact
from verifier.facts.tables import Table, shown, tables
from verifier.markdown import Block
from verifier.text import pattern, shortened
from verifier.upstream.pages import Page, Site

_CELL_OPENING = pattern(r"\| *(?:\[?\**`|\*\*)([^`*\s|]{1,80})")
_HEADER_RULE = pattern(r"\|[ ]*\n[ >]*\| ?:?-")
_SMALLEST_PART = 5  # rows; a smaller table on another page is a guide's excerpt, not part of the list


class Entry(Struct, frozen=True):
    """A name with what the docs say of it."""

    name: str
    text: str  # plain
    page: Page
    block: Block

    def fact(self, value: object, quote: str = "") -> Fact:
        """`quote` is plain too."""
        return Fact(
            value,
            self.page.link(self.block),
            shortened((quote or self.text)[: 2 * QUOTE_LENGTH], QUOTE_LENGTH),
        )


@per_page
def cell_openings(page: Page) -> frozenset[str]:
    """The marked-up words that open the page's table cells. Far cheaper than parsing it."""
    return frozenset(_CELL_OPENING.findall(page.text))


def listing(
    site: Site, landmarks: Collection[str], is_name: Callable[[str], object], *prefer: str
) -> list[Table]:
    """The family's main table, then those that continue it, on its page or on others.

    Landmarks are long-lived names. They only tell the family's table from others, and none is assumed.
    `prefer` are the slugs of its reference page: the present one, then earlier ones.
    """
    held = {page: len(cell_openings(page).intersection(landmarks)) for page in site.pages.values()}
    for page in sorted(held, key=lambda page: (page.slug not in prefer, -held[page], page.slug)):
        fewest = 1 if page.slug == prefer[0] else 2
        found = list(tables([page], is_name)) if held[page] >= fewest else []
        main = max(found, key=lambda table: (_count(table, landmarks), len(table.rows)), default=None)
        if main and _count(main, landmarks) >= fewest:
            alike = [table for table in found if table is not main and _alike(table, main)]
            parts = [main, *alike, *_moved_parts(site, main, landmarks, is_name)]
            # With the reference page missing, a guide's short table must not pass for the whole list.
            if page.slug in prefer or 2 * sum(_count(part, landmarks) for part in parts) > len(landmarks):
                return parts
    return []


def _count(table: Table, names: Collection[str]) -> int:
    """A cell may give a name with its arguments."""
    return len({name.partition(" ")[0] for name in table.names}.intersection(names))


def _alike(table: Table, other: Table) -> bool:
    return {*table.headers} - {""} == {*other.headers} - {""}


def _moved_parts(
    site: Site, main: Table, landmarks: Collection[str], is_name: Callable[[str], object]
) -> Iterator[Table]:
    """Tables on other pages that repeat none of the main one's names, and have its columns or landmarks."""
    listed = {name.partition(" ")[0] for name in main.names}
    titles = [cell.text for cell in main.block.rows[0] if cell.text]
    for _, page in sorted(site.pages.items()):
        others = cell_openings(page) - listed
        if page is main.page or sum(bool(is_name(word)) for word in others) < _SMALLEST_PART:
            continue
        if len(others.intersection(landmarks)) > 1 or _has_header(page, titles):
            for table in tables([page], is_name):
                apart = len(table.rows) >= _SMALLEST_PART and not _count(table, listed)
                if apart and (_alike(table, main) or _count(table, landmarks) > 1):
                    yield table


def _has_header(page: Page, titles: list[str]) -> bool:
    return any({*titles} <= header for header in _headers(page))


@per_page
def _headers(page: Page) -> list[set[str]]:
    ends = (rule.start() for rule in _HEADER_RULE.finditer(page.text))
    return [
        {cell.strip() for cell in page.text[page.text.rfind("\n", 0, end) : end].split("|")} for end in ends
    ]


def description_column(table: Table) -> int:
    """The column with the most words outside code."""
    words = [
        sum(row.others[i].count(" ") for row in table.rows if not row.others[i].endswith("`"))
        for i in range(len(table.headers))
    ]
    return words.index(max(words))


def entries(found: Iterable[Table]) -> list[Entry]:
    """One for each name, from the first row that has it."""
    by_name: dict[str, Entry] = {}
    for table in found:
        column = description_column(table) if table.headers else None
        for row in table.rows:
            text = "" if column is None else shown(row.others[column])
            for name in row.names:
                by_name.setdefault(name, Entry(name, text, table.page, table.block))
    return list(by_name.values())
