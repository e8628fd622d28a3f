"""Findings that a repository has chosen not to see, by a comment or in its settings."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from verifier.engine.own_rules import own_finding
from verifier.findings import Finding
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.source import Source, Span
from verifier.settings import Suppress, path_matcher
from verifier.text import pattern

_DIRECTIVE = pattern(r"verifier: ?ignore(-file)?\b(?:\[([^\]\n]{0,500})\])?")
_COMMENT_OPENER = pattern(r"(?:<!--|\{?/\*|//|#|--|;)[ \t]*$")
_ENTRY_HEADER = pattern(r"(?m)^\[\[(?:tool\.verifier\.)?suppress\]\]")
_ANY_RULE = "*"


class Suppression(Struct, frozen=True):
    rule: str
    first_line: int
    last_line: int
    if_unused: Finding
    is_example: bool  # in a code block, where it may only be showing the syntax


def find_suppressions(document: Document) -> list[Suppression]:
    if "verifier:" not in document.searchable:
        return []
    source, found = document.source, []
    for directive in _DIRECTIVE.finditer(document.text):
        line, column = source.position(directive.start())
        before = source.lines[line - 1][max(column - 500, 0) : column - 1]
        opener = _COMMENT_OPENER.search(before)
        if not opener or (document.is_markdown and before.count("`") % 2):
            continue
        around, following = _blocks_at(document.blocks, directive.start())
        if directive[1]:
            last_line, line = len(source.lines), 1
        elif before[: opener.start()].strip(" \t>"):
            last_line = line
        elif following and around and around.kind == "html":
            last_line = source.position(following.end)[0]
        else:
            last_line = line + 1
        is_example = around is not None and around.kind == "code"
        if is_example and directive[1]:
            continue
        for rule in (directive[2] or _ANY_RULE).replace(",", " ").split():
            unused = _unused(rule, source, Span(*directive.span()))
            found.append(Suppression(rule, line, last_line, unused, is_example))
    return found


def _blocks_at(blocks: list[Block], offset: int) -> tuple[Block | None, Block | None]:
    """The block around `offset`, and the one after it."""
    index = bisect_right(blocks, offset, key=lambda block: block.start)
    return blocks[index - 1] if index else None, blocks[index] if index < len(blocks) else None


def _unused(rule: str, source: Source, at: Span) -> Finding:
    what = "finding" if rule == _ANY_RULE else f"`{rule}` finding"
    help = "remove it, or correct the rule's id; `verifier explain` lists them"
    return own_finding("suppression-unused", source, f"there is no {what} to suppress", help, at)


class Suppressor:
    """Filters findings, and remembers which suppressions did any work."""

    def __init__(self, comments: Iterable[Suppression], entries: list[Suppress]) -> None:
        self._comments: dict[str, list[Suppression]] = defaultdict(list)
        for comment in comments:
            self._comments[comment.if_unused.path].append(comment)
        self._entries = entries
        self._used: set[int] = set()
        self.count = 0

    def allows(self, finding: Finding) -> bool:
        comments = [
            comment
            for comment in self._comments.get(finding.path, ())
            if comment.rule in (finding.rule, _ANY_RULE)
            and comment.first_line <= finding.line <= comment.last_line
        ]
        entries = [
            entry
            for entry in self._entries
            if entry.rule == finding.rule
            and entry.containing in finding.excerpt
            and path_matcher((entry.path,))(finding.path)
        ]
        self._used.update(map(id, [*comments, *entries]))
        self.count += bool(comments or entries)
        return not (comments or entries)

    def unused_comments(self) -> list[Finding]:
        comments = (comment for in_file in self._comments.values() for comment in in_file)
        return [each.if_unused for each in comments if id(each) not in self._used and not each.is_example]

    def unused_entries(self, settings: Source) -> list[Finding]:
        headers = [Span(*header.span()) for header in _ENTRY_HEADER.finditer(settings.text)]
        return [
            _unused(entry.rule, settings, headers[index] if index < len(headers) else Span(0, 0))
            for index, entry in enumerate(self._entries)
            if id(entry) not in self._used
        ]
