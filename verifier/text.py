"""Small helpers for names, versions and wording."""

import re
from collections.abc import Iterable
from typing import Any, Protocol, cast

import stringzilla


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until first use: compiling every pattern would double start-up time."""
    return cast("re.Pattern[str]", _LazyPattern(source, flags))


class Searchable(Protocol):
    def __contains__(self, word: str, /) -> bool: ...
    def find(self, word: str, start: int = ..., end: int = ..., /) -> int: ...


def searchable(text: str) -> Searchable:
    """For looking up many words, which SIMD does many times as fast. Offsets hold only in ASCII text."""
    return cast("Searchable", stringzilla.Str(text))


def one_byte_per_character(text: str) -> bytes:
    """`text` for a parser that reports byte offsets, so that those are character offsets too."""
    # "<?" would open an HTML block in Markdown.
    return text.encode("ascii", "replace").replace(b"<?", b"<.")


def version_key(version: str) -> tuple[int, ...]:
    """Orders versions: 2.1.9 comes before 2.1.10."""
    return tuple(int(part) for part in re.findall(r"\d{1,9}", version))


def closest(name: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The known name that `name` is most likely a slip for, ignoring case and separators."""
    from difflib import get_close_matches

    def folded(word: str) -> str:
        return word.lower().replace("_", "").replace("-", "")

    by_folded = {folded(candidate): candidate for candidate in sorted(known)}
    matches = get_close_matches(folded(name[:200]), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[object], conjunction: str = "and", most: int = 12) -> str:
    """`a`, `b` and `c`."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return f"{', '.join(quoted[:-1])} {conjunction} {quoted[-1]}" if len(quoted) > 1 else "".join(quoted)


def shortened(text: str, most: int = 80) -> str:
    """`text` on one line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def storable(name: str) -> str:
    """File names need not be UTF-8; a report and a database must be."""
    return name if name.isascii() else name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
