"""Ask git about a repository without letting the repository run anything."""

import os
from pathlib import Path

from verifier.errors import UsageError

# A repository's own config can name programs for git to start.
_INERT = ("-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "--no-optional-locks")


def git(folder: Path, *arguments: str) -> bytes | None:
    """What git printed; None when it failed or is not installed."""
    import subprocess

    try:
        command = ["git", *_INERT, "-C", str(folder), *arguments]
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def changed_since(folder: Path, ref: str) -> set[str]:
    """The files under `folder` that differ from where HEAD left `ref`, uncommitted and new ones too."""
    base = git(folder, "merge-base", "--end-of-options", ref, "HEAD")
    if base is None:
        raise UsageError(
            f"--changed-since: git finds no commit that `{ref}` shares with HEAD in {folder}; "
            "check the name, and in CI fetch the whole history"
        )
    diff = (
        "diff",
        "--name-only",
        "--relative",
        "-z",
        "--ignore-submodules=dirty",
        base.decode().strip(),
        "--",
    )
    changed = git(folder, *_without_filters(folder), *diff)
    if changed is None:
        raise UsageError(f"--changed-since: git could not compare {folder} with `{ref}`")
    untracked = git(folder, "ls-files", "-z", "--others", "--exclude-standard") or b""
    return set((changed + untracked).decode("utf-8", "replace").split("\0"))


def _without_filters(folder: Path) -> list[str]:
    """Comparing the working tree would run the repository's clean filters."""
    keys = git(folder, "config", "--name-only", "-z", "--get-regexp", r"^filter\.") or b""
    return [part for key in os.fsdecode(keys).split("\0") if key for part in ("-c", f"{key}=")]
