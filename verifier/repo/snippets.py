"""The pieces of JSON in a file: all of it, its fences, or what its comments show."""

from collections.abc import Iterator
from functools import cached_property

from verifier.markdown import Block, parse
from verifier.repo.exempt import calls_it_wrong, is_shown_for_another_agent, labelled_wrong
from verifier.repo.json_nodes import parse_json
from verifier.repo.nodes import Node, Parsed
from verifier.text import pattern

_JSON_FENCES = frozenset({"json", "jsonc", "json5", ""})
_OPENS_AS_JSON = pattern(r'(?:\s|(?://|#)[^\n]*)*+[{\["]')
_COMMENT = pattern(r'"(?:[^"\\\n]|\\.)*+"?|(?://|/\*|#)(?P<words>[^\n]*)')
_HEREDOC = pattern(r"""<<-? ?['"]?(\w+)['"]?[^\n]{0,300}\n""")
_CONFIG_FILE = pattern(r"(?i)(?:claude\S*/\S+|\.mcp|hooks/hooks)\.json")
# Each form starts with a literal, which the regex engine can skip to.
_REMARK = pattern(
    r"\n[ \t]*+(?:#|//).*(?:\n[ \t]*+(?:#|//).*)*+|\n[ \t]*+/\*[\s\S]*?(?:\*/|\Z)"
    r'|\n(?<![(,=\\]\n)[ \t]*+r?"""[\s\S]*?(?:"""|\Z)'
    r'|"(?P<string>""[\s\S]*?(?:"""|\Z))'
)
_COMMENT_MARK = pattern(r"(?m)^[ \t]*+(?:#+|//+|/\*+|\*(?!/))")
_OPENING = pattern(r'\{\s*+"|"[\w$-]{1,60}": *[{\[]')
_BRACKET = pattern(r'"(?:[^"\\\n]|\\.)*+"?|[{}\[\]]')


class Snippet:
    """Parsed only when `root` is read, so test `text` first."""

    def __init__(self, text: str, start: int, *, is_example: bool, block: Block | None = None) -> None:
        self.text, self.start = text, start
        self.is_example = is_example  # shown to a reader, not loaded by anything
        self.block = block

    @cached_property
    def parsed(self) -> Parsed:
        return parse_json(self.text, self.start, fragment=self.is_example)

    @property
    def root(self) -> Node | None:
        return self.parsed.root


def fenced(blocks: list[Block], *, look_inside: bool = True) -> Iterator[Snippet]:
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind != "code" or ('":' not in block.text and '" :' not in block.text):
            continue
        if is_shown_for_another_agent(before):
            continue
        is_wrong = labelled_wrong(block, before, after)
        if block.language in _JSON_FENCES and _OPENS_AS_JSON.match(block.text):
            yield from _labelled_parts(block, is_wrong)
        elif look_inside and not is_wrong:
            for start, text in _inside(block.text):
                yield Snippet(text, block.start + start, is_example=True, block=block)


def _labelled_parts(block: Block, is_wrong: bool) -> Iterator[Snippet]:
    """One fence may show a wrong example and a right one, each under its comment."""
    starts, latest = {0: is_wrong}, 0
    margin = len(block.text) - len(block.text.lstrip(" "))
    for comment in _COMMENT.finditer(block.text):
        if comment["words"] and (verdict := calls_it_wrong(comment["words"][:400])) is not None:
            line_start = block.text.rfind("\n", 0, comment.start()) + 1
            before = block.text[line_start : comment.start()]
            if len(before) <= margin + 2 and not before.strip(" "):
                starts[latest := line_start] = verdict
            elif verdict:
                starts[latest] = True
    for (start, wrong), end in zip(starts.items(), [*list(starts)[1:], len(block.text)], strict=True):
        if not wrong:
            yield Snippet(block.text[start:end], block.start + start, is_example=True, block=block)


def _inside(code: str) -> Iterator[tuple[int, str]]:
    """The JSON within other code: a shell script, quoted Markdown, or a fence that was never closed."""
    if "```json" not in code:
        return _in_heredocs(code)
    return ((inner.start, inner.text) for inner in fenced(parse(code), look_inside=False))


def _in_heredocs(text: str) -> Iterator[tuple[int, str]]:
    """What a shell script writes to a JSON file of Claude Code's."""
    position = 0
    while opening := _HEREDOC.search(text, position):
        end = text.find(f"\n{opening[1]}", opening.end())
        position = end if end >= 0 else len(text)
        command = text[text.rfind("\n", 0, opening.start()) + 1 : opening.end()]
        if _CONFIG_FILE.search(command[-500:]):
            yield opening.end(), text[opening.end() : position]


def in_script(text: str, *, with_heredocs: bool) -> Iterator[Snippet]:
    """The JSON that a script shows in its comments and docstrings, or writes from a here-document."""
    for start, shown in _in_heredocs(text) if with_heredocs else ():
        yield Snippet(shown, start, is_example=True)
    for remark in _REMARK.finditer(f"\n{text}"):
        if '":' in (body := remark[0]) and remark.lastgroup != "string":
            bare = _COMMENT_MARK.sub(lambda mark: " " * len(mark[0]), body)
            for start, end in _values(bare):
                if not calls_it_wrong(bare[max(start - 400, 0) : start].strip().rpartition("\n")[2]):
                    yield Snippet(bare[start:end], remark.start() - 1 + start, is_example=True)


def _values(text: str) -> Iterator[tuple[int, int]]:
    """Where JSON objects, and members without their braces, stand among prose."""
    position = 0
    while opening := _OPENING.search(text, position):
        depth, position = 0, len(text)
        for token in _BRACKET.finditer(text, opening.start()):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth == 0 and token[0] in "}]":
                position = token.end()
                yield opening.start(), position
                break
