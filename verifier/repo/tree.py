"""The one way to a repository's files. It stays inside the repository and notes what was looked at."""

import os
import stat
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from verifier.errors import UsageError
from verifier.repo.listing import list_files
from verifier.repo.source import Source, Unreadable

MAX_FILE_BYTES = 8 * 2**20
_DEEPEST = 100
# Entries of `Tree.consulted` that no file can be named: all names, and all files of one suffix.
THE_LISTING = "/names"
EVERY_FILE = "/*"

T = TypeVar("T")


class Tree:
    """Paths are relative to `root`, with `/`; the root itself is "".

    `consulted` lets the cache tell when a result that rests on other files is out of date.
    """

    def __init__(self, root: Path, unsaved: Mapping[str, bytes] | None = None) -> None:
        self.root = root
        self._unsaved = unsaved or {}  # read in place of the files on disk
        self.consulted: set[str] = set()
        self._prefix = os.path.join(os.path.realpath(root), "")
        self._real = {"": os.path.realpath(root)}
        self._home = os.path.realpath(os.path.expanduser("~"))
        self._statuses: dict[str, os.stat_result | None] = {}
        self._shared: dict[Hashable, tuple[Any, set[str]]] = {}

    @property
    def files(self) -> list[str]:
        """Every file that is not ignored, sorted."""
        self.consulted.add(THE_LISTING)
        return self._files

    @cached_property
    def _files(self) -> list[str]:
        # Of a home folder, which may hold millions of files, only the user's own config counts.
        return list_files(self.root, ".claude" if self.is_home("") else "")

    def is_home(self, folder: str) -> bool:
        """Whether `.claude` in `folder` is the user's own, and not a project's."""
        return self.real(folder) == self._home

    def exists(self, path: str) -> bool:
        """Whether there is a file or folder of that name; a link that leads outside counts as one."""
        self.consulted.add(path)
        return self.status(path) is not None or (self.real(path) is None and not _climbs(path))

    def is_dir(self, path: str) -> bool:
        self.consulted.add(path)
        status = self.status(path)
        return status is not None and stat.S_ISDIR(status.st_mode)

    def source(self, path: str) -> Source | None:
        """Another file that a document refers to; None when it is missing, outside or unreadable."""
        return self.shared(_readable, path)

    def every_source(self, wanted: Callable[[str], bool]) -> Iterator[Source]:
        """The readable files whose path is `wanted`. Costly: an edit of any outdates what was made."""
        for path in filter(wanted, self.files):
            self.consulted.add(EVERY_FILE + os.path.splitext(path)[1])
            try:
                yield self.read(path)
            except Unreadable:
                continue

    def shared(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(tree, *arguments)`, worked out once for all documents."""
        key = (compute, arguments)
        if key not in self._shared:
            outer, self.consulted = self.consulted, set()
            try:
                self._shared[key] = compute(self, *arguments), self.consulted
            finally:
                self.consulted = outer
        result: T = self._shared[key][0]
        self.consulted |= self._shared[key][1]
        return result

    def read(self, path: str) -> Source:
        return Source.decode(path, self.read_bytes(path))

    def read_bytes(self, path: str) -> bytes:
        if path in self._unsaved:
            return self._unsaved[path]
        if (real := self.real(path)) is None:
            raise Unreadable("it leads outside the repository")
        if not self.status(path) and "\ufffd" in path:
            raise Unreadable("its name is not UTF-8")
        if (status := self.status(path)) and not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        if status and status.st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        try:
            with open(real, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def writable(self, path: str) -> Path:
        if (real := self.real(path)) is None:
            raise UsageError(f"{path} leads outside the repository, so it was not written")
        self._statuses.pop(path, None)
        return Path(real)

    def status(self, path: str) -> os.stat_result | None:
        """As it was when first looked at, so that the cache notices a change made during the check."""
        real = self.real(path)
        if path not in self._statuses:
            self._statuses[path] = _status(real) if real else None
        return self._statuses[path]

    def real(self, path: str) -> str | None:
        """Where `path` leads after links; None when that is outside the repository."""
        real = None if _climbs(path) else self._resolved(path)
        return real if real and (real + os.sep).startswith(self._prefix) else None

    def _resolved(self, path: str) -> str:
        """As `realpath`, but asking about each folder once. The answer is kept as the status, too."""
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            place = self._resolved(folder).rstrip(os.sep) + os.sep + name
            status = _status(place, follow_symlinks=False)
            if name in ("", ".", "..") or (status and stat.S_ISLNK(status.st_mode)):
                place = os.path.realpath(place)
            else:
                self._statuses[path] = status if place.startswith(self._prefix) else None
            self._real[path] = place
        return self._real[path]


def _status(place: str, *, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(place, follow_symlinks=follow_symlinks)
    except (OSError, ValueError):
        return None


def _climbs(path: str) -> bool:
    return path.startswith(("/", "../")) or path == ".." or "\0" in path or path.count("/") > _DEEPEST


def _readable(tree: Tree, path: str) -> Source | None:
    tree.consulted.add(path)
    try:
        return tree.read(path)
    except Unreadable:
        return None


def joined(folder: str, path: str) -> str:
    """`path` as seen from `folder`, in the form that a tree takes."""
    normal = os.path.normpath(os.path.join(folder, path)).replace(os.sep, "/")
    return "" if normal == "." else normal
