"""Follow a script through its branches, and note what it does. Each language's reader drives this."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from verifier.repo.source import Span
from verifier.rules.scripts.model import (
    FROM_INPUT,
    UNKNOWN,
    Comparison,
    Condition,
    Either,
    Exit,
    Input,
    Read,
    Script,
    Stream,
    Variable,
    Write,
    as_text,
    either,
    is_from_input,
    is_known,
    options,
)
from verifier.text import pattern

TERMINAL = "/dev/tty"
_MOST_STEPS = 50_000
_DEEPEST_CALL = 6
_STRING_OR_GAP = pattern(rf'"(?:[^"\\]|\\.)*+"?|([{UNKNOWN}{FROM_INPUT}]+)')

Names = dict[str, object]
Sink = Stream | list[object] | None
"""Where output goes: to one of the hook's streams, into a value, or somewhere of no interest."""


class TooInvolved(Exception):
    """Following the script would take too long, so nothing is said about it."""


class Wiring(Struct, frozen=True):
    """How the code being read is connected to Claude Code."""

    stdin: object = Input()
    stdout: Sink = "stdout"
    stderr: Sink = "stderr"
    decides: bool = True  # an exit here ends the hook


class Trace:
    def __init__(self, wiring: Wiring) -> None:
        self.script, self.wiring = Script(), wiring
        self.at = Span(0, 0)  # the statement being read
        self.touches = 0  # grows whenever something from the input is used
        self.has_left = False  # this branch has exited or returned
        self._stream = wiring.stdin  # by identity: what was read from it is an equal copy
        self._is_drained = False
        self._conditions: list[Condition] = []
        self._sure: list[Write] = []  # written on every way to here
        self._possible: list[Write] = []
        self._branch_start = self._steps = self._depth = 0

    def step(self, cost: int = 1) -> None:
        self._steps += cost
        if self._steps > _MOST_STEPS:
            raise TooInvolved

    def used(self, value: object) -> object:
        self.touches += is_from_input(value)
        return value

    def unknown(self, touches_before: int) -> str:
        return FROM_INPUT if self.touches > touches_before else UNKNOWN

    def stdin(self) -> object:
        is_event = self.wiring.stdin == Input()
        self.script.takes_input |= is_event
        return self.used(Input() if is_event else self.wiring.stdin)

    def drain(self) -> None:
        """A program reads its stdin to the end."""
        if self.wiring.stdin is self._stream and self._stream == Input():
            self.script.late_reads += [self.at] if self._is_drained else []
            self._is_drained = True

    def variable(self, name: str, has_fallback: bool = False) -> str:
        self.script.variables.append(Variable(name, self.at, has_fallback))
        return UNKNOWN

    def member(self, owner: object, name: object) -> object:
        if not isinstance(name, str) or not is_known(name):
            return FROM_INPUT if is_from_input(owner) else UNKNOWN
        if isinstance(owner, Input):
            self.script.reads.append(Read((*owner.path, name), self.at))
            return self.used(Input((*owner.path, name)))
        return self.used(owner.get(name, UNKNOWN)) if isinstance(owner, dict) else UNKNOWN

    def store(self, owner: object, name: object, value: object) -> None:
        if isinstance(owner, dict):
            key = name if isinstance(name, str) and is_known(name) else UNKNOWN
            owner[key] = either(owner[key], value) if key in owner else value
        elif isinstance(owner, Input):
            self.script.assigned.add(as_text(name))

    def hand_over(self, values: list[object]) -> None:
        """Code that cannot be read gets these, and may add to them."""
        for value in values:
            self.store(value if isinstance(value, dict) else None, UNKNOWN, UNKNOWN)

    def compare(self, left: object, right: object, is_prefix: bool = False) -> None:
        for value in (left, right):
            if isinstance(value, Either):
                value.is_tested = True
        field, other = (left, right) if isinstance(left, Input) else (right, left)
        for text in other if isinstance(other, list) else [other]:
            if isinstance(field, Input) and isinstance(text, str) and text and is_known(text):
                self.script.comparisons.append(Comparison(field.path, text, self.at, is_prefix))

    def write(self, sink: Sink, value: object, is_excerpt: bool = False) -> None:
        if isinstance(sink, list):
            sink.append(value)
        elif sink:
            first = next((each for each in self._sure if each.stream == "stdout"), None)
            writes = [Write(sink, decoded(option), self.at, first, is_excerpt) for option in options(value)]
            writes = [write for write in writes if not isinstance(write.value, str) or write.value.strip()]
            self.script.writes += writes
            self._possible += writes
            self._sure += writes if len(writes) == 1 else []

    def recall(self, writes: list[Write]) -> None:
        """This branch is reached only after `writes`."""
        self._sure += writes

    def exit(self, status: object) -> None:
        self.step(len(self._possible) * (1 + len(self._sure)) // 200)
        codes = [
            int(each) if isinstance(each, int) and self.wiring.decides else None for each in options(status)
        ]
        for write in self._possible:
            write.statuses.update(codes)
        if self.wiring.decides:
            said, earlier, conditions = self._sure[self._branch_start :], self._possible, [*self._conditions]
            self.script.exits += [Exit(code, self.at, said, earlier, conditions) for code in codes]
            self._possible = [write for write in earlier if write not in said]
        self.has_left = True

    @contextmanager
    def branch(self, condition: Condition, names: Names) -> Iterator[None]:
        """Code that may not run. Afterwards each of `names` holds its old value or its new one."""
        self.step(len(names) // 20)
        before, outer_start, had_left = dict(names), self._branch_start, self.has_left
        self._branch_start, self.has_left, was_drained = len(self._sure), False, self._is_drained
        self._conditions.append(condition)
        self.script.has_branches = True
        yield
        self._conditions.pop()
        del self._sure[self._branch_start :]
        for name, old in before.items():
            if names[name] is not old:
                names[name] = old if self.has_left else either(old, names[name])
        self._branch_start, self.has_left, self._is_drained = outer_start, had_left, was_drained

    @contextmanager
    def wired(self, wiring: Wiring) -> Iterator[None]:
        outer, self.wiring = self.wiring, wiring
        had_left = self.has_left
        yield
        self.has_left = self.has_left if wiring.decides else had_left
        self.wiring = outer

    @contextmanager
    def call(self) -> Iterator[bool]:
        """Yields whether to follow the call."""
        at = self.at
        self._depth += 1
        yield self._depth <= _DEEPEST_CALL
        self._depth -= 1
        self.at = at

    @contextmanager
    def alternatives(self) -> Iterator[None]:
        """The fields and variables read inside stand in for one another."""
        first_read, first_variable = len(self.script.reads), len(self.script.variables)
        yield
        self.tie(first_read)
        variables = self.script.variables
        variables[first_variable:] = [Variable(v.name, v.at, True) for v in variables[first_variable:]]

    def tie(self, first_read: int) -> None:
        reads = self.script.reads[first_read:]
        self.step(len(reads))
        paths = {read.path for read in reads}
        ends = tuple(paths - {path[:-1] for path in paths})
        for read in reads:
            read.alternatives = ends


def decoded(value: object) -> object:
    """The object in a text that is JSON but for its unknown stretches; any other value as it is."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            whole = _STRING_OR_GAP.sub(lambda part: f'"{UNKNOWN}"' if part[1] else part[0], value)
            return json.loads(whole, strict=False)
    return value
