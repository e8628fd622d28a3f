"""YAML, and the front matter of a Markdown file, as nodes."""

from typing import Any

from verifier.repo.nodes import MAX_DEPTH, Flaw, Node, Parsed
from verifier.repo.source import Span
from verifier.text import pattern

MAX_NODES = 20_000

_FRONT_MATTER = pattern(r"---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_TOP_LEVEL_ENTRY = pattern(r"(?m)^([\w-]+):(?:[ \t]+(\S.*?))?[ \t]*$(?:\n(?:[ \t#-].*)?$)*")
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = pattern(r"-?\d{1,18}(\.\d+)?")


class _TooLarge(Exception):
    pass


def front_matter_span(text: str) -> Span | None:
    found = _FRONT_MATTER.match(text)
    return Span(*found.span(1)) if found else None


def parse_yaml(text: str, offset: int = 0) -> Parsed:
    """Where strict YAML fails, each top-level entry is read alone, and a bad one as plain text."""
    parsed = _strictly(text, offset)
    if not any(flaw.kind == "syntax" for flaw in parsed.flaws):
        return parsed
    members: dict[str, Node] = {}
    for entry in _TOP_LEVEL_ENTRY.finditer(text):
        if (alone := _strictly(entry[0], offset + entry.start()).root) and alone.members:
            members |= alone.members
        elif entry[2]:
            name = Span(offset + entry.start(1), offset + entry.end(1))
            members[entry[1]] = Node(entry[2], offset + entry.start(2), offset + entry.end(2), name)
    return Parsed(Node(members, offset, offset + len(text)), parsed.flaws)


def _strictly(text: str, offset: int) -> Parsed:
    import yaml

    try:
        root = _build(yaml.parse(text, yaml.CBaseLoader), offset)
    except _TooLarge:
        detail = f"over {MAX_DEPTH} levels deep, or over {MAX_NODES:,} values with its aliases expanded"
        return Parsed(None, [Flaw("limit", Span(offset, offset + 1), detail)])
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        at = offset + min(mark.index if mark else 0, max(len(text.rstrip()) - 1, 0))
        return Parsed(None, [Flaw("syntax", Span(at, at + 1), getattr(error, "problem", "") or "bad text")])
    return Parsed(root, [])


def _build(events: Any, offset: int) -> Node | None:
    """From events, since the C composer recurses without a limit."""
    open_nodes = [Node([], offset, offset)]
    anchors: dict[str, Node] = {}
    size = 0
    for event in events:
        kind = type(event).__name__
        node = Node(None, offset + event.start_mark.index, offset + event.end_mark.index)
        if kind in ("MappingEndEvent", "SequenceEndEvent"):
            _close(open_nodes.pop(), node.end, is_mapping=kind == "MappingEndEvent")
        elif kind == "AliasEvent":
            target = anchors.get(event.anchor)
            node.value = target.value if target and target not in open_nodes else None
            size += sum(1 for _ in node.walk())
            open_nodes[-1].value.append(node)
        elif kind in ("ScalarEvent", "MappingStartEvent", "SequenceStartEvent"):
            node.value = _scalar(event) if kind == "ScalarEvent" else []
            size += 1
            anchors[event.anchor] = node
            open_nodes[-1].value.append(node)
            open_nodes += [node] if kind != "ScalarEvent" else []
        if size > MAX_NODES or len(open_nodes) > MAX_DEPTH:
            raise _TooLarge
    return next(iter(open_nodes[0].items), None)


def _close(node: Node, end: int, is_mapping: bool) -> None:
    children, node.end = node.items, end
    if is_mapping:
        node.value = {}
        for name, member in zip(children[::2], children[1::2], strict=True):
            key = "" if isinstance(name.value, dict | list) else str(name.value)
            member.key, member.replaces = Span(name.start, name.end), node.value.get(key)
            node.value[key] = member


def _scalar(event: Any) -> object:
    """By YAML 1.2, as JavaScript parsers read it: `no` and dates stay text."""
    text: str = event.value
    if event.style:
        return text
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _CONSTANTS.get(text.lower(), text) if len(text) < 6 else text
