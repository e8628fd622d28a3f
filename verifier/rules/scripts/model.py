"""What a script does, in terms that are the same for every language.

Values are JSON's own, with three additions for what reading cannot settle: `UNKNOWN`, `Input` and `Either`.
"""

from typing import Literal

from msgspec import Struct

from verifier.repo.source import Span

# Each stands for any value, or for a stretch of a string. As a key, UNKNOWN means that there may be more.
UNKNOWN = "\ue000"
FROM_INPUT = "\ue001"  # unknown too, but worked out from the event

Language = Literal["shell", "python", "javascript"]
Stream = Literal["stdout", "stderr"]
Path = tuple[str, ...]


class Input(Struct, frozen=True):
    """The event's JSON, or a part of it."""

    path: Path = ()


class Either(Struct, eq=False):
    options: tuple[object, ...]
    is_tested: bool = False  # a branch may have ruled some of them out


class Imported(Struct, frozen=True):
    """A name that the script does not define, with its dots."""

    name: str


class Serialised(dict[str, object]):
    """An object that stands for its own JSON text."""


class Variable(Struct, frozen=True):
    """An environment variable that is read; `1` for the first argument."""

    name: str
    at: Span
    has_fallback: bool = False


class Read(Struct, eq=False):
    path: Path
    at: Span
    alternatives: tuple[Path, ...] = ()  # what else the same expression tries, as in `.a // .b`


class Comparison(Struct, frozen=True):
    """An input field is tested against a string."""

    path: Path
    text: str
    at: Span
    is_prefix: bool = False


class Write(Struct, eq=False):
    stream: Stream
    value: object  # a dict where it is a JSON object
    at: Span
    after: "Write | None" = None  # the first thing that stdout is sure to hold by then
    is_excerpt: bool = False  # another program's output, cut down for a reader
    statuses: set[int | None] = set()  # of the exits that may follow; None for one that is not known


class Condition(Struct, frozen=True):
    text: str
    is_about_input: bool = False
    is_failure: bool = False  # an exception was caught


class Exit(Struct, eq=False):
    status: int | None
    at: Span
    said: list[Write]  # in its own branch
    earlier: list[Write]  # all that may have been written by then
    conditions: list[Condition]  # innermost last


class Run(Struct, frozen=True):
    """Another script is started."""

    path: str  # with `${NAME}` for a path placeholder
    language: Language | None = None
    has_arguments: bool = False
    gets_input: bool = True
    is_heard: bool = True  # its output is the hook's
    decides: bool = True  # its exit status is the hook's


class Script(Struct, eq=False):
    variables: list[Variable] = []
    assigned: set[str] = set()
    reads: list[Read] = []
    comparisons: list[Comparison] = []
    writes: list[Write] = []
    exits: list[Exit] = []
    runs: list[Run] = []
    terminal_uses: list[Span] = []
    late_reads: list[Span] = []  # of stdin, where it is sure to be used up
    takes_input: bool = False
    has_branches: bool = False
    loads_code: bool = False  # it sources or evaluates code that may set any variable


def is_known(value: object) -> bool:
    if isinstance(value, str):
        return UNKNOWN not in value and FROM_INPUT not in value
    return not isinstance(value, Input | Either | Imported)


def options(value: object) -> tuple[object, ...]:
    if not isinstance(value, Either):
        return (value,)
    return (UNKNOWN,) if value.is_tested else value.options


def either(*values: object) -> object:
    """One of `values`. The input wins over its stand-ins, as in `data.get("tool_input") or {}`."""
    distinct: list[object] = []
    for value in (option for each in values for option in options(each)):
        if isinstance(value, Input):
            return value
        if not any(value is other or (isinstance(value, str) and value == other) for other in distinct):
            distinct.append(value)
    if len(distinct) == 1:
        return distinct[0]
    return Either(tuple(distinct)) if 0 < len(distinct) <= 12 else UNKNOWN


def is_from_input(value: object) -> bool:
    return any(isinstance(v, Input) or (isinstance(v, str) and FROM_INPUT in v) for v in options(value))


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value[:10_000] + UNKNOWN * (len(value) > 10_000)
    return FROM_INPUT if is_from_input(value) else UNKNOWN


def concatenated(parts: list[object], separator: str = "") -> object:
    parts = [part for part in parts if part != ""]
    return parts[0] if len(parts) == 1 else separator.join(map(as_text, parts))


def serialised(value: object) -> object:
    """The result of `json.dumps` and its like."""
    if isinstance(value, Input):
        return value
    return either(*(Serialised(each) if isinstance(each, dict) else UNKNOWN for each in options(value)))


def printed(values: list[object]) -> object:
    """What `print` shows. An object that was not serialised comes out in the language's own notation."""
    value = concatenated(values, " ")
    if isinstance(value, dict) and not isinstance(value, Serialised):
        return "{" + ", ".join(f"'{name}': …" for name in value) + "}"
    return value
