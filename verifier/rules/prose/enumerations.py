"""Lists of names in any form: a series in a sentence, a run of bullets, or a column of a table."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from verifier import markdown
from verifier.markdown import Block, Cell
from verifier.repo.source import Span
from verifier.rules.prose.passages import Passage, opening_name, shown
from verifier.rules.prose.scan import Scan
from verifier.text import pattern

_MARKED = r"(?:`[^`]{1,60}`|\"[\w-]{1,40}\")"
_PLAIN = r"(?!(?:and|or|etc)\b)[A-Za-z][\w-]{0,40}(?: \d{1,4})?"
_JOIN = r"(?: \([^()]{0,120}\))?(?:,? (?:and|or) |, | ?[|/] ?)"
# Unmarked words are a series only between a word that opens one and the end of the clause.
_OPENER = (
    r"(?:(?<=are )|(?<=is )|(?<=either )|(?<=of )|(?<=[:#] )|(?<=\()|(?<=[prw][ts][s ]) ?|(?<=be )|"
    r"(?<=nly )|(?<=through )|^)"
)
_SERIES = pattern(
    rf"{_MARKED}(?:{_JOIN}{_MARKED})+|`[^`|]{{1,40}}(?:\|[^`|]{{1,40}})+`"
    rf"|{_OPENER}{_PLAIN}(?:{_JOIN}{_PLAIN})+(?=[.;)]|, (?:which|etc)| are (?:supported|allowed)| \(|$)"
    rf"|(?:(?<=[Oo]nly )|(?<= is )){_MARKED}"
)
_ITEM = pattern(rf"(?P<marked>{_MARKED})|\([^()]*\)|\b(?P<plain>{_PLAIN})")
_NAME = pattern(r"[\s\"'$]*\{?([^\s\"'(){}=,]*(?: \d+)?)")
_ARE_ALLOWED = pattern(
    r"(?P<noun>[\w ]{0,30}?) (?:is|are) (?:currently )?(?:supported|allowed|valid|accepted)"
    r"(?: (?:in|for|by) (?P<key>`[^`]+`))?\W*"
)
_FLAG_VALUE = pattern(r"^(--\S+) \d+")
_SHORT_FLAG = pattern(r"^-\w, ")
_NUMBERING = pattern(r"^\d+\. ")


class Item(Struct, frozen=True):
    name: str
    at: Span
    passage: Passage
    is_code: bool


class Enumeration(Struct, frozen=True):
    """`intro` is the text that leads up to it, and `rest` what follows in its sentence."""

    items: list[Item]
    intro: str
    rest: str = ""
    header: str = ""  # of its column
    is_inline: bool = True

    @property
    def passage(self) -> Passage:
        return self.items[0].passage


def name_in(written: str) -> str:
    """`--model` for `--model <name>`, and `HOME` for `${HOME}`."""
    found = _NAME.match(_FLAG_VALUE.sub(r"\1", written.strip("`")))
    return found[1].rstrip(":") if found else ""


def series_in(passage: Passage) -> Iterator[Enumeration]:
    for series in _SERIES.finditer(passage.text):
        items = [
            Item(name, passage.span(name), passage, is_code=bool(item["marked"]))
            for item in _ITEM.finditer(series[0])
            for part in (item["marked"] or item["plain"] or "").strip("`").split("|")
            if ": " not in part and (name := name_in(part.rstrip("\\")))
        ]
        if len(items) > 1 or (items and "only" in passage.text[: series.start()].lower().split()[-4:]):
            intro, rest = passage.text[: series.start()], passage.text[series.end() :]
            # "Only A and B are allowed in X" is read as "only X are A and B".
            if intro.lower().endswith("only ") and (passive := _ARE_ALLOWED.fullmatch(rest)):
                intro, rest = f"{intro}{passive['noun']} {passive['key'] or ''} only are ", ""
            yield Enumeration(items, intro, rest)


def lists_at(scan: Scan, index: int) -> Iterator[Enumeration]:
    """The list that opens with the block at `index`, or the leading columns of the table that it is."""
    blocks = scan.document.blocks
    first = blocks[index]
    if first.kind == "item":
        within = takewhile(
            lambda block: block.depth >= first.depth and block.kind != "heading",
            map(blocks.__getitem__, range(index, len(blocks))),
        )
        items = [block for block in within if (block.kind, block.depth) == ("item", first.depth)]
        yield from _enumeration(scan, first, [Cell(item.text, item.start) for item in items], "")
    for column, header in enumerate(first.rows[0][:2] if len(first.rows) > 1 else ()):
        yield from _enumeration(scan, first, [row[column] for row in first.rows[1:]], shown(header.text))
        if not first.rows[1][column].text.isdecimal():
            break


def _enumeration(scan: Scan, first: Block, entries: list[Cell], header: str) -> Iterator[Enumeration]:
    items = [
        Item(name, passage.span(name), passage, is_code="`" in entry.text[:4])
        for entry in entries
        if (name := name_in(_SHORT_FLAG.sub("", opening_name(entry.text))))
        and (passage := scan.at(entry.start))
    ]
    if len(items) > 1 and len(items) * 2 >= len(entries):
        yield Enumeration(items, _intro(scan, first), header=header, is_inline=False)


def _intro(scan: Scan, first: Block) -> str:
    leads = scan.leads(first)
    if leads and (leads[0].text.rstrip("*").endswith(":") or not first.heading):
        return shown(markdown.sentences(leads[0].text)[-1].text)
    return _NUMBERING.sub("", shown(first.heading.text)) if first.heading else ""
