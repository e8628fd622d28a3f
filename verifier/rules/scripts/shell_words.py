"""The value of a shell word, as far as the script's own text settles it."""

from collections.abc import Callable
from contextlib import nullcontext

from tree_sitter import Node

from verifier.repo.source import Span
from verifier.rules.scripts.model import UNKNOWN, Input, as_text, concatenated, either
from verifier.rules.scripts.programs import PLACEHOLDERS, unescaped
from verifier.rules.scripts.trace import Names, Trace
from verifier.text import pattern

_ANY_ESCAPE = pattern(r"(?s)\\(?:\n|(.))")
_QUOTED_ESCAPE = pattern(r'\\(?:\n|([$`"\\]))')
_HEREDOC_ESCAPE = pattern(r"\\(?:\n|([$`\\]))")
_LITERALS = frozenset({"word", "number", "extglob_pattern", "regex"})
_EXPANSIONS = frozenset({"simple_expansion", "expansion", "command_substitution", "arithmetic_expansion"})
_FALLBACKS = frozenset({":-", "-", ":=", "=", ":+", "+"})


class Words:
    def __init__(self, trace: Trace, text: str, start: int | None, capture: Callable[[Node], object]) -> None:
        """`start` is where `text` stands in its file; None for code inside another script's string."""
        self.trace, self.text, self.start, self.capture = trace, text, start, capture
        self.names: Names = {}
        self.arguments: list[object] | None = None  # of the function being read

    def source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def move_to(self, node: Node) -> None:
        if self.start is not None:
            self.trace.at = Span(self.start + node.start_byte, self.start + node.end_byte)

    def assign(self, name: str, value: object) -> None:
        self.names[name] = value
        self.trace.script.assigned.add(name)

    def value(self, node: Node) -> object:
        self.trace.step()
        kind = node.type
        if kind in _LITERALS:
            return _ANY_ESCAPE.sub(r"\1", self.source(node))
        if kind == "raw_string":
            return self.source(node)[1:-1]
        if kind == "ansi_c_string":
            return unescaped(self.source(node)[2:-1])
        if kind in ("string", "heredoc_body"):
            return self._interpolated(node)
        if kind in ("simple_expansion", "expansion"):
            return self._expanded(node)
        if kind in ("command_substitution", "process_substitution"):
            return self.capture(node)
        touches = self.trace.touches
        parts = [self.value(child) for child in node.named_children]
        return (
            concatenated(parts) if kind in ("concatenation", "command_name") else self.trace.unknown(touches)
        )

    def _interpolated(self, node: Node) -> object:
        is_quoted = node.type == "string"
        escape = _QUOTED_ESCAPE if is_quoted else _HEREDOC_ESCAPE
        position = self.text.index('"', node.start_byte) + 1 if is_quoted else node.start_byte
        parts: list[object] = []
        for child in node.named_children:
            if child.type in _EXPANSIONS:
                # The parser counts the blanks before an expansion as a part of it.
                start = child.end_byte - len(self.source(child).lstrip())
                parts += [escape.sub(r"\1", self.text[position:start]), self.value(child)]
                position = child.end_byte
        return concatenated([*parts, escape.sub(r"\1", self.text[position : node.end_byte - is_quoted])])

    def _expanded(self, node: Node) -> object:
        name, *rest = node.named_children or [node]
        if name.type != "variable_name":
            return UNKNOWN
        operators = [self.source(each) for each in node.children_by_field_name("operator")]
        operator = operators[0] if operators else ""
        with self.trace.alternatives() if operator in (":-", "-") else nullcontext():
            others = [self.value(each) for each in rest]
        has_fallback = operator in _FALLBACKS and any(other != "" for other in others)
        value = self._variable(name, has_fallback)
        if operator in (":=", "="):
            self.trace.script.assigned.add(self.source(name))
        if operator in ("", ":?", "?"):
            return value
        if operator in (":-", "-"):
            return either(value, *others) if isinstance(value, Input) or not others else UNKNOWN
        return as_text(value) if isinstance(value, Input) else UNKNOWN

    def _variable(self, node: Node, has_fallback: bool) -> object:
        name = self.source(node)
        if name in self.names:
            return self.trace.used(self.names[name])
        if name.isdecimal() and self.arguments is not None:
            given = self.arguments[int(name[:3]) - 1 :][:1]
            return self.trace.used(given[0]) if given else UNKNOWN
        at = self.trace.at
        self.move_to(node)
        self.trace.variable(name, has_fallback)
        self.trace.at = at
        return f"${{{name}}}" if name in PLACEHOLDERS else UNKNOWN
