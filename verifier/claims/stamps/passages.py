"""The statement that a line belongs to: a wrapped sentence, a group of fields, or a table row."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, takewhile

from msgspec import Struct

from verifier import markdown
from verifier.claims.stamps.lines import BULLET, FIELD, Lines
from verifier.claims.stamps.words import CUE, NAMES_DOCS, NAMES_PRODUCT, OTHER_PRODUCT
from verifier.markdown import Cell
from verifier.text import pattern

_REACH = 6  # lines on either side
_JOINT = " ; "

_ABBREVIATION = pattern(r"\b(Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[Vv]er|v)\.(?= \d)")
_CAMEL_CASE = pattern(r"(?<=[a-z])(?=[A-Z])")
_CELL = pattern(r"(?:\\\||[^|])+")
_VERSION_LABEL = pattern(r"(?i)\s*(?:[-+]\s+)?(?:(?:cli|cc|claude)\s+)?(?:version|release)\s*[:=]")
_SUBJECT_LABEL = pattern(
    r"(?i)\s*(?:[-+]\s+)?(?:tool|product|stack|harness|client|agent|platform|target|applies to|name|host"
    r"|runtime|provider|vendor|sources?(?: \w+)?|docs?(?: \w+)?|url|against)\s*[:=]"
)
_DATE_LABEL = pattern(r"(?i)\s*(?:[-+]\s+)?(?:date|on|when)\s*[:=]")


class Passage(Struct):
    """Pieces of a file, joined. Markup is blanked, so each piece keeps its length."""

    pieces: list[Cell]
    is_record: bool = False  # labelled fields or cells, whose order means nothing

    @property
    def text(self) -> str:
        return _JOINT.join(piece.text for piece in self.pieces)

    def offset(self, index: int) -> int:
        """Where `text[index]` stands in the file."""
        starts = [0, *accumulate(len(piece.text) + len(_JOINT) for piece in self.pieces)]
        number = bisect_right(starts, index) - 1
        piece = self.pieces[number]
        return piece.start + min(index - starts[number], len(piece.text))


def passages_at(lines: Lines, index: int) -> Iterator[Passage]:
    if lines.is_row(index):
        yield from _row(lines, index)
    elif (labelled := _labelled_by_cue(lines, index)) is not None:
        yield _record(lines, labelled)
    else:
        yield from _sentences(lines, index)


def _labelled_by_cue(lines: Lines, index: int) -> int | None:
    """This line, if its label is a cue; or the key above it that is one, if it is nested in that."""
    if _has_cue_label(lines[index].text):
        return index
    indent = _indent(lines.raw(index))
    if not indent or not _label(lines[index].text):
        return None
    above = (number for number in range(index - 1, index - _REACH, -1) if _indent(lines.raw(number)) < indent)
    parent = next(above, index)
    return (
        parent
        if lines[parent].text.rstrip(" {").endswith(":") and _has_cue_label(lines[parent].text)
        else None
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _sentences(lines: Lines, index: int) -> Iterator[Passage]:
    first = last = index
    while first > index - _REACH and lines.continues(first):
        first -= 1
    while last < index + _REACH and lines.continues(last + 1):
        last += 1
    start, line = lines[first].start, lines[index]
    text = " ".join(lines[number].text for number in range(first, last + 1))
    lead_in = _lead_in(lines, first)
    sentences = _split(Cell(text, start))
    if len(sentences) == 1 and last - first == 2 * _REACH and CUE.search(line.text):
        sentences = [line]  # lines that go on and on with no full stop are entries, not one sentence
    for sentence in sentences:
        if line.start - len(sentence.text) < sentence.start < line.start + len(line.text):
            yield Passage([*lead_in, sentence])


def _split(run: Cell) -> list[Cell]:
    return markdown.sentences(_ABBREVIATION.sub(r"\1 ", run.text), run.start)


def _lead_in(lines: Lines, index: int) -> list[Cell]:
    """The "Tested with:" above a list, a table or a bare value."""
    for above in range(index - 1, index - 2 * _REACH, -1):
        text = lines[above].text.strip()
        if text and not BULLET.match(lines[above].text):
            opens = text.endswith(":") or lines.is_heading(above)
            return [lines[above]] if opens and len(text) < 80 and CUE.search(text) else []
    return []


@lru_cache(maxsize=64)  # a field is asked about by each of its neighbours
def _label(text: str) -> str:
    field = FIELD.match(text[:200])
    return _CAMEL_CASE.sub(" ", field[1]) if field else ""


def _has_cue_label(text: str) -> bool:
    return len(label := _label(text)) > 0 and len(label.split()) <= 5 and CUE.search(label) is not None


def _record(lines: Lines, index: int) -> Passage:
    """A field such as `last_verified:`, with the fields around it that say of what, and when."""

    def is_field(number: int) -> bool:
        if not lines.raw(number) and "**" in lines.raw(number - 1)[:2] and "**" in lines.raw(number + 1)[:2]:
            return True  # bold fields are often set as paragraphs
        return bool(_label(lines[number].text) or BULLET.match(lines[number].text))

    def opens_entry(number: int) -> bool:
        text = lines[number].text
        return bool(
            BULLET.match(text) and _label(lines[number + 1].text) and not BULLET.match(lines[number + 1].text)
        )

    def closes_entry(number: int) -> bool:
        return opens_entry(number) or _indent(lines.raw(number)) < _indent(lines.raw(index))

    above = takewhile(
        lambda n: is_field(n) and not opens_entry(n + 1), range(index - 1, index - 2 * _REACH, -1)
    )
    below = takewhile(lambda n: is_field(n) and not closes_entry(n), range(index + 1, index + 2 * _REACH))
    own = next(_sentences(lines, index), Passage([lines[index]])).pieces[-1]
    return _with_related(own, [lines[number] for number in (*above, *below)])


def _with_related(own: Cell, others: list[Cell]) -> Passage:
    labels = [_label(field.text).lower() for field in (own, *others)]
    related = [
        field for field in others if labels.count(_label(field.text).lower()) < 2 and _is_related(field.text)
    ]
    related += [field for field in others if not _label(field.text) and _names_ours(field.text)]
    fields = sorted({own, *related}, key=lambda field: field.start)
    return Passage([_spaced(field) for field in fields], is_record=True)


def _names_ours(text: str) -> bool:
    return len(text) < 200 and bool(NAMES_PRODUCT.search(text) or NAMES_DOCS.search(text))


def _is_related(text: str) -> bool:
    if _SUBJECT_LABEL.match(text):
        return _names_ours(text) or bool(OTHER_PRODUCT.search(text))
    is_ours = NAMES_PRODUCT.search(_label(text)) or _VERSION_LABEL.match(text) or _DATE_LABEL.match(text)
    return bool(is_ours) or _has_cue_label(text)


def _spaced(field: Cell) -> Cell:
    """`lastVerified:` as words. The label grows to the left, so that the value keeps its place."""
    found = FIELD.match(field.text[:200])
    text = _CAMEL_CASE.sub(" ", found[0]) + field.text[found.end() :] if found else field.text
    return Cell(text, field.start - len(text) + len(field.text))


def _cells(line: Cell) -> list[Cell]:
    margin = len(line.text) - len(line.text.lstrip())
    return [Cell(cell[0], line.start + cell.start()) for cell in _CELL.finditer(line.text.rstrip(), margin)]


def _as_field(row: list[Cell]) -> Cell:
    return Cell(":".join(cell.text for cell in row), row[0].start)


def _row(lines: Lines, index: int) -> list[Passage]:
    header = lines.header(index)
    row = _cells(lines[index])
    if len(row) == 2 and _has_cue_label(_as_field(row).text):
        near = (number for number in range(max(header, index - _REACH), index + _REACH) if number != index)
        rows = (_cells(lines[number]) for number in takewhile(lines.is_row, near))
        return [_with_related(_as_field(row), [_as_field(cells) for cells in rows if cells])]
    pairs = zip(_cells(lines[header]), row, strict=False)
    labelled = [piece for label, cell in pairs if len(cell.text.split()) <= 8 for piece in (label, cell)]
    if index != header and any(CUE.search(label.text) for label in labelled[::2]):
        return [Passage(labelled, is_record=True)]
    spoken = [cell for cell in row if CUE.search(cell.text)]
    if spoken and all(len(cell.text.split()) > 8 for cell in spoken):
        return [Passage([sentence]) for cell in spoken for sentence in _split(cell)]
    return [Passage([*_lead_in(lines, header), *row], is_record=True)]
