"""The repositories that a run covers: local paths and git URLs, their names, and their shards."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from verifier.errors import UsageError
from verifier.text import pattern, storable

_SCHEME = pattern(r"[A-Za-z][A-Za-z0-9+.-]*://")
_SCP_STYLE = pattern(r"[\w.-]+@[\w.-]+:")
_MISTYPED_URL = pattern(r"(?:\w*:?/+(?=[^/]*:))?[^/@]+@[\w-]+\.")  # its credentials must not be shown either
_SEPARATORS = pattern(r"[/\\:]+")
_SHARD = pattern(r"(\d{1,6})/(\d{1,6})")


class Local(Struct, frozen=True):
    given: Path
    name: str  # its absolute path


class Remote(Struct, frozen=True):
    url: str  # may hold credentials, so it goes to git and nowhere else
    ref: str
    name: str  # its URL without them

    def __repr__(self) -> str:
        return f"Remote({self.name!r})"


Repository = Local | Remote


def repository(argument: str, start: Path = Path()) -> Repository:
    """A path, or a git URL that may end in `#branch`."""
    if scheme := _SCHEME.match(argument):
        return _remote(scheme[0], argument[scheme.end() :])
    path = start / os.path.expanduser(argument)
    if not os.path.lexists(path):
        if _SCP_STYLE.match(argument):
            return _remote("", argument)
        if _MISTYPED_URL.match(argument):
            path = start / f"***@{argument.rpartition('@')[2]}"
    return Local(path, for_database(os.path.realpath(path)))


def _remote(prefix: str, rest: str) -> Remote:
    # Cut at the last @, since a password that was not escaped may hold a /, a # or another @.
    public = rest if prefix == "file://" else rest.rpartition("@")[2]
    address, _, ref = public.partition("#")
    name = prefix + address.partition("?")[0].rstrip("/") + (f"#{ref}" if ref else "")
    return Remote(prefix + rest.removesuffix(f"#{ref}"), ref, for_database(name))


def for_database(text: str) -> str:
    """PostgreSQL takes no NUL in text."""
    return storable(text).replace("\0", "?")


def listed_in(file: Path) -> list[Repository]:
    """One repository a line. Relative paths start at the file's folder."""
    try:
        lines = [line.strip() for line in file.read_text("utf-8-sig").splitlines()]
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"cannot read the list of repositories in {file}: {error}") from None
    if not (entries := [line for line in lines if line and not line.startswith("#")]):
        raise UsageError(f"{file} lists no repository; write one path or git URL a line")
    return [repository(entry, file.parent) for entry in entries]


def labels(names: Iterable[str]) -> dict[str, str]:
    """The shortest ending of each name that tells it from the others."""
    parts = {name: _parts(name) for name in names}
    found: dict[str, str] = {}
    for length in range(1, max(map(len, parts.values()), default=0) + 1):
        endings = {name: "/".join(parts[name][-length:]) for name in parts}
        uses = Counter(endings.values())
        found = {name: ending for name, ending in endings.items() if uses[ending] == 1} | found
    return {name: found.get(name) or name for name in parts}


def _parts(name: str) -> list[str]:
    address, mark, ref = name.partition("#")
    *folders, last = _SEPARATORS.split(address)
    return [*folders, last.removesuffix(".git") + mark + ref]


class Shard(Struct, frozen=True):
    index: int = 0
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        """N/N is 0/N, so that the parts may be counted from 0, as Kubernetes does, or from 1."""
        found = _SHARD.fullmatch(text)
        if not found or int(found[1]) > int(found[2]) or int(found[2]) == 0:
            raise ValueError(f"`{text}` is not a shard; write I/N with I from 0 to N-1, such as 0/4")
        return cls(int(found[1]) % int(found[2]), int(found[2]))

    def select(self, repositories: Sequence[Repository]) -> list[Repository]:
        """By name alone, so that adding a repository moves no other."""
        return [one for one in repositories if _number(one.name) % self.count == self.index]


def _number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])
