"""Which repository a path belongs to, and which files that holds."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.repo.git import git
from verifier.text import storable

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_ROOT_MARKS = (".git", "verifier.toml")
_RECEIPTS = "claims/receipts.jsonl"
_PROJECT_MARKS = (".claude", ".claude-plugin", "CLAUDE.md", "pyproject.toml", _RECEIPTS)
_NEVER_OURS = frozenset({".git", ".hg", "node_modules", "__pycache__", ".venv", ".tox", "site-packages"})
_LOADED_THOUGH_IGNORED = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".mcp.json",
    "CLAUDE.local.md",
)

_Ignores = tuple[str, "GitIgnoreSpec"]


def find_root(path: Path) -> Path:
    """The nearest folder with a git directory or settings; failing that, the likeliest project folder."""
    folder = path if path.is_dir() else path.parent
    ancestors = [folder, *folder.parents]
    for candidate in ancestors:
        if _holds(candidate, _ROOT_MARKS):
            return candidate
    working = Path.cwd()
    below_working = ancestors[: ancestors.index(working) + 1] if working in ancestors else []
    candidates = [
        *(up for up in reversed(below_working) if up != Path.home() and _holds(up, _PROJECT_MARKS)),
        *(up.parent for up in ancestors if up.name in (".claude", ".claude-plugin")),
        *(up for up in ancestors if _holds(up, (".claude-plugin", _RECEIPTS))),
    ]
    is_file_of_working = below_working and folder != path and working not in (Path.home(), working.parent)
    return next(iter(candidates), working if is_file_of_working else folder)


def find_roots(paths: list[Path]) -> dict[Path, Path]:
    """A root that is only a guess gives way to one around it, so that no file is checked twice."""
    roots = {path: find_root(path) for path in paths}
    found = set(roots.values())

    def widest(root: Path) -> Path:
        around = (up for up in reversed(root.parents) if up in found)
        return root if _holds(root, _ROOT_MARKS) else next(around, root)

    return {path: widest(root) for path, root in roots.items()}


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(folder / name) for name in names)


def list_files(root: Path, folder: str = "") -> list[str]:
    """The files under `folder`, sorted and relative to `root`, less those that git ignores."""
    prefix = f"{folder}/" if folder else ""
    in_git = any(os.path.lexists(up / ".git") for up in (root, *root.parents))
    # A folder that the surrounding repository ignores was still asked for by name.
    names = (in_git and _known_to_git(root / folder)) or set(_walked(f"{root / folder}/", "", []))
    names.update(name for name in _LOADED_THOUGH_IGNORED if os.path.isfile(root / folder / name))
    return sorted(storable(prefix + name) for name in names)


def _known_to_git(folder: Path) -> set[str]:
    listing = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or b""
    # A name that ends in a slash is another repository, such as a worktree.
    names = {
        name
        for name in listing.decode("utf-8", "replace").split("\0")
        if name and name[-1] != "/" and "node_modules/" not in name
    }
    if ".gitmodules" in names:
        for submodule in [name for name in names if _is_checkout(f"{folder}/{name}")]:
            names.update(f"{submodule}/{name}" for name in _known_to_git(folder / submodule))
    return names


def _is_checkout(path: str) -> bool:
    return os.path.lexists(f"{path}/.git") and not os.path.islink(path)


def _walked(top: str, prefix: str, ignores: list[_Ignores]) -> Iterator[str]:
    try:
        entries = {entry.name: entry for entry in os.scandir(top + prefix) if entry.name not in _NEVER_OURS}
    except OSError:
        yield prefix.rstrip("/")  # reading it will name the cause
        return
    if "pyvenv.cfg" in entries:
        return
    if ".gitignore" in entries:
        ignores = [*_read_ignores(entries[".gitignore"], prefix), *ignores]
    for name, entry in entries.items():
        is_folder = entry.is_dir(follow_symlinks=False)
        path = f"{prefix}{name}/" if is_folder else prefix + name
        if ignores and _is_ignored(path, ignores):
            continue
        if is_folder:
            yield from _walked(top, path, ignores)
        else:
            yield path


def _read_ignores(file: os.DirEntry[str], prefix: str) -> list[_Ignores]:
    if not file.is_file(follow_symlinks=False) or not file.stat().st_size:
        return []
    from pathspec import GitIgnoreSpec

    try:
        return [(prefix, GitIgnoreSpec.from_lines(Path(file).read_text("utf-8-sig", "replace").splitlines()))]
    except (OSError, ValueError):
        return []


def _is_ignored(path: str, ignores: list[_Ignores]) -> bool:
    """The deepest .gitignore that has a say decides."""
    verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
