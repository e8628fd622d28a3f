"""YAML, and the front matter of a Markdown file, as nodes."""

import re
from typing import Any

from verifier.repo.nodes import MAX_DEPTH, Flaw, Node, Parsed
from verifier.repo.source import Span
from verifier.text import pattern

MAX_NODES = 20_000

_OPENING = pattern(r"---[ \t]*\n")
_CLOSING = pattern(r"\n---[ \t]*(?:\n|\Z)")
_STRING = pattern(r'"[^"\\\n]*"')
_FLAT_ENTRY = pattern(
    r"(?!(?i:true|false|null):)([A-Za-z][\w-]{0,99}):"
    rf"(?: (?P<plain>[\w(/].*)| (?P<quoted>{_STRING.pattern})"
    rf"| (?P<flow>\[{_STRING.pattern}(?:, {_STRING.pattern})*+\])"
    rf"|\n  (?P<block>- {_STRING.pattern}(?:\n  - {_STRING.pattern})*+))\n"
)
_ONE_LINE_VALUE = pattern(r"(?m)^([\w-]+:[ \t]+)(\S.*)")
_SPECIAL = pattern(r"[][{}*&#!|>%@`]|:(?: |$)")
_LEADING_TABS = pattern(r"(?m)^\t+")
_TOP_LEVEL_ENTRY = pattern(r"(?m)^([\w-]+):(?!\S)[ \t]*(.*)(?:\n(?:[ \t#-].*)?$)*")
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = pattern(r"-?\d{1,18}(\.\d+)?")


class _TooLarge(Exception):
    pass


def front_matter_span(text: str) -> Span | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    return Span(opening.end(), closing.start() + 1) if opening and closing else None


def parse_yaml(text: str, offset: int = 0) -> Parsed:
    """Read as Claude Code reads front matter: where strict YAML fails, one-line values are taken as text.

    So a `syntax` flaw means that Claude Code fails too. The root then holds the entries that parse alone.
    """
    if flat := _flat(text, offset):
        return Parsed(flat, [])
    parsed = _strictly(text, offset)
    if not _failed(parsed):
        return parsed
    lenient = _leniently(text, offset)
    return Parsed(_entry_by_entry(text, offset), lenient.flaws) if _failed(lenient) else lenient


def _failed(parsed: Parsed) -> bool:
    return any(flaw.kind == "syntax" for flaw in parsed.flaws)


def _flat(text: str, offset: int) -> Node | None:
    """Most front matter holds only text on one line and lists of quoted strings, which need no parser."""
    members: dict[str, Node] = {}
    position = 0
    while entry := _FLAT_ENTRY.match(text, position):
        kind = entry.lastgroup or ""
        name, written, (start, end) = entry[1], entry[kind], entry.span(kind)
        if name in members or not written.replace("\n", "").isprintable():
            return None
        if kind == "plain" and not _is_plain(written):
            return None
        node = Node(None, offset + start, offset + end, Span(offset + position, offset + entry.end(1)))
        if kind in ("flow", "block"):
            items = _STRING.finditer(text, start, end)
            node.value = [Node(item[0][1:-1], offset + item.start(), offset + item.end()) for item in items]
        else:
            node.value = _plain(written) if kind == "plain" else written[1:-1]
        members[name], position = node, entry.end()
    return Node(members, offset, offset + position) if members and position == len(text) else None


def _is_plain(written: str) -> bool:
    return ": " not in written and " #" not in written and written[-1] not in ": "


def _leniently(text: str, offset: int) -> Parsed:
    """Each one-line value that YAML refuses is parsed as a blank string of its length, then put back."""
    as_written: dict[int, str] = {}

    def masked(line: re.Match[str]) -> str:
        value = line[2].rstrip()
        is_quoted = value[0] in "\"'" and value[-1] == value[0]
        if is_quoted or not _SPECIAL.search(value) or not _failed(_strictly(line[0], 0)):
            return line[0]
        as_written[offset + line.start(2)] = value
        blank = f'"{" " * (len(value) - 2)}"' if len(value) > 1 else "_"
        return line[1] + blank.ljust(len(line[2]))

    spaced = _LEADING_TABS.sub(lambda tabs: " " * len(tabs[0]), text)
    parsed = _strictly(_ONE_LINE_VALUE.sub(masked, spaced), offset)
    for member in parsed.root.members.values() if parsed.root else ():
        member.value = as_written.get(member.start, member.value)
    return parsed


def _entry_by_entry(text: str, offset: int) -> Node:
    members: dict[str, Node] = {}
    for entry in _TOP_LEVEL_ENTRY.finditer(text):
        if (alone := _strictly(entry[0], offset + entry.start()).root) and alone.members:
            members |= alone.members
        elif value := entry[2].rstrip():
            name, start = Span(offset + entry.start(1), offset + entry.end(1)), offset + entry.start(2)
            members[entry[1]] = Node(value, start, start + len(value), name)
    return Node(members, offset, offset + len(text))


def _strictly(text: str, offset: int) -> Parsed:
    import yaml

    try:
        root = _build(yaml.parse(text, yaml.CBaseLoader), offset)
    except _TooLarge:
        detail = f"over {MAX_DEPTH} levels deep, or over {MAX_NODES:,} values with its aliases expanded"
        return Parsed(None, [Flaw("limit", Span(offset, offset + 1), detail)])
    except yaml.reader.ReaderError:
        return Parsed(None, [Flaw("limit", Span(offset, offset + 1), "it holds a control character")])
    except yaml.YAMLError as error:
        # The scanner stops long after an unclosed quote or a line that is no entry.
        began = getattr(error, "context_mark", None) if isinstance(error, yaml.scanner.ScannerError) else None
        mark = began if began and "tab" not in str(error) else getattr(error, "problem_mark", None)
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
            node.value = [] if kind != "ScalarEvent" else event.value if event.style else _plain(event.value)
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


def _plain(text: str) -> object:
    """By YAML 1.2, as JavaScript parsers read it: `no` and dates stay text."""
    if len(text) < 40 and (number := _NUMBER.fullmatch(text)):
        return float(text) if number[1] else int(text)
    return _CONSTANTS.get(text.lower(), text) if len(text) < 6 else text
