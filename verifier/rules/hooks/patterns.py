"""What can be told of a JavaScript regular expression without running it."""

import math

from msgspec import Struct

from verifier.text import pattern

_TOKEN = pattern(
    r"(?s)\\.|\[(?:\\.|[^\]\\])*+\]|\((?:\?(?:<?[=!]|<\w+>|[a-z-]*:))?|(?:[*+?]|\{\d+,?\d*\})\??|."
)
_NAME_CHARACTER = pattern(r"[\w-]|\\[\w-]|[.^$]|\[.*")
_BACK_REFERENCE = pattern(r"\\[1-9k]")
_WAYS_OF_A_REPEAT = 20
_MOST_WAYS = 200_000


class _Part(Struct):
    ways: float = 1  # an upper estimate of the ways in which it can match one name
    foreign: str = ""  # a character that it cannot match without, and that no name has


def branches(source: str) -> list[str]:
    """The alternatives at the top level."""
    found, start, depth = [], 0, 0
    for token in _TOKEN.finditer(source):
        depth = max(depth + token[0].startswith("(") - (token[0] == ")"), 0)
        if token[0] == "|" and not depth:
            found.append(source[start : token.start()])
            start = token.end()
    return [*found, source[start:]]


def may_run_long(source: str) -> bool:
    """Whether a backtracking engine may need more than a moment for one name. `source` must be valid."""
    return _analysed(source).ways > _MOST_WAYS or bool(_BACK_REFERENCE.search(source))


def foreign_character(source: str) -> str:
    """A character that every match needs, though names have only letters, digits, `_` and `-`."""
    return _analysed(source).foreign


def _analysed(source: str) -> _Part:
    # For each open group: how it opened, and its alternatives so far, each a sequence of parts.
    groups: list[tuple[str, list[list[_Part]]]] = [("", [[]])]
    for token in _TOKEN.findall(source):
        opening, alternatives = groups[-1]
        if token.startswith("("):
            groups.append((token, [[]]))
        elif token == ")" and len(groups) > 1:
            groups.pop()
            inner = _either(alternatives)
            groups[-1][1][-1].append(_Part(inner.ways) if opening.endswith("!") else inner)
        elif token == "|":
            alternatives.append([])
        elif token[0] in "*+?{" and token != "{" and alternatives[-1]:
            alternatives[-1][-1] = _repeated(alternatives[-1][-1], token)
        else:
            is_foreign = token == r"\s" or not _NAME_CHARACTER.fullmatch(token)
            alternatives[-1].append(_Part(foreign=token.replace(r"\s", " ")[-1] if is_foreign else ""))
    return _either(groups[0][1])


def _either(alternatives: list[list[_Part]]) -> _Part:
    needed = [next((part.foreign for part in parts if part.foreign), "") for parts in alternatives]
    ways = sum(math.prod(float(part.ways) for part in parts) for parts in alternatives)
    return _Part(ways, needed[0] if all(needed) else "")


def _repeated(part: _Part, quantifier: str) -> _Part:
    foreign = "" if quantifier.startswith(("*", "?", "{0")) else part.foreign
    if quantifier.startswith("?"):
        return _Part(part.ways + 1, foreign)
    is_vast = len(quantifier) > len("{10,99}?")
    return _Part(_WAYS_OF_A_REPEAT if part.ways == 1 and not is_vast else math.inf, foreign)
