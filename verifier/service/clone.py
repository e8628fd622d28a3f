"""A throw-away copy of a remote repository's files, made without running anything in it."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from verifier.errors import CannotVerify
from verifier.report.masking import blanked
from verifier.service.repositories import Remote
from verifier.text import pattern, shortened

TIMEOUT_SECONDS = 300

_UNATTENDED = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Set inside a git hook, where they would turn every command on the user's own repository.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_URL_PIECES = pattern(r"[:/@?&=#]")


@contextmanager
def cloned(remote: Remote) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="verifier-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        _git(remote, folder, "init", "--quiet", "--template=")
        # This outranks the repository's .gitattributes, which could start any filter that the user has.
        (folder / ".git/info").mkdir(exist_ok=True)
        (folder / ".git/info/attributes").write_text("* -filter\n")
        _git(
            remote, folder, "fetch", "--quiet", "--depth=1", "--no-tags", "--", "origin", remote.ref or "HEAD"
        )
        _git(remote, folder, "checkout", "--quiet", "--no-recurse-submodules", "--detach", "FETCH_HEAD")
        yield folder


def _git(remote: Remote, folder: Path, *arguments: str) -> None:
    # The URL travels in the environment, so that it is neither in the process list nor on disk.
    inherited = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
    options = ["--config-env=remote.origin.url=VERIFIER_CLONE_URL", "-c", f"core.hooksPath={os.devnull}"]
    try:
        process = subprocess.Popen(
            ["git", *options, "-c", "core.fsmonitor=false", "-c", "maintenance.auto=false", *arguments],
            cwd=folder,
            env=inherited | _UNATTENDED | {"VERIFIER_CLONE_URL": remote.url},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # with no terminal, ssh cannot stop to ask for a password
        )
    except (OSError, ValueError) as error:
        raise CannotVerify(f"git could not be started: {error}") from None
    with process:
        try:
            complaint = process.communicate(timeout=TIMEOUT_SECONDS)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise CannotVerify(f"git did not finish cloning within {TIMEOUT_SECONDS} s") from None
        finally:
            if process.returncode is None:
                _stop(process)
    if process.returncode:
        raise CannotVerify(f"git could not clone it: {shortened(without_secrets(complaint, remote), 300)}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # git's helpers too


def without_secrets(text: str, remote: Remote) -> str:
    """Git and servers quote parts of a URL, so every piece of it that its name lacks is blanked."""
    pieces = set(_URL_PIECES.split(remote.url)) - set(_URL_PIECES.split(remote.name)) - {"", "git"}
    for piece in sorted(pieces | set(map(unquote, pieces)), key=len, reverse=True):
        text = blanked(text, piece, "***")
    return text
