"""The stamps of a document."""

from collections.abc import Iterator
from functools import cache

from verifier.claims.model import Stamp
from verifier.claims.stamps.passages import Lines, Passage, passages_at
from verifier.claims.stamps.read import Setting, Vouched, read_passage
from verifier.claims.stamps.sections import Outline
from verifier.claims.stamps.words import CUE
from verifier.findings import Place, place
from verifier.repo import exempt
from verifier.repo.document import Document
from verifier.text import pattern, shortened

_LONGEST_PASSAGE = 3000

_LOG = pattern(r"(?i)(?:^|[/_-])(?:(?:update|audit|change)[-_]log|change-?log)s?[./]|ISSUE_TEMPLATE/")
_TEST = pattern(r"(?i)(?:^|[/._-])(?:tests?|specs?)[/._-]")
_COMMENT_LINE = pattern(r"\s*(?:#|//|/?\*|\"\"\")|.*\s(?:#|//)\s")


def find_stamps(document: Document, candidates: list[int], annotations: list[Place]) -> list[Stamp]:
    """`candidates` are the indexes of the lines that hold a year or a version."""
    if _is_record_of_the_past(document):
        return []
    annotated = {number - 1 for one in annotations for number in range(one.line, one.end_line + 1)}
    outline, found = Outline(document), {}
    for passage, vouched in _read(document, outline, candidates):
        start = passage.offset(vouched.at[0])
        line = document.source.position(start)[0] - 1
        if line in annotated and _in_annotation(document, start, annotations):
            continue
        if not _is_only_shown(document, outline, passage.offset(vouched.cue)) and not outline.is_history(
            start
        ):
            found[line, vouched.dates, vouched.version] = start, passage, vouched
    names = cache(outline.names)
    stamps = []
    for start, passage, vouched in found.values():
        section = outline.section(start, len(found) == 1)
        first, last = (document.source.position(offset)[0] for offset in (section.start, section.end))
        stamp = Stamp(
            place=place(document.source, start, passage.offset(vouched.at[1])),
            text=_shown(passage),
            dates=vouched.dates,
            version=vouched.version,
            is_citation=vouched.is_citation,
            section=(first, last),
            names=names(section),
        )
        stamps.append(stamp)
    return stamps


def _is_record_of_the_past(document: Document) -> bool:
    path = document.path
    return bool(exempt.is_history(path) or _LOG.search(path)) or document.is_exempt


def _read(document: Document, outline: Outline, candidates: list[int]) -> Iterator[tuple[Passage, Vouched]]:
    lines = Lines(document.source, document.is_markdown)
    for index in candidates:
        for passage in passages_at(lines, index):
            text = passage.text
            if len(text) <= _LONGEST_PASSAGE and CUE.search(text):
                start = passage.pieces[-1].start
                setting = Setting(outline.is_about_product(start), document.facts.releases)
                if vouched := read_passage(text, passage.is_record, setting):
                    yield passage, vouched


def _in_annotation(document: Document, offset: int, annotations: list[Place]) -> bool:
    at = document.source.position(offset)
    return any((one.line, one.column) <= at < (one.end_line, one.end_column) for one in annotations)


def _is_only_shown(document: Document, outline: Outline, cue: int) -> bool:
    """Whether the words are an example: in a code block or span, in quotes, or in a string of a test."""
    block = outline.block_at(cue)
    if block:
        before = block.text[max(cue - block.start - 2000, 0) : cue - block.start].rpartition("<")[2]
        in_quotes = before.count('"') % 2 and '="' not in before and not block.text.startswith('"')
        return block.kind == "code" or bool(
            before.count("`") % 2 or in_quotes or before.count("“") > before.count("”")
        )
    before = document.text[max(cue - 2000, 0) : cue].rpartition("\n")[2]
    in_string = any(before.count(quote) % 2 for quote in "\"'") and not _COMMENT_LINE.match(before)
    is_program = not document.is_markdown and not document.is_json
    return "docs-claim" in before or (in_string and is_program and bool(_TEST.search(document.path)))


def _shown(passage: Passage) -> str:
    text = " ".join(passage.text.split()).removeprefix("- ")
    for mark in ",.:;)":
        text = text.replace(f" {mark}", mark)
    return shortened(text.replace("( ", "("), 200)
