"""Read a jq filter: which input fields it takes, and what it prints."""

import json
from collections import deque

from verifier.rules.scripts.model import UNKNOWN, Input, as_text, concatenated, either, is_known
from verifier.rules.scripts.trace import Names, Trace, decoded
from verifier.text import pattern

_TOKEN = pattern(
    r'#[^\n]*|"(?:\\\((?:[^()]|\([^()]{0,200}\)){0,400}\)|[^"\\]|\\.)*+"?'
    r"|[.$@]?[A-Za-z_]\w*|\d[\d.]*|//=?|[=!<>|+*-]=|\.\.|\S"
)
_INTERPOLATION = pattern(r"\\\(((?:[^()]|\([^()]{0,200}\)){0,400})\)")
_OPERATORS = frozenset({"==", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "%", "and", "or"})
_CONSTANTS = {"true": True, "false": False, "null": None, "empty": ""}


class _Unsupported(Exception):
    pass


def read_filter(trace: Trace, text: str, value: object, variables: Names) -> object:
    """What the filter makes of `value`. One that cannot be followed leaves no reads behind."""
    script, touches = trace.script, trace.touches
    reads, comparisons = len(script.reads), len(script.comparisons)
    try:
        return _Filter(trace, text, variables).whole(decoded(value))
    except (_Unsupported, ValueError):
        del script.reads[reads:], script.comparisons[comparisons:]
        return trace.unknown(touches)


class _Filter:
    def __init__(self, trace: Trace, text: str, variables: Names) -> None:
        self.trace, self.variables = trace, variables
        self.tokens: deque[str] = deque(token for token in _TOKEN.findall(text) if token[0] != "#")

    def whole(self, dot: object) -> object:
        value = self.pipeline(dot)
        if self.tokens:
            raise _Unsupported
        return value

    def peek(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        if not self.tokens or (wanted and self.peek() not in wanted):
            raise _Unsupported
        self.trace.step()
        return self.tokens.popleft()

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def pipeline(self, dot: object, commas: bool = True) -> object:
        value = self.fallbacks(dot)
        while commas and self.skip(","):
            value = concatenated([value, self.fallbacks(dot)], "\n")
        if self.skip("as"):
            self.variables[self.take()[1:]], value = value, dot
        return self.pipeline(value, commas) if self.skip("|") else value

    def fallbacks(self, dot: object) -> object:
        first_read = len(self.trace.script.reads)
        values = [self.operation(dot)]
        while self.skip("//"):
            values.append(self.operation(dot))
            self.trace.tie(first_read)
        return either(*values)

    def operation(self, dot: object) -> object:
        value = self.path(dot)
        while self.peek() in _OPERATORS:
            operator, right = self.take(), self.path(dot)
            if operator in ("==", "!="):
                self.trace.compare(value, right)
            if operator == "+" and isinstance(value, dict):
                value = value | (right if isinstance(right, dict) else {UNKNOWN: UNKNOWN})
            else:
                value = as_text(value) + as_text(right) if operator == "+" else UNKNOWN
        return value

    def path(self, dot: object) -> object:
        value = self.term(dot)
        while True:
            if self.peek()[:1] == "." and self.peek() != "..":
                name = self.take()[1:] or (self.string(self.take(), dot) if self.peek()[:1] == '"' else "")
                value = self.trace.member(value, name) if name else value
            elif self.skip("["):
                value = self.trace.member(value, UNKNOWN if self.peek() == "]" else self.index(dot))
                self.take("]")
            elif not self.skip("?"):
                return value

    def index(self, dot: object) -> object:
        start = UNKNOWN if self.peek() == ":" else self.pipeline(dot)
        if self.skip(":") and self.peek() != "]":
            self.pipeline(dot)
        return start

    def term(self, dot: object) -> object:
        if self.peek()[:1] == ".":
            return dot
        token = self.take()
        if token[0] == '"':
            return self.string(token, dot)
        if token[0] == "$":
            return self.variables.get(token[1:], UNKNOWN)
        if token == "{":
            return self.members(dot)
        if token in ("(", "["):
            inner = UNKNOWN if self.peek() == "]" else self.pipeline(dot)
            return inner if self.take(")", "]") == ")" else [inner]
        if token == "if":
            return self.choice(dot)
        return _CONSTANTS[token] if token in _CONSTANTS else self.function(token, dot)

    def function(self, name: str, dot: object) -> object:
        if not (name[0].isalnum() or name[0] == "@"):
            raise _Unsupported
        if self.skip("("):
            # Other functions, such as `map`, give their argument a part of the value.
            self.pipeline(dot if name == "select" else UNKNOWN)
            while self.take(";", ")") == ";":
                self.pipeline(UNKNOWN)
        return dot if name in ("select", "tojson") else as_text(dot) if isinstance(dot, Input) else UNKNOWN

    def choice(self, dot: object) -> object:
        outcomes, word = [], "elif"
        while word != "end":
            if word == "elif":
                self.pipeline(dot)
                self.take("then")
            outcomes.append(self.pipeline(dot))
            word = self.take("elif", "else", "end")
        return either(*outcomes)

    def members(self, dot: object) -> Names:
        members: Names = {}
        while not self.skip("}"):
            token = self.take()
            name = as_text(self.string(token, dot)) if token[0] == '"' else token.lstrip("$")
            if self.skip(":"):
                members[name if is_known(name) else UNKNOWN] = self.pipeline(dot, commas=False)
            elif name.isidentifier():
                members[name] = self.trace.member(self.variables if token[0] == "$" else dot, name)
            else:
                raise _Unsupported
            self.skip(",")
        return members

    def string(self, token: str, dot: object) -> object:
        pieces = _INTERPOLATION.split(token[1:-1])
        return "".join(
            as_text(_Filter(self.trace, piece, self.variables).whole(dot))
            if index % 2
            else json.loads(f'"{piece}"', strict=False)
            for index, piece in enumerate(pieces)
        )
