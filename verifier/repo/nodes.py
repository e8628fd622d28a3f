"""A JSON or YAML value with the place where each part of it stands."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from verifier.repo.source import Span

MAX_DEPTH = 100


class Node(Struct, eq=False):
    """`value` is a scalar, a list of nodes or a dict of nodes. Offsets are into the whole file."""

    value: Any
    start: int
    end: int
    key: Span | None = None  # where its name stands, for a member of an object
    replaces: "Node | None" = None  # the earlier member of the same name, which is lost

    @property
    def members(self) -> dict[str, "Node"]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list["Node"]:
        return self.value if isinstance(self.value, list) else []

    @property
    def string(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def name_span(self) -> Span:
        """What to underline when the name is at fault, or something is missing from the value."""
        return self.key or Span(self.start, self.start + 1)

    @property
    def type_name(self) -> str:
        return _TYPE_NAMES[type(self.value)]

    def get(self, *path: str) -> "Node | None":
        node: Node | None = self
        for name in path:
            node = node.members.get(name) if node else None
        return node

    def string_at(self, *path: str) -> str | None:
        node = self.get(*path)
        return node.string if node else None

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {name: member.plain() for name, member in self.value.items()}
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.items or self.members.values():
            yield from child.walk()


_TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}


def as_members(names_and_values: list[Node]) -> dict[str, Node]:
    members: dict[str, Node] = {}
    for name, member in zip(names_and_values[::2], names_and_values[1::2], strict=True):
        key = "" if isinstance(name.value, dict | list) else str(name.value)
        member.key, member.replaces = Span(name.start, name.end), members.get(key)
        members[key] = member
    return members


class Flaw(Struct, frozen=True):
    """Something that a strict parser refuses."""

    kind: str  # "comment", "trailing comma", "ellipsis", "syntax" or "limit"
    span: Span
    detail: str = ""


class Parsed(Struct, frozen=True):
    root: Node | None  # None when nothing could be made of the text
    flaws: list[Flaw]
