"""Read a shell script."""

from collections.abc import Callable
from functools import cache

import tree_sitter_bash
from msgspec.structs import replace
from tree_sitter import Language, Node, Parser

from verifier.rules.scripts.model import FROM_INPUT, UNKNOWN, Condition, as_text, is_from_input
from verifier.rules.scripts.parsing import parse
from verifier.rules.scripts.shell_commands import Commands
from verifier.rules.scripts.shell_words import Words
from verifier.rules.scripts.trace import TERMINAL, Sink, Trace, Wiring
from verifier.text import one_byte_per_character, pattern

_CLAUSES = ("elif_clause", "else_clause")
_GLOB = pattern(r"[*?\[(]")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def read(trace: Trace, text: str, start: int | None) -> None:
    root = parse(_parser(), one_byte_per_character(text) + b"\n")
    _Shell(trace, text, start).sequence(root, is_last=True)


class _Shell:
    """`is_last` tells each statement whether its status becomes that of the script."""

    def __init__(self, trace: Trace, text: str, start: int | None) -> None:
        self.trace = trace
        self.words = Words(trace, text, start, self.capture)
        self.commands = Commands(trace, self.words)
        self.functions: dict[str, Node] = {}
        self.redirects: dict[int, list[Node]] = {}  # by the id of the command that they belong to
        self.readers: dict[str, Callable[[Node, bool], None]] = {
            **dict.fromkeys(("compound_statement", "do_group", "declaration_command"), self.sequence),
            **dict.fromkeys(("while_statement", "for_statement", "c_style_for_statement"), self.loop),
            **dict.fromkeys(("subshell", "negated_command"), self.subshell),
            "command": self.command,
            "redirected_statement": self.redirected,
            "pipeline": self.pipeline,
            "list": self.chain,
            "if_statement": self.choice,
            "case_statement": self.cases,
            "test_command": self.test,
            "variable_assignment": self.assignment,
            "variable_assignments": self.sequence,
            "function_definition": self.definition,
        }

    def statement(self, node: Node, is_last: bool = False) -> None:
        self.trace.step()
        self.words.move_to(node)
        if redirects := self.redirects.pop(node.id, None):
            self.with_redirects(node, redirects, is_last)
        elif reader := self.readers.get(node.type):
            reader(node, is_last)
        elif node.type == "variable_name":
            self.words.assign(self.words.source(node), UNKNOWN)
        elif node.type == "file_redirect":  # $(< file)
            self.with_redirects(None, [node], is_last)
        else:
            self.words.value(node)

    def statements(self, nodes: list[Node], is_last: bool) -> None:
        nodes = [node for node in nodes if node.type != "comment"]
        for node in nodes:
            self.statement(node, is_last and node is nodes[-1])

    def sequence(self, node: Node, is_last: bool) -> None:
        self.statements(node.named_children, is_last)

    def subshell(self, node: Node, is_last: bool) -> None:
        is_last &= node.type == "subshell"
        with self.trace.wired(replace(self.trace.wiring, decides=self.trace.wiring.decides and is_last)):
            self.sequence(node, is_last)

    def capture(self, node: Node) -> object:
        output: list[object] = []
        at = self.trace.at
        stdin = UNKNOWN if node.children[0].type == ">(" else self.trace.wiring.stdin
        with self.trace.wired(replace(self.trace.wiring, stdin=stdin, stdout=output, decides=False)):
            self.sequence(node, is_last=False)
        self.trace.at = at
        return _whole(output)

    def assignment(self, node: Node, is_last: bool) -> None:
        name, *value = node.named_children
        assigned = self.words.value(value[0]) if value else ""
        is_added = node.children[1].type == "+="
        self.words.assign(self.words.source(name).partition("[")[0], UNKNOWN if is_added else assigned)

    def definition(self, node: Node, is_last: bool) -> None:
        self.functions[self.words.source(node.named_children[0])] = node

    def command(self, node: Node, is_last: bool) -> None:
        if redirects := node.children_by_field_name("redirect"):
            with self.trace.wired(self.rewired(redirects)):
                self.run(node, is_last)
        else:
            self.run(node, is_last)

    def run(self, node: Node, is_last: bool) -> None:
        for child in node.named_children:
            if child.type == "variable_assignment":
                self.assignment(child, is_last=False)
        parts = node.children_by_field_name("name") + node.children_by_field_name("argument")
        touches = self.trace.touches
        words = [self.words.value(part) for part in parts]
        self.words.move_to(_with_its_heredoc(node))
        if words and (function := self.functions.get(as_text(words[0]))):
            self.call(function, words[1:], is_last)
        elif words:
            self.commands.run(words, touches, is_last)

    def call(self, function: Node, arguments: list[object], is_last: bool) -> None:
        outer = self.words.arguments, self.commands.returns_status
        self.words.arguments, self.commands.returns_status = arguments, is_last
        with self.trace.call() as follow:
            if follow:
                body, *redirects = function.named_children[1:]
                self.with_redirects(body, redirects, is_last)
        self.words.arguments, self.commands.returns_status = outer

    def redirected(self, node: Node, is_last: bool) -> None:
        body = owner = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        if body is None or owner is None:
            self.rewired(redirects)
        elif self.words.source(body) == "exec":
            self.trace.wiring = self.rewired(redirects)
        else:
            # The parser hangs a redirect on a whole list or pipeline. The shell gives it to the last command.
            while owner.type in ("list", "pipeline"):
                owner = owner.named_children[-1]
            self.redirects[owner.id] = redirects
            self.statement(body, is_last)

    def with_redirects(self, node: Node | None, redirects: list[Node], is_last: bool) -> None:
        wiring = self.rewired(redirects)
        # What follows a here-document's opening on its line is parsed as a part of it.
        inner = [child for redirect in redirects for child in redirect.named_children]
        piped = next((child for child in inner if child.type == "pipeline"), None)
        following = [right for each in redirects for right in each.children_by_field_name("right")]
        output: list[object] = []
        with self.trace.wired(replace(wiring, stdout=output) if piped else wiring):
            if node:
                self.statement(node, is_last and not piped and not following)
            else:
                self.trace.write(wiring.stdout, self.trace.stdin())
        if piped:
            with self.trace.wired(replace(self.trace.wiring, stdin=_whole(output))):
                self.statement(piped, is_last)
        if following:
            with self.trace.branch(Condition(""), self.words.names):
                self.statements(following, is_last)

    def rewired(self, redirects: list[Node]) -> Wiring:
        wiring = self.trace.wiring
        for node in redirects:
            if node.type == "heredoc_redirect":
                wiring = replace(wiring, stdin=self.heredoc(node))
            elif node.type == "herestring_redirect":
                wiring = replace(wiring, stdin=self.words.value(node.named_children[-1]))
            for each in (node, *node.children_by_field_name("redirect")):
                wiring = self.to_file(each, wiring) if each.type == "file_redirect" else wiring
        return wiring

    def heredoc(self, node: Node) -> object:
        body = next((child for child in node.named_children if child.type == "heredoc_body"), None)
        if body is None:
            return ""
        opening = next(child for child in node.named_children if child.type == "heredoc_start")
        is_literal = self.words.source(opening)[0] in "'\"\\"
        return self.words.source(body) if is_literal else self.words.value(body)

    def to_file(self, node: Node, wiring: Wiring) -> Wiring:
        destination = node.child_by_field_name("destination")
        target = self.words.value(destination) if destination else ""
        operator = self.words.source(node)[: destination.start_byte - node.start_byte if destination else 3]
        if target == TERMINAL:
            self.words.move_to(node)
            self.trace.script.terminal_uses.append(self.trace.at)
        if "<" in operator:
            return wiring if target == "/dev/stdin" else replace(wiring, stdin=UNKNOWN)
        sink: Sink = None
        if target in ("1", "/dev/stdout", "2", "/dev/stderr"):
            sink = wiring.stdout if target in ("1", "/dev/stdout") else wiring.stderr
        if operator[0] in "2&":
            wiring = replace(wiring, stderr=sink)
        return replace(wiring, stdout=sink) if operator[0] in "1&>" else wiring

    def pipeline(self, node: Node, is_last: bool) -> None:
        outer = self.trace.wiring
        *stages, last = [child for child in node.named_children if child.type != "comment"]
        passed = outer.stdin
        for stage in stages:
            output: list[object] = []
            with self.trace.wired(replace(outer, stdin=passed, stdout=output, decides=False)):
                self.statement(stage)
            passed = _whole(output)
        with self.trace.wired(replace(outer, stdin=passed, decides=outer.decides and is_last)):
            self.statement(last, is_last)

    def condition(self, nodes: list[Node]) -> Condition:
        touches = self.trace.touches
        self.statements(nodes, is_last=False)
        return Condition(" ".join(self.words.source(n)[-300:] for n in nodes), self.trace.touches > touches)

    def chain(self, node: Node, is_last: bool) -> None:
        """In `test && echo no && exit 1`, the message belongs to the exit."""
        first, last = node.named_children[0], node.named_children[-1]
        writes = len(self.trace.script.writes)
        condition = self.condition([first])
        said = self.trace.script.writes[writes:] if any(each.type == "&&" for each in node.children) else []
        with self.trace.branch(condition, self.words.names):
            self.trace.recall(said[-1:])
            self.statement(last, is_last)

    def choice(self, node: Node, is_last: bool) -> None:
        condition = Condition("")
        for clause in (node, *(child for child in node.children if child.type in _CLAUSES)):
            then = next((i for i, child in enumerate(clause.children) if child.type == "then"), 0)
            if then:
                condition = self.condition([child for child in clause.children[:then] if child.is_named])
            body = [each for each in clause.children[then:] if each.is_named and each.type not in _CLAUSES]
            with self.trace.branch(condition, self.words.names):
                self.statements(body, is_last)

    def cases(self, node: Node, is_last: bool) -> None:
        touches = self.trace.touches
        subject = self.words.value(node.named_children[0])
        is_about_input = self.trace.touches > touches
        for item in (child for child in node.named_children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            self.words.move_to(item)
            self.match(subject, [self.words.value(each) for each in patterns])
            text = "|".join(map(self.words.source, patterns))
            with self.trace.branch(
                Condition(f"case {text}", is_about_input and text != "*"), self.words.names
            ):
                self.statements([each for each in item.named_children if each not in patterns], is_last)

    def match(self, subject: object, globs: list[object]) -> None:
        for glob in map(as_text, globs):
            start = _GLOB.split(glob, 1)[0]
            self.trace.compare(subject, start, is_prefix=start != glob)

    def test(self, node: Node, is_last: bool) -> None:
        operator = node.child_by_field_name("operator")
        if node.type == "binary_expression" and operator and operator.type in ("=", "==", "!="):
            left, *right = [self.words.value(child) for child in node.named_children]
            self.match(left, right)
            return
        for child in node.named_children:
            if child.type.endswith("_expression"):
                self.test(child, is_last)
            else:
                self.words.value(child)

    def loop(self, node: Node, is_last: bool) -> None:
        *head, body = node.named_children
        condition = self.condition(head)
        with self.trace.branch(Condition("", condition.is_about_input), self.words.names):
            self.statement(body, is_last)


def _whole(output: list[object]) -> object:
    """Several writes may come from different branches, so only a single one is known."""
    if len(output) == 1:
        return output[0]
    return FROM_INPUT if any(map(is_from_input, output)) else UNKNOWN


def _with_its_heredoc(command: Node) -> Node:
    """What `cat` prints stands in its here-document, and so does any mistake in that."""
    redirects = command.parent.children_by_field_name("redirect") if command.parent else []
    has_heredoc = any(each.type == "heredoc_redirect" for each in redirects)
    return command.parent if command.parent and has_heredoc else command
