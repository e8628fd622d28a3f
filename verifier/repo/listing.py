"""Which repository a path belongs to, and which files that holds."""

import os
from collections.abc import Iterator
from pathlib import Path

from verifier.repo.git import git

_ROOT_MARKS = (".git", "verifier.toml")
_NEVER_OURS = frozenset({".git", ".hg", "node_modules", "__pycache__", ".venv", ".tox", "site-packages"})


def find_root(path: Path) -> Path:
    """The nearest folder with a git directory or settings; failing that, the likeliest project folder."""
    folder = path if path.is_dir() else path.parent
    ancestors = [folder, *folder.parents]
    for candidate in ancestors:
        if any(os.path.lexists(candidate / mark) for mark in _ROOT_MARKS):
            return candidate
    if (working := Path.cwd()) in ancestors and working not in (Path.home(), Path(working.anchor)):
        return working
    owners = (up.parent for up in ancestors if up.name in (".claude", ".claude-plugin"))
    plugins = (up for up in ancestors if (up / ".claude-plugin").is_dir())
    return next(owners, None) or next(plugins, folder)


def list_files(root: Path, folder: str = "") -> list[str]:
    """The files under `folder`, sorted and relative to `root`, less those that git ignores."""
    in_git = any(os.path.lexists(up / ".git") for up in (root, *root.parents))
    # A folder that the surrounding repository ignores was still asked for by name.
    files = (in_git and list(_tracked(root, folder))) or _walked(root, folder, [])
    return sorted(files)


def _tracked(root: Path, folder: str) -> Iterator[str]:
    listing = git(root / folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    prefix = f"{folder}/" if folder else ""
    names = set(os.fsdecode(listing or b"").split("\0")) - {""}
    return (prefix + name for name in names if name[-1] != "/" and "node_modules/" not in name)


def _walked(root: Path, folder: str, ignores: list[tuple[str, list[str]]]) -> list[str]:
    prefix = f"{folder}/" if folder else ""
    try:
        entries = [entry for entry in os.scandir(f"{root}/{folder}") if entry.name not in _NEVER_OURS]
    except OSError:
        return [folder]
    return [
        path
        for entry in entries
        for path in (
            _walked(root, prefix + entry.name, ignores)
            if entry.is_dir(follow_symlinks=False)
            else [prefix + entry.name]
        )
    ]
