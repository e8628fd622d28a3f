"""What Node's own objects do with the values that a hook gives them."""

from verifier.rules.scripts.model import UNKNOWN, Imported, Input, as_text, options, printed, serialised
from verifier.rules.scripts.trace import TERMINAL, Trace

_ENVIRONMENT, _STDIN = Imported("process.env"), Imported("process.stdin")


def member(trace: Trace, owner: object, name: object) -> object:
    if owner == _ENVIRONMENT:
        return trace.variable(as_text(name))
    if isinstance(owner, Imported):
        return Imported(f"{owner.name}.{as_text(name)}")
    return as_text(owner) if name == "length" and isinstance(owner, Input) else trace.member(owner, name)


def store(trace: Trace, owner: object, name: object, value: object) -> None:
    if owner == _ENVIRONMENT:
        trace.script.assigned.add(as_text(name))
    elif owner == Imported("process") and name == "exitCode":
        trace.exit(value)
    for each in options(owner):
        trace.store(each, name, value)


def element(trace: Trace, sequence: object) -> object:
    """A chunk of stdin stands for all of it."""
    return trace.stdin() if sequence == _STDIN else UNKNOWN


def passed_on(trace: Trace, owner: object, method: str, arguments: list[object]) -> object:
    """The argument of a callback that is sure to be called; None for any other callback."""
    if owner == _STDIN and arguments[0] in ("data", "end"):
        return trace.stdin()
    return owner if method == "then" else None


def call(trace: Trace, owner: object, method: str, arguments: list[object]) -> object:
    """The result, or None where it is not known."""
    first = arguments[0] if arguments else UNKNOWN
    if not isinstance(owner, Imported):
        if isinstance(owner, list) and not method:  # a promise's `resolve`
            owner.append(first)
        elif method == "startsWith" or (method == "includes" and isinstance(owner, list)):
            trace.compare(owner, first, is_prefix=method == "startsWith")
        return owner if method in ("trim", "toString") else None
    name = f"{owner.name}.{method}" if method else owner.name
    _effects(trace, name, arguments)
    if name == "require":
        trace.script.loads_code |= "dotenv" in as_text(first)
        return Imported(as_text(first))
    if name.endswith("readFileSync") and first in (0, "/dev/stdin", Imported("process.stdin.fd")):
        return trace.stdin()
    if name == "JSON.stringify":
        return serialised(first)
    return first if name == "JSON.parse" and isinstance(first, Input) else None


def _effects(trace: Trace, name: str, arguments: list[object]) -> None:
    first = arguments[0] if arguments else 0
    if name in ("console.log", "console.info", "process.stdout.write"):
        trace.write(trace.wiring.stdout, printed(arguments))
    elif name in ("console.error", "console.warn", "process.stderr.write"):
        trace.write(trace.wiring.stderr, printed(arguments))
    elif name == "process.exit":
        trace.exit(first)
    elif first == TERMINAL and name.endswith(("openSync", "FileSync", "Stream")):
        trace.script.terminal_uses.append(trace.at)
    elif name != "JSON.stringify":
        trace.hand_over(arguments)
