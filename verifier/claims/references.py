"""The values that `@below` and `@file#/pointer` stand for."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from urllib.parse import unquote

from verifier import markdown
from verifier.claims.model import InvalidClaim
from verifier.claims.syntax import split_values
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.json_nodes import parse_json
from verifier.repo.nodes import Node
from verifier.repo.tree import Tree, joined
from verifier.text import closest, listed, pattern

_SPAN = r"\**`[^`]{1,200}`\**(?: \([^()]{0,200}\))?"
_ENUMERATION = pattern(rf"{_SPAN}(?:(?:,| ?/|,? and|,? or) ?{_SPAN})*+")
_ASIDE = pattern(r" \([^()]{0,200}\)")
_DESCRIPTION = pattern(r":(?: |$)| [-–—(]|—|\.(?: |$)")
_LEAD_IN = pattern(r".*(?:: |\b(?:are|is|include|includes|one of) )")
_CHECKBOX = pattern(r"^\[[ xX]\] ")
_COMMENT = pattern(
    r"<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->|\{/\*[^*]*+\*/\}|^.{0,10}docs-claim:.*", re.MULTILINE
)
_CODE_COMMENT = pattern(r"(?s)(?:^|\s)(?:#|//).*|^.*docs-claim.*")
_BRACKETS = pattern(r"[\[({]([^\[\](){}]*)[\])}]")
_LITERAL = pattern(r"\"([^\"\n]*)\"|'([^'\n]*)'")
_YAML_ITEM = pattern(r"(?m)^[ \t]*- +(\S.*)")
_WORD = pattern(r"[^\s,|]+")
_LONGEST = 100_000
_LONGEST_CODE = 20_000
_MOST_BLOCKS = 2000


def follow(reference: str, document: Document, end: int) -> tuple[str, ...]:
    """`end` is where the annotation ends."""
    values = names_below(document, end) if reference == "below" else _in_file(reference, document)
    if not (found := tuple(dict.fromkeys(filter(None, values)))):
        hint = "put the annotation directly above a list, a table or a paragraph of names"
        raise InvalidClaim(
            f"`@{reference}` gives no values", hint if reference == "below" else "point at a list of names"
        )
    return found


def names_below(document: Document, end: int) -> Iterable[str]:
    """Those of the first list, table, paragraph or statement on a line after offset `end`."""
    blocks = document.blocks
    if not blocks or (document.front_matter_span and end < document.front_matter_span.end):
        return _in_code(document.text[end : end + _LONGEST_CODE].partition("\n")[2])
    following = _blocks_after(blocks, end)
    with_text = (block for block in following if block.text.strip() and block.kind != "heading")
    first = next(with_text, None)
    if first and first.kind == "paragraph" and first.text.rstrip("* \n").endswith(":"):
        first = next(with_text, first)
    if first is None:
        return ()
    if first.kind == "item":
        inside = takewhile(lambda block: block.depth >= first.depth, following)
        items = [first, *(block for block in inside if block.kind == "item" and block.depth == first.depth)]
        return (name for item in items for name in _leading_names(item.text))
    if first.kind == "table":
        return _in_table(first)
    return _in_code(first.text) if first.kind == "code" else _in_paragraph(first.text)


def _blocks_after(blocks: list[Block], end: int) -> Iterator[Block]:
    """With their comments taken out. Text on the lines after an annotation can be part of its block."""
    index = max(markdown.index_at(blocks, end), 0)
    for block in (blocks[number] for number in range(index, min(index + _MOST_BLOCKS, len(blocks)))):
        kind, text = block.kind, block.text[:_LONGEST]
        if block.start <= end:
            kind, text = "paragraph", block.text[end - block.start :][:_LONGEST].partition("\n")[2]
        yield Block(kind, block.start, _COMMENT.sub("", text), block.depth, rows=block.rows)


def _in_table(table: Block) -> Iterator[str]:
    """The first column that is not a row number."""
    columns = ([cell.text for cell in column] for column in zip(*table.rows[1:], strict=False))
    cells = next((cells for cells in columns if not all(cell.isdigit() for cell in cells)), [])
    return (name for cell in cells for name in _leading_names(cell))


def _leading_names(text: str) -> Iterable[str]:
    """The names that open a list item or a cell, without the description after them."""
    shown = _CHECKBOX.sub("", markdown.plain(text))
    if names := _ENUMERATION.match(shown):
        return markdown.code_spans(_ASIDE.sub("", names[0]))
    return split_values(_DESCRIPTION.split(shown, 1)[0])


def _in_paragraph(text: str) -> Iterable[str]:
    """Its enumerations of three or more code spans; failing that, all its code spans, or its plain list."""
    shown = markdown.plain(text)[:_LONGEST]
    if runs := enumerations(shown):
        return (name for run in [run for run in runs if len(run) >= 3] or runs for name in run)
    sentence = _ASIDE.sub("", markdown.sentences(shown)[0].text).removesuffix(".")
    lead_in = _LEAD_IN.match(sentence)
    return split_values(sentence[lead_in.end() if lead_in else 0 :].replace(" or ", " and "))


def enumerations(text: str) -> list[list[str]]:
    """Each run of code spans that only commas, "and" or "or" divide."""
    return [markdown.code_spans(_ASIDE.sub("", run)) for run in _ENUMERATION.findall(text)]


def _in_code(code: str) -> Iterable[str]:
    """The next YAML list or bracketed list, or the strings of the next line."""
    lines = (
        _CODE_COMMENT.sub("", line) for line in code.lstrip().partition("\n\n")[0].split("\n", _MOST_BLOCKS)
    )
    first, *rest = [line for line in lines if line.strip()] or [""]
    statement = "\n".join([first, *rest])
    items = list(takewhile(_YAML_ITEM.match, [first, *rest] if _YAML_ITEM.match(first) else rest))
    if items:
        return (item.strip()[2:].strip(" \"'") for item in items)
    assigned = first.find("=") + 1 or first.find(":") + 1
    brackets = _BRACKETS.search(statement, assigned)
    inside = brackets[1] if brackets and brackets.start() < len(first) else first[assigned:]
    return ["".join(literal) for literal in _LITERAL.findall(inside)] or _WORD.findall(inside.rstrip(";"))


def file_of(reference: str, document: Document) -> str | None:
    """The path that `@file` names, from the document's folder or else from the root."""
    if reference in ("", "below"):
        return None
    name = reference.partition("#")[0]
    paths = [joined(document.path.rpartition("/")[0], name), joined("", name.lstrip("/"))]
    return next((path for path in paths if document.tree.source(path)), paths[0])


