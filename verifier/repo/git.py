"""Ask git about a repository without letting the repository run anything."""

from pathlib import Path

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
