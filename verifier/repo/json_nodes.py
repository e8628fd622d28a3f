"""JSON as people write it: with comments, `...`, trailing commas, or no outer braces."""

import json
import re
from collections.abc import Iterator

from verifier.repo.nodes import MAX_DEPTH, Flaw, Node, Parsed, as_members
from verifier.repo.source import Span
from verifier.text import pattern

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_ASIDES = pattern(
    rf"{_STRING}|(?P<comment>(?://|#)[^\n]*|/\*[\s\S]*?(?:\*/|\Z))"
    r"|(?P<elided>(?<=:)[ \t]*(?:\.\.\.|…))|(?P<ellipsis>(?:\.\.\.|…)[^\n\]}\",]*,?)"
)
_TRAILING_COMMA = pattern(rf"{_STRING}|(?P<comma>,)(?=\s*+(?:[\]}}]|\Z))")
_OPENS_WITH_KEY = pattern(rf"\s*{_STRING}\s*:")
_TOKEN = pattern(rf'{_STRING}|[{{}}\[\]]|[^\s,:"{{}}\[\]]+')
_NEXT_VALUE = pattern(r"[^\s,]")
_NOT_NEWLINE = pattern(r"[^\n]")
ELIDED = "…"


def parse_json(text: str, offset: int = 0, *, fragment: bool = False) -> Parsed:
    """`text` stands at `offset` of its file. A `fragment` may lack its braces or hold several values,
    which are then the items of the root. A member whose value is `...` reads as the string ELIDED.
    """
    flaws: list[Flaw] = []
    try:
        if _fault(text, offset, several=False):
            text = _strict(text, offset, flaws)
            if fragment and _OPENS_WITH_KEY.match(text):
                text, offset = f"{{{text}}}", offset - 1
            if fault := _fault(text, offset, several=fragment):
                return Parsed(None, [*flaws, fault])
        tokens = _TOKEN.finditer(text)
        nodes = [_node(token, tokens, offset, 0) for token in tokens]
    except RecursionError:
        return Parsed(None, [Flaw("limit", Span(offset, offset + 1), f"nested over {MAX_DEPTH} levels deep")])
    except ValueError as error:
        return Parsed(None, [Flaw("syntax", Span(offset, offset + 1), str(error))])
    return Parsed(nodes[0] if len(nodes) == 1 else Node(nodes, nodes[0].start, nodes[-1].end), flaws)


def _fault(text: str, offset: int, several: bool) -> Flaw | None:
    decoder = json.JSONDecoder(parse_constant=_no_constants)
    try:
        if several:
            end = decoder.raw_decode(text, len(text) - len(text.lstrip()))[1]
            while following := _NEXT_VALUE.search(text, end):
                end = decoder.raw_decode(text, following.start())[1]
        else:
            decoder.decode(text)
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


def _node(token: re.Match[str], tokens: Iterator[re.Match[str]], offset: int, depth: int) -> Node:
    """Only finds positions: `json` has already accepted the text."""
    node = Node(None, offset + token.start(), offset + token.end())
    if token[0] not in ("{", "["):
        node.value = _scalar(token[0])
        return node
    if depth >= MAX_DEPTH:
        raise RecursionError
    children = []
    while (inner := next(tokens))[0] not in ("}", "]"):
        children.append(_node(inner, tokens, offset, depth + 1))
    node.value, node.end = children if token[0] == "[" else as_members(children), offset + inner.end()
    return node


def _scalar(literal: str) -> object:
    if literal[0] == '"' and "\\" not in literal:
        return literal[1:-1]
    value = json.loads(literal)
    # An escaped half of a surrogate pair could not be printed.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
