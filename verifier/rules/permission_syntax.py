"""A permission rule, `Tool` or `Tool(specifier)`, as in settings, `allowed-tools` and a hook's `if`."""

from msgspec import Struct

from verifier.text import pattern

LONGEST_JUDGED = 1000  # characters of one value that patterns are tried on

_TOOL = pattern(r"[\w*.:-]+")
_SEPARATORS = frozenset(",| \t\n")


class PermissionRule(Struct, frozen=True):
    tool: str  # may hold `*`
    specifier: str | None = None  # None without parentheses

    def __str__(self) -> str:
        return self.tool if self.specifier is None else f"{self.tool}({self.specifier})"

    @property
    def covers_every_call(self) -> bool:
        return self.specifier in (None, "", "*")

    @property
    def is_mcp(self) -> bool:
        return self.tool.startswith("mcp__")


def parse_rule(text: str) -> PermissionRule | None:
    """As the client reads it: from the first `(` to the last `)`, nothing trimmed. None when malformed."""
    tool, opening, rest = text.partition("(")
    if not _TOOL.fullmatch(tool) or (opening and not rest.endswith(")")):
        return None
    return PermissionRule(tool, rest[:-1] if opening else None)


def split_rules(text: str) -> list[tuple[int, str]]:
    """Each rule of a list, with its offset. Commas, bars and spaces separate, outside parentheses."""
    parts, start, depth = [], 0, 0
    for index, character in enumerate(text):
        depth = max(depth + (character == "(") - (character == ")"), 0)
        if character in _SEPARATORS and not depth:
            parts.append((start, text[start:index]))
            start = index + 1
    return [(offset, part) for offset, part in (*parts, (start, text[start:])) if part]


def matches_wildcards(glob: str, text: str) -> bool:
    """`*` stands for any text, and every other character for itself."""
    first, *rest = glob.split("*")
    if not rest or not text.startswith(first):
        return text == glob
    position = len(first)
    for piece in rest[:-1]:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.endswith(rest[-1], position)
