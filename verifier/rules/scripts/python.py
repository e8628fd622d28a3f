"""Read a Python script."""

import ast
import textwrap
import warnings
from itertools import accumulate

from msgspec import Struct

from verifier.repo.source import Span
from verifier.rules.scripts import python_library
from verifier.rules.scripts.model import (
    UNKNOWN,
    Condition,
    Either,
    Imported,
    Input,
    as_text,
    concatenated,
    either,
    is_known,
)
from verifier.rules.scripts.programs import formatted
from verifier.rules.scripts.trace import Names, Trace

Function = ast.FunctionDef | ast.AsyncFunctionDef


class _Instance(Struct, eq=False):
    """A class of the script's own, which also stands for its instance."""

    attributes: Names


def read(trace: Trace, text: str, start: int | None) -> None:
    with warnings.catch_warnings(action="ignore"):
        try:
            module = ast.parse(textwrap.dedent(text.replace("\r", " ")))
        except (ValueError, MemoryError) as error:
            raise SyntaxError from error
    lines = (
        [] if start is None else [*accumulate((len(line) + 1 for line in text.split("\n")), initial=start)]
    )
    _Python(trace, lines).block(module.body)


class _Python(ast.NodeVisitor):
    """Visiting an expression gives its value."""

    def __init__(self, trace: Trace, line_starts: list[int]) -> None:
        self.trace, self.line_starts = trace, line_starts
        self.names: Names = {}
        self.globals = self.names
        self.returned: list[object] = []
        self.returns_status = False  # inside the `main` of `sys.exit(main())`

    def block(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            if self.line_starts:
                end = self.line_starts[node.end_lineno or node.lineno] - 1
                self.trace.at = Span(self.line_starts[node.lineno - 1] + node.col_offset, end)
            self.visit(node)

    def branch(self, condition: Condition, statements: list[ast.stmt]) -> None:
        with self.trace.branch(condition, self.names):
            self.block(statements)

    def generic_visit(self, node: ast.AST) -> object:
        self.trace.step()
        touches = self.trace.touches
        for child in ast.iter_child_nodes(node):
            self.visit(child)
        return self.trace.unknown(touches)

    def bind(self, target: ast.expr, value: object) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Subscript):
            python_library.store(self.trace, self.visit(target.value), self.visit(target.slice), value)
        elif isinstance(target, ast.Attribute) and isinstance(owner := self.visit(target.value), _Instance):
            self.trace.store(owner.attributes, target.attr, value)
        for part in target.elts if isinstance(target, ast.Tuple | ast.List) else ():
            self.bind(part, as_text(value) if not is_known(value) else UNKNOWN)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        self.names |= {alias.asname or alias.name: Imported(prefix + alias.name) for alias in node.names}

    visit_ImportFrom = visit_Import

    def visit_FunctionDef(self, node: Function) -> None:
        self.names[node.name] = node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        methods = (each for each in node.body if isinstance(each, Function) and not each.decorator_list)
        self.names[node.name] = _Instance({method.name: method for method in methods})

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> object:
        value = self.visit(node.value) if node.value else UNKNOWN
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.bind(target, value)
        return value

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.generic_visit(node))

    def condition(self, node: ast.expr) -> Condition:
        touches = self.trace.touches
        self.visit(node)
        return Condition(ast.unparse(node)[:300], self.trace.touches > touches)

    def visit_If(self, node: ast.If | ast.While) -> None:
        condition = self.condition(node.test)
        if condition.text == "__name__ == '__main__'":
            self.block(node.body)
        else:
            self.branch(condition, node.body)
            self.branch(condition, node.orelse)

    visit_While = visit_If

    def visit_For(self, node: ast.For | ast.comprehension) -> None:
        touches = self.trace.touches
        self.visit(node.iter)
        self.bind(node.target, self.trace.unknown(touches))
        if isinstance(node, ast.For):
            self.branch(Condition("", self.trace.touches > touches), node.body)
            self.branch(Condition(""), node.orelse)

    def visit_GeneratorExp(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
    ) -> object:
        outer, self.names = self.names, dict(self.names)
        for generator in node.generators:
            self.visit_For(generator)
        value = self.generic_visit(node)
        self.names = outer
        return value

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp

    def visit_Lambda(self, node: ast.Lambda) -> object:
        return UNKNOWN

    def visit_Match(self, node: ast.Match) -> None:
        condition = self.condition(node.subject)
        for case in node.cases:
            self.branch(condition, case.body)

    def visit_Try(self, node: ast.Try) -> None:
        for handler in node.handlers:
            self.branch(Condition("", is_failure=True), handler.body)
        self.block(node.body + node.orelse + node.finalbody)

    def visit_With(self, node: ast.With) -> None:
        for item in node.items:
            value = self.visit(item.context_expr)
            if item.optional_vars:
                self.bind(item.optional_vars, value)
        self.block(node.body)

    def visit_Return(self, node: ast.Return) -> None:
        if self.returns_status:
            self.leave(node.value)
        else:
            self.returned.append(self.visit(node.value) if node.value else None)

    def leave(self, node: ast.expr | None) -> None:
        """`sys.exit(node)`. A string is printed, and the status is then 1."""
        called = node.func if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
        if isinstance(node, ast.IfExp):
            condition = self.condition(node.test)
            for outcome in (node.body, node.orelse):
                with self.trace.branch(condition, self.names):
                    self.leave(outcome)
        elif called and isinstance(node, ast.Call) and isinstance(function := self.visit(called), Function):
            self.follow(function, node, returns_status=True)
        elif isinstance(value := self.visit(node) if node else None, str) and len(value) > 1:
            self.trace.write(self.trace.wiring.stderr, value)
            self.trace.exit(1)
        else:
            self.trace.exit(value or 0)

    def visit_Constant(self, node: ast.Constant) -> object:
        return node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value

    def visit_Name(self, node: ast.Name) -> object:
        self.trace.step()
        return self.trace.used(self.names.get(node.id, self.globals.get(node.id, Imported(node.id))))

    def visit_Attribute(self, node: ast.Attribute) -> object:
        owner = self.visit(node.value)
        if isinstance(owner, _Instance):
            return self.trace.used(owner.attributes.get(node.attr, UNKNOWN))
        return Imported(f"{owner.name}.{node.attr}") if isinstance(owner, Imported) else UNKNOWN

    def visit_Subscript(self, node: ast.Subscript) -> object:
        return python_library.item(self.trace, self.visit(node.value), self.visit(node.slice))

    def visit_Dict(self, node: ast.Dict) -> object:
        members: Names = {}
        for key, value in zip(node.keys, node.values, strict=True):
            python_library.store(self.trace, members, self.visit(key) if key else UNKNOWN, self.visit(value))
        return members

    def visit_List(self, node: ast.List | ast.Tuple | ast.Set) -> object:
        return [self.visit(item) for item in node.elts]

    visit_Tuple = visit_Set = visit_List

    def visit_JoinedStr(self, node: ast.JoinedStr) -> object:
        parts = (part.value if isinstance(part, ast.FormattedValue) else part for part in node.values)
        return "".join(as_text(self.visit(part)) for part in parts)

    def visit_BinOp(self, node: ast.BinOp) -> object:
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.Mod) and isinstance(left, str):
            return formatted(left, right if isinstance(right, list) else [right])
        if isinstance(node.op, ast.Add):
            return left if right == "\n" else as_text(concatenated([left, right]))
        return UNKNOWN

    def visit_BoolOp(self, node: ast.BoolOp) -> object:
        if isinstance(node.op, ast.And):
            return self.generic_visit(node)
        with self.trace.alternatives():
            return either(*map(self.visit, node.values))

    def visit_IfExp(self, node: ast.IfExp) -> object:
        self.visit(node.test)
        return either(self.visit(node.body), self.visit(node.orelse))

    def visit_Compare(self, node: ast.Compare) -> object:
        touches = self.trace.touches
        left, right = self.visit(node.left), self.visit(node.comparators[0])
        is_listed = isinstance(left, Input | Either) and isinstance(right, list | dict)
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) or is_listed:
            self.trace.compare(left, right)
        return self.trace.unknown(touches)

    def visit_Call(self, node: ast.Call) -> object:
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        touches = self.trace.touches
        owner = self.visit(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        if isinstance(owner, Function) and not method:
            return self.follow(owner, node)
        if isinstance(owner, _Instance):
            function = owner.attributes.get(method or "__init__")
            result = self.follow(function, node, owner) if isinstance(function, Function) else UNKNOWN
            return result if method else owner
        if isinstance(owner, Imported):
            owner, method = Imported(f"{owner.name}.{method}" if method else owner.name), ""
            if owner.name in python_library.EXITS:
                self.leave(node.args[0] if node.args else None)
                return UNKNOWN
        first_read = len(self.trace.script.reads)
        arguments = [self.visit(argument) for argument in node.args]
        keywords = {keyword.arg or UNKNOWN: self.visit(keyword.value) for keyword in node.keywords}
        value = python_library.call(self.trace, owner, method, arguments, keywords)
        if method == "get":  # its default may be another field
            self.trace.tie(first_read)
        return self.trace.unknown(touches) if value is None else value

    def follow(
        self, function: Function, node: ast.Call, *instance: object, returns_status: bool = False
    ) -> object:
        signature = function.args
        names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        given: Names = dict.fromkeys([*names, *(each.arg for each in signature.kwonlyargs)], UNKNOWN)
        given |= zip(reversed(names), map(self.visit, reversed(signature.defaults)), strict=False)
        given |= zip(names, [*instance, *map(self.visit, node.args)], strict=False)
        given |= {keyword.arg or "": self.visit(keyword.value) for keyword in node.keywords}
        outer = self.names, self.returned, self.returns_status
        self.names, self.returned, self.returns_status = given, [], returns_status
        with self.trace.call() as follow:
            self.block(function.body if follow else [])
        value = either(*self.returned)
        self.names, self.returned, self.returns_status = outer
        return self.trace.used(value)
