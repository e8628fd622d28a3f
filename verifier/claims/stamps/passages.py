"""The statement that a line belongs to: a wrapped sentence, a group of fields, or a table row."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, takewhile
from urllib.parse import unquote

from msgspec import Struct

from verifier import markdown
from verifier.claims.stamps.words import CUE, NAMES_DOCS, NAMES_PRODUCT, OTHER_PRODUCT
from verifier.markdown import Cell
from verifier.repo.source import Source
from verifier.text import pattern

_REACH = 6  # lines on either side
_JOINT = " ; "

_LINE_MARKS = pattern(r"[ \t]*(?:(?:<!--|/\*+|\*/|//+!?|#+|--(?=\s)|>|;+|\"\"\"|\*(?=\s|$))[ \t]*)*")
_BADGE = pattern(r"https?://(?:img\.shields\.io|badgen\.net)/(?:badge|static/v1)[/?]([^\s)\"'>]{1,300})")
_BADGE_STYLE = pattern(
    r"\?.*|-\w+(?:\.svg)?(?=\?|$)|&(?:color|style|logo)\w*=[^&]*|label=|&(?:amp;)?message="
)
_BADGE_MARKS = pattern(r"(?:%[0-9A-Fa-f]{2})+|(?<!-)-(?!-)|[_/]")
_MARKUP = pattern(
    r"</?(?!img)[a-z]\w{0,9}(?: [^<>]{0,200})?/?>|&nbsp;|-->|[*`\"“”\[\]_\xa0]|(?<!\w)'|'(?!\w)|!(?=\[)"
)
_ADDRESS = pattern(r"https?://[^\s\"'<>]+")
_BULLET = pattern(r"\s*(?:[-+*•]|\d{1,3}[.)])\s+")
_FIELD = pattern(r"\s*(?:[-+]\s+)?(?:(?:export|const|let|var)\s+)*([\w$][\w $.()-]{0,40}?)\s*[:=](?!//)")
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


class Lines:
    """A file's lines without comment marks and markup. Indexes start at 0."""

    def __init__(self, source: Source, is_markdown: bool) -> None:
        self._source, self._is_markdown = source, is_markdown
        self._cleaned: dict[int, Cell] = {}
        self._headers: dict[int, int] = {}

    def raw(self, index: int) -> str:
        return self._source.lines[index] if 0 <= index < len(self._source.lines) else ""

    def __getitem__(self, index: int) -> Cell:
        if index not in self._cleaned:
            line = self.raw(index)
            start = self._source.line_starts[index] if line else 0
            self._cleaned[index] = Cell(_cleaned(line, self._is_markdown), start)
        return self._cleaned[index]

    def is_row(self, index: int) -> bool:
        return self[index].text.lstrip().startswith("|")

    def header(self, index: int) -> int:
        """The first row of the table that holds this one."""
        first = index
        while first not in self._headers and self.is_row(first - 1):
            first -= 1
        self._headers[index] = self._headers.get(first, first)
        return self._headers[index]

    def is_heading(self, index: int) -> bool:
        return self._is_markdown and self.raw(index).startswith("#")

    def continues(self, index: int) -> bool:
        """Whether this line carries on the sentence of the one above."""
        above, line = self[index - 1].text, self[index].text
        if not above.strip() or not line.strip() or self.is_heading(index - 1) or self.is_heading(index):
            return False
        if _BULLET.match(line) or self.is_row(index) or _mark(self.raw(index)) != _mark(self.raw(index - 1)):
            return False
        ends_statement = above.rstrip()[-1] in "{}" or (_FIELD.match(above) and _FIELD.match(line))
        return not ends_statement and not self.raw(index - 1).rstrip().endswith(
            ("</p>", "</li>", "</h1>", "---")
        )


def _mark(line: str) -> str:
    opening = line.lstrip()[:2]
    return "#" if opening[:1] == "#" else opening if opening == "//" else ""


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _cleaned(line: str, is_markdown: bool) -> str:
    marks = _LINE_MARKS.match(line)
    opening = marks[0] if marks else ""
    is_bullet = is_markdown and opening.rstrip().endswith("*")
    text = ("- " if is_bullet else "").rjust(len(opening))[: len(opening)] + line[len(opening) :]
    text = _BADGE.sub(_badge, text)
    return _MARKUP.sub(lambda tag: _link_target(tag[0]).ljust(len(tag[0])), text)


def _link_target(tag: str) -> str:
    address = _ADDRESS.search(tag)
    return f" {address[0]}" if address else ""


