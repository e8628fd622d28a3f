"""Where an annotation starts and ends: in a comment of any syntax, or in a string of a data file."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec import Struct

from verifier.repo.document import PLAIN_TEXT, Document
from verifier.text import pattern

MARKER = "docs-claim:"
_LONGEST = 20_000
_LOOK_BACK = 2000
_CLOSERS = {"<!--": "-->", "/*": "*/", "<#": "#>", "{#": "#}", "(*": "*)", "--[[": "]]", "# (": ")"}

_MARKER = pattern(r"""(?i)(?<![\w-])docs?-claims?(?![\w-])(?P<as_key>"\s?[:=]\s?")?(?P<colon> ?:)?""")
_OPENER = pattern(
    r"(?:(?P<block><!--|/\*|<#|\{#|\(\*|--\[\[|(?<=\]: )# \(|\"\"\"|''')[*!-]?"
    r"|#|//[/!]?|--|;|%|::|\.\.|\bREM|^\s*[*'>-]?)\s*$"
)
_ANY_OPENER = pattern(r"<!--|/\*|(?:^|\s)(?:#|//)")
_LOOKS_LIKE_CLAIM = pattern(r"\s*[a-z][\w./#\[\]-]{0,200}\s+(?:is|has|lacks|says)\s")
_STRINGS = pattern(
    r"""(?:"{3}|'{3}|"(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^'\\]|\\.)*+'|`[^`]*+`|(?<=\w)'"""
    r"""|(?:#|//)[^`]*+|[^"'`])*+"""
)
_STRING_REST = {'"': pattern(r'(?:[^"\\\n]|\\.)*+'), "'": pattern(r"(?:[^'\n]|'')*+")}
_ESCAPE = {'"': pattern(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/nrt]'), "'": pattern("''")}
_CODE_SPAN = pattern(r"(?<!`)(`++)(?:[^`]|(?!\1(?!`))`++){1,2000}+\1")
_LINE_END = pattern(r"-->|\s\*/|#>|\"\"\"\s*$|'''\s*$")
_LINE_MARKS = pattern(r"\n[ \t]*(?:(?:#+|//+|--(?!>)|\*(?!/)|>)(?=\s))?")
_UNFINISHED = pattern(r"(?:,|\b(?:is|has|lacks|says))\s*$")


class Comment(Struct, frozen=True):
    """One annotation's text, free of comment marks and string escapes."""

    start: int  # of the marker
    marker: str  # as written
    text: str
    offsets: Sequence[int]  # where each character of `text`, and its end, stands in the file


def find_comments(document: Document) -> Iterator[Comment]:
    text, shown = document.text, _Examples(document)
    for marker in _MARKER.finditer(text):
        before = text[max(marker.start() - _LOOK_BACK, 0) : marker.start()].rpartition("\n")[2]
        # A near miss of the marker counts only where a claim follows, so that it can be reported.
        is_marker = marker[0] == MARKER or _LOOKS_LIKE_CLAIM.match(text, marker.end())
        if (is_marker or (marker["as_key"] and document.is_json)) and marker.start() not in shown:
            yield from _comment(document, marker, before)


def _comment(document: Document, marker: re.Match[str], before: str) -> Iterator[Comment]:
    text, start = document.text, marker.end()
    quote = "" if _is_prose(document, start) else _open_quote(before)
    if quote in _ESCAPE and _holds_data(document):
        yield _in_string(text, marker, quote)
    elif not quote:
        opener = _OPENER.search(before[-40:])
        if opener or (_LOOKS_LIKE_CLAIM.match(text, start) and _ANY_OPENER.search(before)):
            block = opener["block"] if opener else None
            end = (block and _block_end(text, start, _CLOSERS.get(block, block))) or _line_end(text, start)
            body = _LINE_MARKS.sub(lambda marks: " " * len(marks[0]), text[start:end]).rstrip()
            yield Comment(marker.start(), marker[0], body, range(start, start + len(body) + 1))


def _is_prose(document: Document, offset: int) -> bool:
    front_matter = document.front_matter_span
    in_front_matter = front_matter is not None and offset < front_matter.end
    return document.suffix in ("html", *PLAIN_TEXT) or (document.is_markdown and not in_front_matter)


def _holds_data(document: Document) -> bool:
    """In a program, a string that holds an annotation is a template or a test."""
    return document.is_json or document.is_markdown or document.suffix in ("yml", "yaml", "toml")


def _open_quote(before: str) -> str:
    """The quote mark of the string that is still open at the end of `before`, if any."""
    closed = _STRINGS.match(before)
    return before[closed.end() :][:1] if closed else ""


def _in_string(text: str, marker: re.Match[str], quote: str) -> Comment:
    rest = _STRING_REST[quote].match(text, marker.end())
    position, end = marker.end(), rest.end() if rest else marker.end()
    parts: list[str] = []
    offsets: list[int] = []
    for escape in _ESCAPE[quote].finditer(text, position, end):
        meant = json.loads(f'"{escape[0]}"').encode("utf-8", "replace").decode() if quote == '"' else quote
        parts += [text[position : escape.start()], meant]
        offsets += [*range(position, escape.start()), *[escape.start()] * len(meant)]
        position = escape.end()
    body = "".join([*parts, text[position:end]]).partition(MARKER)[0].partition("-->")[0].rstrip()
    written = MARKER if marker["as_key"] else marker[0]
    return Comment(marker.start(), written, body, [*offsets, *range(position, end + 1)])


def _block_end(text: str, start: int, closer: str) -> int | None:
    """None when the comment holds more than this annotation, which then ends with its line."""
    body, closed, _ = text[start : start + _LONGEST].partition(closer)
    if closer == ")":
        body, closed, _ = text[start : start + _LONGEST].partition("\n")[0].rpartition(closer)
    return start + len(body) if closed and "\n\n" not in body and MARKER not in body else None


def _line_end(text: str, start: int) -> int:
    """A line that is plainly unfinished, or an option on the next line, continues the annotation."""
    end = start
    lines = text[start : start + _LONGEST].split("\n", 30)[:30]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if closer := _LINE_END.search(line):
            return end + closer.start()
        end += len(line) + 1
        following = _LINE_MARKS.sub("", f"\n{following}").strip()
        is_open = _UNFINISHED.search(line[-20:]) or text.count('"', start, end) % 2
        if not following or MARKER in following or not (is_open or following.startswith("; ")):
            break
        if _is_code_after_comment(text, start, end):
            break
    return end - 1


def _is_code_after_comment(text: str, start: int, next_line: int) -> bool:
    opening = text[max(start - _LOOK_BACK, 0) : start].rpartition("\n")[2]
    mark = next((mark for mark in ("//", "#") if mark in opening), "")
    return not text[next_line : next_line + 200].lstrip().startswith(mark)


class _Examples:
    """The code blocks and code spans of a document, where an annotation is only shown."""

    def __init__(self, document: Document) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for block in document.blocks if document.suffix not in ("rst", "adoc") else ():
            if block.kind == "code":
                is_fenced = block.info or document.is_markdown or "```" in document.text
                spans = [(0, len(block.text))] if is_fenced else []
            elif "-claim" in block.text:
                spans = [span.span() for span in _CODE_SPAN.finditer(block.text)]
            else:
                continue
            self._starts += [block.start + start for start, _ in spans]
            self._ends += [block.start + end for _, end in spans]

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset) - 1
        return index >= 0 and offset < self._ends[index]
