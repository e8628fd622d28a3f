"""Read a Node script."""

from collections.abc import Callable
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from verifier.repo.source import Span
from verifier.rules.scripts import node_library
from verifier.rules.scripts.model import UNKNOWN, Condition, Imported, as_text, concatenated, either
from verifier.rules.scripts.parsing import parse
from verifier.rules.scripts.programs import unescaped
from verifier.rules.scripts.trace import Names, Trace
from verifier.text import one_byte_per_character, pattern

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_REACHES_OUT = pattern(r"console|process\.(?:std|exit|env(?!\.CLAUDE_PLUGIN_ROOT\b))|/dev/|Sync\( ?0")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def read(trace: Trace, text: str, start: int | None) -> None:
    if start is None and not _REACHES_OUT.search(text):
        return  # such as a one-line loader, which many plugins repeat in every handler
    root = parse(_parser(), one_byte_per_character(text))
    _JavaScript(trace, text, start).block(root)


class _JavaScript:
    """A function's value is its node. It sees the names of its caller, which is right for most closures."""

    def __init__(self, trace: Trace, text: str, start: int | None) -> None:
        self.trace, self.text, self.start = trace, text, start
        self.names: Names = {}
        self.returned: list[object] = []
        self.readers: dict[str, Callable[[Node], object]] = {
            **dict.fromkeys(_FUNCTIONS, lambda node: node),
            **dict.fromkeys(("parenthesized_expression", "await_expression", "else_clause"), self.last),
            **dict.fromkeys(("variable_declarator", "assignment_expression"), self.assignment),
            **dict.fromkeys(("identifier", "shorthand_property_identifier"), self.name),
            **dict.fromkeys(("member_expression", "subscript_expression"), self.member),
            **dict.fromkeys(("string", "template_string"), self.string),
            **dict.fromkeys(("for_statement", "for_in_statement", "while_statement"), self.loop),
            **dict.fromkeys(("switch_case", "switch_default", "catch_clause"), self.loop),
            "class_declaration": lambda node: UNKNOWN,
            "property_identifier": self.source,
            "number": lambda node: int(text) if (text := self.source(node)[:9]).isdecimal() else UNKNOWN,
            "array": lambda node: [self.value(each) for each in node.named_children],
            "statement_block": self.block,
            "augmented_assignment_expression": self.addition,
            "object": self.members,
            "binary_expression": self.binary,
            "ternary_expression": self.ternary,
            "call_expression": self.call,
            "new_expression": self.construction,
            "if_statement": self.choice,
            "return_statement": lambda node: self.returned.append(self.last(node)),
        }

    def source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def part(self, node: Node, *fields: str) -> object:
        child = next(filter(None, map(node.child_by_field_name, fields)), None)
        return self.value(child) if child else UNKNOWN

    def value(self, node: Node) -> object:
        self.trace.step()
        if self.start is not None and node.type.endswith(("_statement", "_declaration")):
            self.trace.at = Span(self.start + node.start_byte, self.start + node.end_byte)
        if reader := self.readers.get(node.type):
            return reader(node)
        touches = self.trace.touches
        self.last(node)
        return _CONSTANTS.get(node.type, self.trace.unknown(touches))

    def last(self, node: Node) -> object:
        return [None, *(self.value(each) for each in node.named_children if each.type != "comment")][-1]

    def block(self, node: Node) -> None:
        for each in node.named_children:
            if each.type == "function_declaration":
                self.names[self.source(each.named_children[0])] = each
        self.last(node)

    def name(self, node: Node) -> object:
        name = self.source(node)
        return self.trace.used(self.names.get(name, Imported(name)))

    def member(self, node: Node) -> object:
        return node_library.member(
            self.trace, self.part(node, "object"), self.part(node, "property", "index")
        )

    def string(self, node: Node) -> object:
        return "".join(
            as_text(self.last(each)) if each.type == "template_substitution" else unescaped(self.source(each))
            for each in node.named_children
        )

    def members(self, node: Node) -> Names:
        members: Names = {}
        for each in node.named_children:
            if each.type == "pair":
                self.trace.store(members, self.part(each, "key"), self.part(each, "value"))
            elif each.type == "shorthand_property_identifier":
                members[self.source(each)] = self.value(each)
            elif each.type != "comment":
                members[UNKNOWN] = UNKNOWN
        return members

    def assignment(self, node: Node) -> object:
        value = self.part(node, "value", "right")
        self.bind(node.named_children[0], value)
        return value

    def addition(self, node: Node) -> None:
        target = node.named_children[0]
        self.bind(target, concatenated([self.value(target), self.part(node, "right")]))

    def bind(self, target: Node, value: object) -> None:
        kind = target.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            self.names[self.source(target)] = value
        elif kind in ("member_expression", "subscript_expression"):
            node_library.store(
                self.trace, self.part(target, "object"), self.part(target, "property", "index"), value
            )
        elif kind.endswith("assignment_pattern"):
            self.bind(target.named_children[0], value)
        elif kind == "pair_pattern":
            self.bind(target.named_children[-1], value)
        else:
            for each in target.named_children:
                key = self.source((each.named_children or [each])[0])
                is_named = kind == "object_pattern" and each.type not in ("rest_pattern", "comment")
                self.bind(each, node_library.member(self.trace, value, key) if is_named else UNKNOWN)

    def binary(self, node: Node) -> object:
        operator, touches = self.source(node.children_by_field_name("operator")[0]), self.trace.touches
        if operator in ("||", "??"):
            with self.trace.alternatives():
                return either(self.part(node, "left"), self.part(node, "right"))
        left = self.part(node, "left")
        if operator == "&&":
            with self.trace.branch(Condition("", self.trace.touches > touches), self.names):
                return self.part(node, "right")
        right = self.part(node, "right")
        if operator in ("==", "===", "!=", "!==") and "typeof" not in self.source(node):
            self.trace.compare(left, right)
        if operator == "+":
            return left if right == "\n" else as_text(left) + as_text(right)
        return self.trace.unknown(touches)

    def ternary(self, node: Node) -> object:
        self.part(node, "condition")
        with self.trace.branch(Condition(""), self.names), self.trace.alternatives():
            return either(self.part(node, "consequence"), self.part(node, "alternative"))

    def choice(self, node: Node) -> None:
        test, *arms = [each for each in node.named_children if each.type != "comment"]
        touches = self.trace.touches
        self.value(test)
        condition = Condition(self.source(test)[1:-1][:300], self.trace.touches > touches)
        for arm in arms:
            with self.trace.branch(condition, self.names):
                self.value(arm)

    def loop(self, node: Node) -> None:
        with self.trace.branch(Condition("", is_failure=node.type == "catch_clause"), self.names):
            if variable := node.child_by_field_name("left"):
                self.bind(variable, node_library.element(self.trace, self.part(node, "right")))
            self.last(node)

    def call(self, node: Node) -> object:
        callee, given = node.named_children[0], node.named_children[-1]
        touches, is_method = self.trace.touches, callee.type == "member_expression"
        owner = self.part(callee, "object") if is_method else self.value(callee)
        method = as_text(self.part(callee, "property")) if is_method else ""
        arguments = [self.value(each) for each in given.named_children if each.type != "comment"]
        if isinstance(owner, Node) and not method:
            return self.follow(owner, arguments)
        value = node_library.call(self.trace, owner, method, arguments)
        for callback in (each for each in arguments if isinstance(each, Node)):
            passed = node_library.passed_on(self.trace, owner, method, arguments)
            if passed is None:
                is_failure = method == "catch" or "error" in arguments
                with self.trace.branch(Condition("", is_failure=is_failure), self.names):
                    self.follow(callback, [])
            else:
                value = self.follow(callback, [passed])
        return self.trace.unknown(touches) if value is None else value

    def construction(self, node: Node) -> object:
        """A promise stands for what it resolves to."""
        executor = self.last(node.named_children[-1])
        resolved: list[object] = []
        if isinstance(executor, Node) and self.source(node.named_children[0]) == "Promise":
            self.follow(executor, [resolved])
        return either(*resolved)

    def follow(self, function: Node, arguments: list[object]) -> object:
        listed = function.child_by_field_name("parameters")
        parameters = listed.named_children if listed else function.children_by_field_name("parameter")
        self.trace.step(len(self.names) // 20)
        outer, outer_returned, self.returned = dict(self.names), self.returned, []
        for index, parameter in enumerate(parameters):
            self.bind(parameter, arguments[index] if index < len(arguments) else UNKNOWN)
        body = function.children_by_field_name("body")[0]
        with self.trace.call() as follow:
            result = self.value(body) if follow else UNKNOWN
        value = either(*self.returned) if body.type == "statement_block" else result
        own = [
            *parameters,
            *(
                d
                for each in body.named_children
                for d in each.named_children
                if d.type == "variable_declarator"
            ),
        ]
        shadowed = {self.source((each.named_children or [each])[0]) for each in own}
        self.names.update({name: outer[name] for name in shadowed & outer.keys()})
        self.returned = outer_returned
        return self.trace.used(value)
