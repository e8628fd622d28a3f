"""The lines of a file as a reader sees them: no comment marks, no markup, and badges spelled out."""

import re
from urllib.parse import unquote

from verifier.markdown import Cell
from verifier.repo.source import Source
from verifier.text import pattern

_LINE_MARKS = pattern(r"[ \t]*(?:(?:<!--|/\*+|\*/|//+!?|#+|--(?=\s)|>|;+|\"\"\"|\*(?=\s|$))[ \t]*)*")
_BADGE = pattern(r"https?://(?:img\.shields\.io|badgen\.net)/(?:badge|static/v1)[/?]([^\s)\"'>]{1,300})")
_BADGE_STYLE = pattern(
    r"\?.*|-\w+(?:\.svg)?(?=\?|$)|&(?:color|style|logo)\w*=[^&]*|label=|&(?:amp;)?message="
)
_BADGE_MARKS = pattern(r"(?:%[0-9A-Fa-f]{2})+|(?<!-)-(?!-)|[_/]")
_MARKUP = pattern(
    r"</?(?!img)[a-z]\w{0,9}(?: [^<>]{0,200})?/?>|&nbsp;|-->|[*`\"“”\[\]_\xa0]|(?<!\w)'|'(?!\w)|!(?=\[)"
)
_OTHER_LINK = pattern(
    r"(?<=\])\((?![^()]{0,80}(?:shields|badge|/docs|code\.claude|anthropics/))[^()\s]{0,300}\)"
)
_UNTICKED = pattern(r" \[ \] ")
_ADDRESS = pattern(r"https?://[^\s\"'<>]+")
BULLET = pattern(r"\s*(?:[-+*•]|\d{1,3}[.)])\s+")
FIELD = pattern(r"\s*(?:[-+]\s+)?(?:(?:export|const|let|var)\s+)*([\w$][\w $.()-]{0,40}?)\s*[:=](?!//)")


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
        text = self[index].text
        is_open_row = (
            self._is_markdown and " | " in text and " | " in self.raw(index - 1) + self.raw(index + 1)
        )
        return is_open_row or text.lstrip().startswith("|")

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
        if BULLET.match(line) or self.is_row(index) or _mark(self.raw(index)) != _mark(self.raw(index - 1)):
            return False
        ends_statement = above.rstrip()[-1] in "{}" or (FIELD.match(above) and FIELD.match(line))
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
    text = _BADGE.sub(_badge, _OTHER_LINK.sub(_blank, _UNTICKED.sub(" not ", text)))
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
