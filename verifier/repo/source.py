"""A user's file as text, with positions."""

import codecs
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from msgspec import Struct


class Unreadable(Exception):
    """A file cannot be checked. The message is the cause."""


class Span(Struct, frozen=True, gc=False):
    """Character offsets into a source's text."""

    start: int
    end: int


class Edit(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str


class Source:
    """`path` is relative to the repository, with `/`. `text` has no BOM, and its lines end in LF."""

    def __init__(self, path: str, text: str, has_bom: bool = False) -> None:
        self.path, self.text, self.has_bom = path, text, has_bom

    @classmethod
    def decode(cls, path: str, data: bytes) -> "Source":
        if b"\0" in data:
            raise Unreadable("it is binary or UTF-16; save it as UTF-8")
        text = data.decode("utf-8-sig", "replace")
        if b"\r" in data:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return cls(path, text, data.startswith(codecs.BOM_UTF8))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1
