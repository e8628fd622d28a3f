"""Repairs of hook config that keep the file's formatting."""

import json
from collections.abc import Sequence

from verifier.findings import Fix
from verifier.repo.nodes import Node
from verifier.repo.source import Edit, Span
from verifier.rules.hooks.subjects import Config, Group, Handler
from verifier.text import pattern

_MARGIN = pattern(r"[ \t>]*")
_PLAIN_SCALAR = pattern(r"[A-Za-z][\w|.*-]*")
_MOST_COPIES = 100


def waking(config: Config, edits: Sequence[Edit]) -> Fix | None:
    """A repair after which a command runs that did not. None in a comment, where the quoting is unknown."""
    is_editable = config.document.is_json or config.document.is_markdown
    return Fix(list(edits), wakes_command=True) if edits and is_editable else None


def rewritten(config: Config, at: Node | Span, value: str) -> list[Edit]:
    """A key or a value becomes the string `value`. In YAML, a block or an alias is left alone."""
    opening = config.document.text[at.start]
    if config.is_yaml and (opening in "|>*&-" or "\n" in config.document.text[at.start : at.end]):
        return []
    stays_plain = config.is_yaml and opening != '"' and _PLAIN_SCALAR.fullmatch(value)
    quote = "'" * (opening == "'")
    return [Edit(at.start, at.end, f"{quote}{value}{quote}" if stays_plain else _json(value))]


def listed(config: Config, node: Node) -> list[Edit]:
    """A JSON object becomes a list of one."""
    brackets = [Edit(node.start, node.start, "["), Edit(node.end, node.end, "]")]
    return brackets if node.members and not config.is_yaml else []


def one_handler_each(handler: Handler, conditions: Sequence[str]) -> list[Edit]:
    """Copies of a handler in its place, each with one of the conditions as its `if`."""
    node, text = handler.node, handler.config.document.text
    if handler.group.is_flat or not node.members or not 0 < len(conditions) <= _MOST_COPIES:
        return []
    is_flow = text[node.start] == "{"
    if not is_flow and not text[text.rfind("\n", 0, node.start) : node.start].endswith("- "):
        return []
    end = node.end if is_flow else _block_end(text, node)
    if present := node.get("if"):
        before, after = text[node.start : present.start], text[present.end : end]
    else:
        first = next(iter(node.members.values())).name_span.start
        anchor = (node.get("type") or next(iter(node.members.values()))).end
        member = (
            f',{_gap(text, first)}"if": ' if is_flow else f"\n{_margin(text, first).replace('-', ' ')}if: "
        )
        before, after = text[node.start : anchor] + member, text[anchor:end]
    separator = f",{_gap(text, node.start)}" if is_flow else f"\n{_margin(text, node.start)}"
    return [Edit(node.start, end, separator.join(before + _json(each) + after for each in conditions))]


def nested(group: Group, kind: str) -> list[Edit]:
    """A flat group's handler fields move into a `hooks` array, with `kind` as their type."""
    node, text = group.node, group.config.document.text
    members = {name: text[member.name_span.start : member.end] for name, member in node.members.items()}
    punctuation = text[node.start : node.end]
    for member in members.values():
        punctuation = punctuation.replace(member, "", 1)
    if group.config.is_yaml or punctuation.strip("{}, \t\n>"):
        return []  # a comment or a doubled key would be lost
    members = members if "type" in members else {"type": f'"type": {_json(kind)}', **members}
    kept = [members.pop("matcher")] if "matcher" in members else []
    inner = _gap(text, min(member.name_span.start for member in node.members.values()))
    if inner == " ":
        moved = f'"hooks": [{{ {", ".join(members.values())} }}]'
        return [Edit(node.start, node.end, f"{{ {', '.join([*kept, moved])} }}")]
    outer = _gap(text, node.end - 1)
    step = inner[len(outer) :] or "  "
    fields = f",{inner}".join(members.values()).replace(inner, inner + step * 2)
    moved = f'"hooks": [{inner}{step}{{{inner}{step * 2}{fields}{inner}{step}}}{inner}]'
    return [Edit(node.start, node.end, f"{{{inner}{f',{inner}'.join([*kept, moved])}{outer}}}")]


def _json(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _margin(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 : offset]


def _gap(text: str, offset: int) -> str:
    """What separates the value at `offset` from a sibling: a new line if it opens one, or else a space."""
    margin = _margin(text, offset)
    return f"\n{margin}" if _MARGIN.fullmatch(margin) else " "


def _block_end(text: str, node: Node) -> int:
    """A YAML block's own end lies at the start of whatever follows it."""
    while node.members or node.items:
        if text[node.start] in "[{":
            return node.end
        node = (node.items or list(node.members.values()))[-1]
    return len(text[: node.end].rstrip()) if text[node.end - 1].isspace() else node.end
