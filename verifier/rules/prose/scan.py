"""Find the passages worth reading. Most documents have none, and are never parsed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from verifier import markdown
from verifier.markdown import Block, Cell
from verifier.repo.document import Document
from verifier.rules.prose import concerns_claude_code, phrases
from verifier.rules.prose.passages import LONGEST, Passage
from verifier.text import Searchable, pattern, searchable

_LINE = pattern(r"[^\n]+")
_CONSEQUENCE = pattern(r",\s(so|which is why)\s")
_SMALL_WORDS = (" the ", " and ", " to ", " for ", " with ", " of ")
_SAMPLE = 8000  # enough of a document to tell its language by
_SHORT = 2000
_LETTERS_TO_A_SMALL_WORD = 400  # English has one in about 50, and a cheat sheet one in 200
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-/"
_OTHERS_TO_SPACES = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))


class Scan:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._units: dict[int, list[Cell]] = {}
        self._passages: dict[int, Passage] = {}

    @cached_property
    def is_guide(self) -> bool:
        """Whether its sentences are read: it concerns Claude Code, is in English, and is no record."""
        document = self.document
        if not document.derived(concerns_claude_code) or phrases.DATED_PATH.search(document.path):
            return False
        middle = max(len(document.text) - _SAMPLE, 0) // 2
        sample = document.lowered[middle : middle + _SAMPLE]
        counts = accumulate(map(sample.count, _SMALL_WORDS))
        return len(sample) < _SHORT or any(count * _LETTERS_TO_A_SMALL_WORD > len(sample) for count in counts)

    @cached_property
    def _flowed(self) -> str:
        return self.document.lowered.replace("\n", " ") if self.is_guide else ""

    @cached_property
    def _searchable(self) -> Searchable:
        return searchable(self._flowed)

    @cached_property
    def words(self) -> frozenset[str]:
        """Each word of a guide in lower case, for finding which of many names it has."""
        text = self.document.lowered.encode().translate(_OTHERS_TO_SPACES).decode() if self.is_guide else ""
        return frozenset(text.split())

    def offsets(
        self, cues: Iterable[str], nearby: re.Pattern[str] | None = None, reach: int = 120
    ) -> Iterator[int]:
        """Where a guide has a cue, in lower case, with `nearby` within reach of it."""
        text, quick = self._flowed, self._searchable
        for cue in filter(quick.__contains__, cues) if text else ():
            offset = quick.find(cue)
            while offset >= 0:
                if not nearby or nearby.search(text, max(offset - reach, 0), offset + len(cue) + reach):
                    yield offset
                offset = quick.find(cue, offset + len(cue))

    def near(self, offsets: Iterable[int], cues: Iterable[str], reach: int = 400) -> Iterator[int]:
        """Those of `offsets` that have a cue within reach."""
        others: list[int] | None = None
        for offset in offsets:
            others = sorted(self.offsets(cues)) if others is None else others
            index = bisect_left(others, offset - reach)
            if index < len(others) and others[index] < offset + reach:
                yield offset

    def sentences(
        self, cues: Iterable[str], nearby: re.Pattern[str] | None = None, reach: int = 120
    ) -> list[Passage]:
        return self.wording_at(self.offsets(cues, nearby, reach))

    def wording_at(self, offsets: Iterable[int]) -> list[Passage]:
        return [
            passage
            for passage in dict.fromkeys(map(self.at, sorted(offsets)))
            if passage and passage.is_wording
        ]

    def at(self, offset: int) -> Passage | None:
        block = self._block_at(offset)
        if block is None or block.kind == "html":
            return None
        row, run = _run_at(block, offset)
        units = self._units.get(run.start) or self._units.setdefault(run.start, _units(block, run))
        index = bisect_right(units, offset, key=lambda unit: unit.start) - 1
        if index < 0 or len((unit := units[index]).text) > LONGEST:
            return None
        if unit.start not in self._passages:
            self._passages[unit.start] = Passage(self.document, block, self.leads(block), run, unit, row)
        return self._passages[unit.start]

    def below(self, header: Passage) -> list[Passage]:
        """The cells of the column that `header` heads; none if it is no header."""
        if not header.row or header.row is not header.block.rows[0]:
            return []
        column = header.row.index(header.run)
        return self.wording_at(row[column].start for row in header.block.rows[1:] if row[column].text)

    def _block_at(self, offset: int) -> Block | None:
        index = markdown.index_at(self.document.blocks, offset)
        return block if index >= 0 and offset < (block := self.document.blocks[index]).end else None

    @cached_property
    def list_starts(self) -> list[int]:
        """For each block, the index of the first item of its list; for any but an item, its own."""
        starts: list[int] = []
        by_depth: dict[int, int] = {}
        for index, block in enumerate(self.document.blocks):
            within = 0 if block.kind == "heading" else block.depth
            by_depth = {depth: first for depth, first in by_depth.items() if depth <= within}
            starts.append(by_depth.setdefault(block.depth, index) if block.kind == "item" else index)
        return starts

    def leads(self, block: Block) -> list[Block]:
        lead = self._leads.get(block)
        above = self._leads.get(lead) if lead else None
        return [found for found in (lead, above) if found]

    @cached_property
    def _leads(self) -> dict[Block, Block]:
        """What introduces each block: its parent item, or the paragraph above its list, table or fence."""
        leads: dict[Block, Block] = {}
        latest: list[Block] = []  # the last paragraph or item at each depth
        for block in self.document.blocks:
            if block.kind == "heading":
                latest.clear()
                continue
            while latest and latest[-1].depth >= block.depth + (block.kind != "item"):
                latest.pop()
            if latest and (block.kind != "paragraph" or latest[-1].text.rstrip("*").endswith(":")):
                leads[block] = latest[-1]
            if latest and latest[-1].depth == block.depth:
                latest.pop()
            if block.kind in ("paragraph", "item"):
                latest.append(block)
        return leads


def scan(document: Document) -> Scan:
    return document.derived(Scan)


def _run_at(block: Block, offset: int) -> tuple[tuple[Cell, ...], Cell]:
    if not block.rows:
        return (), Cell(block.text, block.start)
    row = block.rows[max(bisect_right(block.rows, offset, key=lambda row: row[0].start) - 1, 0)]
    return row, next((cell for cell in reversed(row) if cell.text and cell.start <= offset), row[0])


def _units(block: Block, run: Cell) -> list[Cell]:
    if block.kind == "code":
        return [Cell(line[0], run.start + line.start()) for line in _LINE.finditer(run.text)]
    return [clause for sentence in markdown.sentences(run.text, run.start) for clause in _clauses(sentence)]


def _clauses(sentence: Cell) -> Iterator[Cell]:
    """What the writer does about a statement has its own subject and tense, and does not qualify it."""
    starts = [0, *(found.start(1) for found in _CONSEQUENCE.finditer(sentence.text))]
    for start, end in pairwise([*starts, len(sentence.text)]):
        yield Cell(sentence.text[start:end].rstrip(), sentence.start + start)
