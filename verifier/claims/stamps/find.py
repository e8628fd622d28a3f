"""The stamps of a document."""

from collections.abc import Iterator
from functools import cache, partial

from verifier.claims.model import Stamp
from verifier.claims.stamps.lines import Lines
from verifier.claims.stamps.passages import Passage, passages_at
from verifier.claims.stamps.read import Check, read_passage
from verifier.claims.stamps.sections import Outline
from verifier.findings import place
from verifier.repo import exempt
from verifier.repo.document import Document
from verifier.repo.source import Source
from verifier.text import pattern, shortened

_LONGEST_PASSAGE = 3000

_LOG = pattern(r"(?i)(?:^|[/_-])(?:(?:update|audit|change)[-_]log|change-?log)s?[./]|ISSUE_TEMPLATE/")
# A plan or note that is named after its day is not kept up to date.
_DATED_FILE = pattern(r"(?:^|/)20\d\d-\d\d-\d\d[^/]*$")
_ASIDE = pattern(r"(?<= )\((?:https?://|\.{0,2}/)[^()\s]*\)")
# A badge often repeats its alternative text: "Last Updated (Last Updated Aug 7)".
_ECHO = pattern(r"(?i)\b(\w[\w .]{2,60}) \((\1[^()]{0,200}?) ?\)")
_COMMENT_LINE = pattern(r"\s*(?:#|//|/?\*|\"\"\")|.*\s(?:#|//)\s")


def find_stamps(document: Document, unannotated: Source, candidates: list[int]) -> list[Stamp]:
    """`unannotated` has its annotations blanked. `candidates` are the indexes of the lines to read."""
    if _is_record_of_the_past(document):
        return []
    source, outline, found = document.source, Outline(document), {}
    for passage, check in _read(document, Lines(unannotated, document.is_markdown), outline, candidates):
        start = passage.offset(check.anchors[0].start)
        if _is_only_shown(document, outline, passage.offset(check.cue.start())) or outline.is_history(start):
            continue
        dates = check.date.readings if check.date else ()
        version = check.version.number if check.version else None
        found[source.position(start)[0], dates, version] = start, passage, check
    names, stamps = cache(outline.names), []
    for (_, dates, version), (start, passage, check) in found.items():
        section = outline.section(start, len(found) == 1)
        stamp = Stamp(
            place=place(source, start, passage.offset(check.anchors[0].end)),
            text=_shown(passage),
            dates=dates,
            version=version,
            is_citation=check.is_citation or bool(_DATED_FILE.search(document.path)),
            section=(source.position(section.start)[0], source.position(section.end)[0]),
            names=names(section),
        )
        stamps.append(stamp)
    return stamps


def _is_record_of_the_past(document: Document) -> bool:
    path = document.path
    return bool(exempt.is_history(path) or _LOG.search(path)) or document.is_exempt


def _read(
    document: Document, lines: Lines, outline: Outline, candidates: list[int]
) -> Iterator[tuple[Passage, Check]]:
    passages = {
        tuple(passage.pieces): passage for index in candidates for passage in passages_at(lines, index)
    }
    for passage in passages.values():
        text, is_on_topic = passage.text, partial(outline.is_about_product, passage.pieces[-1].start)
        if len(text) <= _LONGEST_PASSAGE and (
            check := read_passage(text, passage.is_record, document.facts.releases, is_on_topic)
        ):
            yield passage, check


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
    return in_string and is_program and exempt.is_test(document.path)


def _shown(passage: Passage) -> str:
    text = " ".join(_ASIDE.sub("", passage.text).split()).removeprefix("- ")
    text = _ECHO.sub(r"\2", text.replace("( ", "("))
    for mark in ",.:;)":
        text = text.replace(f" {mark}", mark)
    return shortened(text, 200)
