"""Where the annotation for a line goes, and in which comment syntax."""

import re
from itertools import pairwise

from msgspec import Struct

from verifier import markdown
from verifier.claims.comments import MARKER
from verifier.claims.references import names_below
from verifier.errors import UsageError
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.source import Edit
from verifier.text import pattern

_COMMENTS = {
    "<!-- {} -->": "md markdown html txt",
    "{{/* {} */}}": "mdx",
    "// {}": "js mjs cjs jsx ts mts cts tsx go rs java kt swift c h cpp cs php jsonc json5 adoc",
    "-- {}": "lua sql",
    ".. {}": "rst",
    "REM {}": "bat",
}
_MARGIN = pattern(r"[ \t>]*")
_INDENT = pattern(r"[ \t]*")


class Spot(Struct, frozen=True):
    """A line, as something to annotate."""

    text: str  # what it says: whole sentences, where they are wrapped
    headings: str  # and whatever else tells its subject
    at: int  # where its annotation is inserted
    template: str
    opens_block: bool = False  # so that `@below` is that block

    def edit(self, claim: str) -> Edit:
        return Edit(self.at, self.at, self.template.format(f"{MARKER} {claim}"))


def spots_of(document: Document, number: int) -> list[Spot]:
    """The line itself; and the whole list or table, where the line opens one."""
    spot = _spot_of(document, number)
    start = document.source.line_starts[number - 1]
    blocks = document.blocks if document.is_markdown else []
    for above, block in pairwise([None, *blocks]):
        opens_list = block and block.kind == "item" and block.depth == 1 and not (above and above.depth)
        if (
            block
            and (opens_list or block.kind == "table")
            and document.source.position(block.start)[0] == number
        ):
            names = ", ".join(f"`{name}`" for name in names_below(document, start - 1))
            context = f"{spot.headings} {above.text[-200:] if above else ''} {spot.text}"
            template = f"{_matched(_MARGIN, document.source.lines[number - 1])}{_template(document)}\n"
            return [spot, Spot(names, context, start, template, opens_block=True)]
    return [spot]


def _spot_of(document: Document, number: int) -> Spot:
    source = document.source
    if not 0 < number <= len(source.lines) or not source.lines[number - 1].strip():
        raise UsageError(f"{document.path} has no text on line {number}")
    start, line = source.line_starts[number - 1], source.lines[number - 1]
    end = start + len(line)
    if block := next((block for block in document.blocks if block.start < end and block.end > start), None):
        return _in_prose(document, block, start, end)
    if document.is_markdown and not (document.front_matter_span and start < document.front_matter_span.end):
        raise UsageError(f"{document.path} has no text on line {number}")
    if document.suffix == "json":
        return Spot(line, "", start, "")
    # A comment must not come between continued lines, or above a shebang.
    while number > 1 and source.lines[number - 2].endswith("\\"):
        number -= 1
    indent = _matched(_INDENT, source.lines[number - 1])
    template = "# {}" if document.is_markdown else _template(document)
    if number == 1 and line.startswith(("#!", "---", "<?")):
        return Spot(line, "", end, f"\n{template}")
    return Spot(line, "", source.line_starts[number - 1], f"{indent}{template}\n", opens_block=True)


def _matched(margin: re.Pattern[str], line: str) -> str:
    found = margin.match(line)
    return found[0] if found else ""


def _template(document: Document) -> str:
    return next((form for form, suffixes in _COMMENTS.items() if document.suffix in suffixes.split()), "# {}")


def _in_prose(document: Document, block: Block, start: int, end: int) -> Spot:
    source, template = document.source, _template(document)
    text = source.text[start:end]
    if block.kind in ("paragraph", "item"):
        sentences = markdown.sentences(block.text, block.start)
        touching = (one for one in sentences if start - len(one.text) < one.start < end)
        text = " ".join(one.text for one in touching)
    text, headings = markdown.plain(text), " ".join(heading.text for heading in block.headings())
    if block.kind == "item" and document.is_markdown:
        # A line of its own would split the list in two.
        return Spot(text, headings, block.end, f" {template}")
    first = source.position(block.start)[0] - 1
    if block.kind == "code" and first and source.lines[first - 1].lstrip(" >").startswith(("```", "~~~")):
        first -= 1
    margin = (
        _matched(_MARGIN, source.lines[first]) if block.depth or block.kind != "code" or block.info else ""
    )
    ending = "\n\n" if document.suffix == "rst" else "\n"
    return Spot(text, headings, source.line_starts[first], margin + template + ending, opens_block=True)
