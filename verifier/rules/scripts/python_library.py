"""What Python's built-ins and standard library do with the values that a hook gives them."""

from verifier.rules.scripts.model import UNKNOWN, Imported, Input, as_text, options, printed, serialised
from verifier.rules.scripts.trace import TERMINAL, Names, Sink, Trace

EXITS = frozenset({"sys.exit", "exit", "quit", "os._exit", "SystemExit"})


_WRITE_TO_STDERR = ("logging.", "subprocess.", "traceback.")
_ENVIRONMENT = Imported("os.environ")


def item(trace: Trace, owner: object, key: object) -> object:
    if owner == _ENVIRONMENT:
        return trace.variable(as_text(key))
    if owner == Imported("sys.argv") and key == 1:
        return trace.variable("1")
    return trace.member(owner, key)


def store(trace: Trace, owner: object, key: object, value: object) -> None:
    if owner == _ENVIRONMENT:
        trace.script.assigned.add(as_text(key))
    for each in options(owner):
        trace.store(each, key, value)


def call(trace: Trace, owner: object, method: str, arguments: list[object], keywords: Names) -> object:
    """The result, or None where it is not known."""
    if isinstance(owner, Imported):
        _effects(trace, owner.name, arguments, keywords)
        return _result(trace, owner.name, arguments, keywords)
    first = arguments[0] if arguments else UNKNOWN
    if method == "get" or (method == "pop" and isinstance(owner, Input)):
        return trace.member(owner, first)
    if method == "setdefault" and isinstance(owner, dict):
        return owner.setdefault(as_text(first), arguments[-1] if arguments else None)
    if method == "update":
        given = first if isinstance(first, dict) else {UNKNOWN: UNKNOWN} if arguments else {}
        for key, value in (given | keywords).items():
            store(trace, owner, key, value)
    elif method == "startswith":
        trace.compare(owner, first, is_prefix=True)
    return owner if method in ("strip", "rstrip", "decode", "encode") else None


def _result(trace: Trace, name: str, arguments: list[object], keywords: Names) -> object:
    first = arguments[0] if arguments else UNKNOWN
    if name in ("sys.stdin.read", "sys.stdin.readline", "sys.stdin.buffer.read", "input"):
        return trace.stdin()
    if name == "json.load":
        return trace.stdin() if first in (Imported("sys.stdin"), Imported("sys.stdin.buffer")) else None
    if name == "json.loads" and isinstance(first, Input):
        return first
    if name == "json.dumps":
        return serialised(first)
    if name in ("os.getenv", "os.environ.get"):
        return trace.variable(as_text(first), has_fallback=any(arguments[1:]))
    return dict(keywords) if name == "dict" and not arguments else None


def _effects(trace: Trace, name: str, arguments: list[object], keywords: Names) -> None:
    first = arguments[0] if arguments else ""
    if name == "print":
        trace.write(_sink(trace, keywords.get("file", Imported("sys.stdout"))), printed(arguments))
    elif name.startswith("sys.std") and name.endswith(".write"):
        trace.write(_sink(trace, Imported(name[: len("sys.stdout")])), first)
    elif name == "json.dump" and arguments:
        trace.write(_sink(trace, keywords.get("fp", arguments[-1])), serialised(first))
    elif name in ("open", "os.open", "io.open", "pathlib.Path") and first == TERMINAL:
        trace.script.terminal_uses.append(trace.at)
    elif name not in ("json.dumps", "len", "str", "isinstance"):
        trace.hand_over(arguments)
    if name.startswith(_WRITE_TO_STDERR):
        trace.write(trace.wiring.stderr, UNKNOWN)
    trace.script.loads_code |= "dotenv" in name or name == "os.environ.update"


def _sink(trace: Trace, file: object) -> Sink:
    if file == Imported("sys.stdout"):
        return trace.wiring.stdout
    return trace.wiring.stderr if file == Imported("sys.stderr") else None
