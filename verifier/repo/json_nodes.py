"""JSON as people write it: with comments, `...`, trailing commas, or no outer braces."""

import json
import re
from functools import cache
from typing import TYPE_CHECKING

from verifier.repo.nodes import MAX_DEPTH, Flaw, Node, Parsed
from verifier.repo.source import Span
from verifier.text import one_byte_per_character, pattern

if TYPE_CHECKING:
    import tree_sitter

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_ASIDES = pattern(
    rf"{_STRING}|(?P<comment>(?://|#)[^\n]*|/\*[\s\S]*?(?:\*/|\Z))"
    r"|(?P<elided>(?<=:)[ \t]*(?:\.\.\.|…))|(?P<ellipsis>(?:\.\.\.|…)[^\n\]}\",]*,?)"
)
_TRAILING_COMMA = pattern(rf"{_STRING}|(?P<comma>,)(?=\s*+(?:[\]}}]|\Z))")
_OPENS_WITH_KEY = pattern(rf"\s*{_STRING}\s*:")
_NOT_NEWLINE = pattern(r"[^\n]")
ELIDED = "…"


class _TooDeep(Exception):
    pass


def parse_json(text: str, offset: int = 0, *, fragment: bool = False) -> Parsed:
    """`text` stands at `offset` of its file. A `fragment` may lack its braces or hold several values,
    which are then the items of the root. A member whose value is `...` reads as the string ELIDED.
    """
    flaws: list[Flaw] = []
    try:
        if _fault(text, offset):
            text = _strict(text, offset, flaws)
            if fragment and _OPENS_WITH_KEY.match(text):
                text, offset = f"{{{text}}}", offset - 1
            if (fault := _fault(text, offset)) and not (fragment and fault.detail == "Extra data"):
                return Parsed(None, [*flaws, fault])
        values = _parser().parse(one_byte_per_character(text)).root_node.named_children
        nodes = [_node(value, text, offset, 0) for value in values if not value.has_error]
    except (_TooDeep, RecursionError):
        return Parsed(None, [Flaw("limit", Span(offset, offset + 1), f"nested over {MAX_DEPTH} levels deep")])
    except ValueError as error:
        return Parsed(None, [Flaw("syntax", Span(offset, offset + 1), str(error))])
    if len(nodes) > 1:
        return Parsed(Node(nodes, nodes[0].start, nodes[-1].end), flaws)
    return Parsed(nodes[0] if nodes else None, flaws)


def _fault(text: str, offset: int) -> Flaw | None:
    try:
        json.loads(text, parse_constant=_no_constants)
    except json.JSONDecodeError as error:
        at = offset + min(error.pos, max(len(text.rstrip()) - 1, 0))
        return Flaw("syntax", Span(at, at + 1), error.msg)
    return None


def _no_constants(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _strict(text: str, offset: int, flaws: list[Flaw]) -> str:
    """`text` with what JSON forbids blanked out, so that every offset still holds."""

    def blanked(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        kind = {"comma": "trailing comma", "elided": "ellipsis"}.get(found.lastgroup, found.lastgroup)
        flaws.append(Flaw(kind, Span(offset + found.start(), offset + found.end())))
        if found.lastgroup == "elided":
            return (f'"{ELIDED}"' if len(found[0]) > 2 else "0").rjust(len(found[0]))
        return _NOT_NEWLINE.sub(" ", found[0])

    return _TRAILING_COMMA.sub(blanked, _ASIDES.sub(blanked, text))


@cache
def _parser() -> "tree_sitter.Parser":
    import tree_sitter_json
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_json.language()))


def _node(syntax: "tree_sitter.Node", text: str, offset: int, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise _TooDeep
    start, end = syntax.byte_range
    node = Node(None, offset + start, offset + end)
    if syntax.type == "array":
        node.value = [_node(item, text, offset, depth + 1) for item in syntax.named_children]
    elif syntax.type == "object":
        node.value = {}
        for pair in syntax.named_children:
            name, member = (_node(part, text, offset, depth + 1) for part in pair.named_children)
            member.key, member.replaces = Span(name.start, name.end), node.value.get(name.value)
            node.value[name.value] = member
    else:
        node.value = _scalar(text[start:end])
    return node


def _scalar(literal: str) -> object:
    if literal[0] == '"' and "\\" not in literal:
        return literal[1:-1]
    value = json.loads(literal)
    # An escaped half of a surrogate pair could not be printed.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