def _in_file(reference: str, document: Document) -> Iterable[str]:
    name, _, pointer = reference.partition("#")
    path = file_of(reference, document)
    if path is None or not document.tree.source(path):
        near = closest(name, ["below"], 0.6) or name == "above"
        hint = "write `@below`" if near else "give a path from this file's folder or the repository's root"
        raise InvalidClaim(f"`{name}` is not a readable file in this repository", hint)
    node = document.tree.shared(_parsed, path)
    if node is None:
        raise InvalidClaim(f"`{name}` is not valid JSON", "`@FILE#/POINTER` reads JSON files only")
    for step in pointer.removeprefix("/").split("/") if pointer.strip("/") else ():
        node = _child(node, unquote(step).replace("~1", "/").replace("~0", "~"), name)
    if isinstance(node.value, dict):
        return (key for key in node.members if not key.startswith(("$comment", "//", "docs-claim")))
    members = node.items if isinstance(node.value, list) else [node]
    if any(isinstance(member.value, dict | list) for member in members):
        raise InvalidClaim(f"`@{reference}` holds objects or lists", "point at a list of names, or an object")
    return (json.dumps(member.value) if member.string is None else member.string for member in members)


def _parsed(tree: Tree, path: str) -> Node | None:
    source = tree.source(path)
    return parse_json(source.text).root if source else None


def _child(node: Node, step: str, name: str) -> Node:
    children = node.members or {str(index): item for index, item in enumerate(node.items)}
    if step not in children:
        near = closest(step, children, 0.6)
        hint = f"did you mean `{near}`?" if near else f"it has {listed(children) or 'no members'} there"
        raise InvalidClaim(f"`{name}` has no `{step}` at that point", hint)
    return children[step]
