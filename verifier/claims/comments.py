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
_MOST_LINES = 30
_LOOK_BACK = 2000
_CLOSERS = {"<!--": "-->", "/*": "*/", "<#": "#>", "{#": "#}", "(*": "*)", "--[[": "]]", "# (": ")"}

_MARKER = pattern(r"""(?i)(?<!\w)(?<!\w-)docs?-claims?(?!-?\w)(?:"? ?[:=] ?(?P<quote>["'])| ?:)?""")
_OPENER = pattern(
    r"(?:(?P<block><!--|/\*|<#|\{#|\(\*|--\[\[|(?<=\]: )# \(|\"\"\"|''')[*!-]?"
    r"|#|//[/!]?|--|;|%|::|\.\.|\bREM|^\s*[*'>-]?)\s*$"
)
_LOOKS_LIKE_CLAIM = pattern(r"""\s*+[a-z]\w*+(?:\.\S++\s++(?:is|has|lacks)\s|\S*+\s++says\s++[\\"'“])""")
_CLOSED_STRINGS = pattern(
    r"""(?:"{3}|'{3}|"(?:[^"\\]|\\.)*+"|(?<![\w<&])'(?:[^'\\]|\\.)*+'|`[^`]*+`|(?<=[\w<&])'"""
    r"""|(?:#|//)[^`]*+|[^"'`#/]++|/)*+"""
)
_STRING_REST = {'"': pattern(r'(?:[^"\\\n]|\\.)*+'), "'": pattern(r"(?:[^'\n]|'')*+")}
_ESCAPE = {'"': pattern(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/nrt]'), "'": pattern("''")}
_CODE_SPAN = pattern(r"(?<!`)(`++)(?:[^`]|(?!\1(?!`))`++){1,2000}+\1")
_CLOSER = pattern(r"-->|\s\*/|#>|\"\"\"\s*$|'''\s*$")
_LINE_MARKS = pattern(r"\n[ \t]*(?:(?:#+|//+|--(?!>)|\*(?!/)|>)(?=\s))?")
_UNFINISHED = pattern(r"(?:,|\b(?:is|has|lacks|says))\s*$")


class Comment(Struct, frozen=True):
    """One annotation's text, free of comment marks and string escapes."""

    start: int  # of the marker
    marker: str  # as written
    text: str
    offsets: Sequence[int]  # where each character of `text`, and its end, stands in the file


def find_comments(document: Document) -> Iterator[Comment]:
    examples = None
    for marker in _MARKER.finditer(document.text):
        examples = examples or _Examples(document)
        if marker.start() not in examples and (comment := _comment(document, marker)):
            yield comment


def _comment(document: Document, marker: re.Match[str]) -> Comment | None:
    """Two of three signs will do, so that a slip is reported: the marker, a comment mark, a claim."""
    text, start = document.text, marker.end()
    before = text[max(marker.start() - _LOOK_BACK, 0) : marker.start()].rpartition("\n")[2]
    has_claim, is_prose = bool(_LOOKS_LIKE_CLAIM.match(text, start)), _is_prose(document, start)
    if not is_prose and (
        document.is_json or document.is_markdown or document.suffix in ("yml", "yaml", "toml")
    ):
        opening = marker["quote"] or (
            before[-1:] if marker[0] == MARKER and not before.endswith('"""') else ""
        )
        quote = opening if opening in _ESCAPE else _open_quote(before) if has_claim else ""
        if quote in _ESCAPE:
            return _in_string(text, marker, quote)
    elif not is_prose and _open_quote(before):
        return None  # in a program, a string that holds an annotation is a template or a test
    opener = _OPENER.search(before[-40:])
    if sum([bool(opener), marker[0] == MARKER, has_claim]) < 2:
        return None
    block = opener["block"] if opener else None
    ahead = text[start : _limit(text, start)]
    length = (block and _block_length(ahead, _CLOSERS.get(block, block))) or _line_length(ahead, before)
    body = _LINE_MARKS.sub(lambda marks: " " * len(marks[0]), ahead[:length]).rstrip()
    return Comment(marker.start(), marker[0], body, range(start, start + len(body) + 1))


def _is_prose(document: Document, offset: int) -> bool:
    front_matter = document.front_matter_span
    in_front_matter = front_matter is not None and offset < front_matter.end
    return document.suffix in ("html", *PLAIN_TEXT) or (document.is_markdown and not in_front_matter)


def _open_quote(before: str) -> str:
    """The quote mark of the string that is still open at the end of `before`, if any."""
    closed = _CLOSED_STRINGS.match(before)
    return before[closed.end() :][:1] if closed else ""


def _in_string(text: str, marker: re.Match[str], quote: str) -> Comment:
    rest = _STRING_REST[quote].match(text, marker.end(), _limit(text, marker.end()))
    position, end = marker.end(), rest.end() if rest else marker.end()
    parts: list[str] = []
    offsets: list[int] = []
    for escape in _ESCAPE[quote].finditer(text, position, end):
        meant = json.loads(f'"{escape[0]}"').encode("utf-8", "replace").decode() if quote == '"' else quote
        parts += [text[position : escape.start()], meant]
        offsets += [*range(position, escape.start()), *[escape.start()] * len(meant)]
        position = escape.end()
    body = "".join([*parts, text[position:end]]).partition("-->")[0].rstrip()
    written = MARKER if marker["quote"] else marker[0]
    return Comment(marker.start(), written, body, [*offsets, *range(position, end + 1)])


def _limit(text: str, start: int) -> int:
    """No annotation runs into the next."""
    following = text.find(MARKER, start, start + _LONGEST)
    return following if following >= 0 else start + _LONGEST


def _block_length(ahead: str, closer: str) -> int | None:
    """None when the comment holds more than this annotation, which then ends with its line."""
    body, closed, _ = ahead.partition("\n")[0].rpartition(")") if closer == ")" else ahead.partition(closer)
    return len(body) if closed and "\n\n" not in body else None


def _line_length(ahead: str, before: str) -> int:
    """A line that is plainly unfinished, or an option on the next line, continues the annotation."""
    end, mark = 0, next((mark for mark in ("//", "#") if mark in before), "")
    lines = ahead.split("\n", _MOST_LINES)[:_MOST_LINES]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if closer := _CLOSER.search(line):
            return end + closer.start()
        end += len(line) + 1
        words = _LINE_MARKS.sub("", f"\n{following} ").strip()
        is_open = _UNFINISHED.search(line[-20:]) or ahead.count('"', 0, end) % 2
        is_same_comment = words not in ("", "<!--") and following.lstrip().startswith(mark)
        if not (is_same_comment and (is_open or words.startswith("; "))):
            break
    return end - 1


class _Examples:
    """The code blocks and code spans of a document, where an annotation is only shown."""

    def __init__(self, document: Document) -> None:
        self._spans: list[tuple[int, int]] = []
        # In plain text, an indented line is no code block.
        has_code = document.is_markdown or "```" in document.text
        for block in document.blocks:
            if block.kind == "code" and has_code:
                self._spans.append((block.start, block.end))
            elif "-claim" in block.text and not block.text.startswith("<!--"):
                found = _CODE_SPAN.finditer(block.text)
                self._spans += [(block.start + span.start(), block.start + span.end()) for span in found]

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._spans, offset, key=lambda span: span[0]) - 1
        return index >= 0 and offset < self._spans[index][1]