def _badge(address: re.Match[str]) -> str:
    """What the badge shows, in the place of its address."""
    shown = _BADGE_MARKS.sub(
        lambda marks: unquote(marks[0]) if "%" in marks[0] else " ", _BADGE_STYLE.sub(" ", address[1])
    )
    return shown.replace("--", "-").replace("\n", " ").ljust(len(address[0]))


def passages_at(lines: Lines, index: int) -> Iterator[Passage]:
    if lines.is_row(index):
        yield _row(lines, index)
    elif _has_cue_label(lines[index].text):
        yield _record(lines, index)
    else:
        yield from _sentences(lines, index)


def _sentences(lines: Lines, index: int) -> Iterator[Passage]:
    first = last = index
    while first > index - _REACH and lines.continues(first):
        first -= 1
    while last < index + _REACH and lines.continues(last + 1):
        last += 1
    start, line = lines[first].start, lines[index]
    text = " ".join(lines[number].text for number in range(first, last + 1))
    lead_in = _lead_in(lines, first)
    for sentence in markdown.sentences(text):
        at = start + sentence.start
        if at < line.start + len(line.text) and at + len(sentence.text) > line.start:
            yield Passage([*lead_in, Cell(sentence.text, at)])


def _lead_in(lines: Lines, index: int) -> list[Cell]:
    """The "Tested with:" above a list, a table or a bare value."""
    for above in range(index - 1, index - 2 * _REACH, -1):
        text = lines[above].text.strip()
        if text and not _BULLET.match(lines[above].text):
            opens = text.endswith(":") or lines.is_heading(above)
            return [lines[above]] if opens and len(text) < 80 and CUE.search(text) else []
    return []


def _label(text: str) -> str:
    field = _FIELD.match(text[:200])
    return _CAMEL_CASE.sub(" ", field[1]) if field else ""


def _has_cue_label(text: str) -> bool:
    return len(label := _label(text)) > 0 and len(label.split()) <= 5 and CUE.search(label) is not None


def _record(lines: Lines, index: int) -> Passage:
    """A field such as `last_verified:`, with the fields around it that say of what, and when."""

    def is_field(number: int) -> bool:
        return bool(_label(lines[number].text) or _BULLET.match(lines[number].text))

    def opens_entry(number: int) -> bool:
        text = lines[number].text
        return bool(
            _BULLET.match(text)
            and _label(lines[number + 1].text)
            and not _BULLET.match(lines[number + 1].text)
        )

    above = takewhile(
        lambda n: is_field(n) and not opens_entry(n + 1), range(index - 1, index - 2 * _REACH, -1)
    )
    below = takewhile(lambda n: is_field(n) and not opens_entry(n), range(index + 1, index + 2 * _REACH))
    own = next(_sentences(lines, index)).pieces[-1]
    return _with_related(own, [lines[number] for number in (*above, *below)])


def _with_related(own: Cell, others: list[Cell]) -> Passage:
    labels = [_label(field.text).lower() for field in (own, *others)]
    related = [
        field for field in others if _is_related(field.text) and labels.count(_label(field.text).lower()) < 2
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
    found = _FIELD.match(field.text[:200])
    text = _CAMEL_CASE.sub(" ", found[0]) + field.text[found.end() :] if found else field.text
    return Cell(text, field.start - len(text) + len(field.text))


def _cells(line: Cell) -> list[Cell]:
    inner = line.text.find("|")
    return [Cell(cell[0], line.start + cell.start()) for cell in _CELL.finditer(line.text.rstrip(), inner)]


def _as_field(row: list[Cell]) -> Cell:
    return Cell(":".join(cell.text for cell in row), row[0].start)


def _row(lines: Lines, index: int) -> Passage:
    header = lines.header(index)
    row = _cells(lines[index])
    if len(row) == 2 and _has_cue_label(_as_field(row).text):
        near = (number for number in range(max(header, index - _REACH), index + _REACH) if number != index)
        rows = (_cells(lines[number]) for number in takewhile(lines.is_row, near))
        return _with_related(_as_field(row), [_as_field(cells) for cells in rows if cells])
    pairs = zip(_cells(lines[header]), row, strict=False)
    labelled = [piece for label, cell in pairs if len(cell.text.split()) <= 8 for piece in (label, cell)]
    if index != header and any(CUE.search(label.text) for label in labelled[::2]):
        return Passage(labelled, is_record=True)
    spoken = [cell for cell in row if CUE.search(cell.text)]
    if spoken and all(len(cell.text.split()) > 8 for cell in spoken):
        return Passage(spoken[:1])
    return Passage([*_lead_in(lines, header), *row], is_record=True)
