"""Per-file results, kept outside the repository for as long as nothing that they rest on changes."""

import contextlib
import hashlib
import os
import stat
import time
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from verifier import environment
from verifier.atomic import write_atomically
from verifier.engine.scan import Scanned, Scanner
from verifier.repo.tree import EVERY_FILE, THE_LISTING, Tree

KEPT_REPOSITORIES = 1000
_SECOND = 10**9
FINE_TICK_NS = _SECOND // 40
_MISSING, _FOLDER, _OUTSIDE, _UNSETTLED = range(4)


class Entry(Struct, array_like=True):
    scanned: Scanned
    rests_on: dict[str, int]  # the signature of the file and of all that its rules looked at


class _Stored(Struct, array_like=True):
    key: bytes
    entries: dict[str, Entry]


class Signatures:
    """A number for each path that changes whenever what is there does."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._started = tree, time.time_ns()
        self._known: dict[str, int] = {}

    def of(self, path: str) -> int:
        if path not in self._known:
            self._known[path] = self._of_many(path) if path.startswith("/") else self._of_file(path)
        return self._known[path]

    def still_hold(self, entry: Entry) -> bool:
        return all(old == self.of(path) != _UNSETTLED for path, old in entry.rests_on.items())

    def _of_many(self, what: str) -> int:
        if what == THE_LISTING:
            return int.from_bytes(_digest("\0".join(self._tree.files).encode())[:7])
        suffix = what.removeprefix(EVERY_FILE)
        contents = tuple(self.of(path) for path in self._by_suffix.get(suffix, ()))
        return _UNSETTLED if _UNSETTLED in contents else hash(contents)

    @cached_property
    def _by_suffix(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._tree.files:
            paths.setdefault(os.path.splitext(path)[1], []).append(path)
        return paths

    def _of_file(self, path: str) -> int:
        status = self._tree.status(path)
        if status is None:
            return _MISSING if self._tree.real(path) else _OUTSIDE
        if stat.S_ISDIR(status.st_mode):
            return _FOLDER
        # A second write within one tick of the file system's clock would leave the same times.
        tick = FINE_TICK_NS if status.st_ctime_ns % _SECOND else 2 * _SECOND
        if status.st_ctime_ns > self._started - tick:
            return _UNSETTLED
        return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


class Cache:
    """Losing it costs only time, so a cache that cannot be read or written is passed over."""

    def __init__(self, scanner: Scanner) -> None:
        self._path = environment.cache_folder() / "results" / _digest(bytes(scanner.tree.root)).hex()
        facts = scanner.facts
        # A night on which the docs said nothing new keeps every result. No rule reads their history.
        undated = msgspec.structs.replace(facts, docs=facts.docs.cli_version, raw_changes=None)
        self._key = _digest(
            msgspec.json.encode([_code_stamps(), scanner.target, os.path.expanduser("~"), undated])
        )

    def load(self) -> dict[str, Entry]:
        try:
            stored = msgspec.msgpack.decode(self._path.read_bytes(), type=_Stored)
        except (OSError, ValueError, msgspec.DecodeError):
            return {}
        return stored.entries if stored.key == self._key else {}

    def save(self, entries: dict[str, Entry]) -> None:
        with contextlib.suppress(OSError, UnicodeError):
            # It holds lines of the user's files.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, msgspec.msgpack.encode(_Stored(self._key, entries)), durable=False)
            if len(kept := list(os.scandir(self._path.parent))) > KEPT_REPOSITORIES:
                os.unlink(min(kept, key=lambda file: file.stat().st_mtime))


def _digest(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()


def _code_stamps() -> list[int]:
    """An upgrade, or an edit to a rule, outdates every result."""
    stamps = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        stamps += [os.stat(f"{folder}/{name}").st_ctime_ns for name in sorted(names) if name.endswith(".py")]
    return stamps
