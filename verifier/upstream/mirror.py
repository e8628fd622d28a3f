"""Copies of the docs from the history of a git mirror. Nothing is checked out."""

import datetime
import os
import subprocess
from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from verifier.environment import DEFAULT_DOCS_URL, DEFAULT_PLATFORM_URL
from verifier.errors import UsageError
from verifier.text import pattern
from verifier.upstream.copy import MAX_PAGE_BYTES, PLATFORM_SLUGS, Copy
from verifier.upstream.pages import Page
from verifier.upstream.vetting import reject_impostors

# Mirrors keep `en/agent-sdk/hooks` as docs/agent-sdk__hooks.md or as docs/en/agent-sdk/hooks.md.
# The groups of an `ls-tree -l` line: blob, size, folder, language and name.
_FILE = pattern(r"100\d+ blob (\w+) +(\d+)\t(docs|platform)/(en/)?([\w./-]+)\.md")


class Commit(Struct, frozen=True):
    id: str
    time: datetime.datetime


Days = dict[datetime.date, list[Commit]]


class Mirror:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pages: dict[tuple[str, str], Page] = {}  # those of the last copy, already parsed

    def days(self) -> Days:
        """Oldest day first, and within a day the last commit first."""
        days = defaultdict(list)
        for line in (
            self._git("rev-list", "--first-parent", "--timestamp", "HEAD", "--").decode().splitlines()
        ):
            seconds, commit = line.split()
            time = datetime.datetime.fromtimestamp(int(seconds), datetime.UTC)
            days[time.date()].append(Commit(commit, time))
        return dict(sorted(days.items()))

    def copy(self, commit: str) -> Copy:
        files = self.files(commit)
        texts = self._texts([blob for slug, blob in files.items() if (slug, blob) not in self._pages])
        self._pages = {
            (slug, blob): self._pages.get((slug, blob)) or Page(slug, _url(slug), texts[blob])
            for slug, blob in files.items()
        }
        copy = Copy(DEFAULT_DOCS_URL, {page.slug: page for page in self._pages.values()})
        reject_impostors(copy, {})
        return copy

    def files(self, commit: str) -> dict[str, str]:
        """Each page's blob, by slug."""
        listing = self._git("ls-tree", "-r", "-l", "--full-tree", commit, "docs", "platform")
        files = _FILE.findall(listing.decode(errors="replace"))
        has_languages = any(english for _, _, folder, english, _ in files if folder == "docs")
        return {
            name.replace("__", "/").removesuffix("/index"): blob
            for blob, size, folder, english, name in files
            if int(size) <= MAX_PAGE_BYTES and (english or folder != "docs" or not has_languages)
        }

    def _texts(self, blobs: list[str]) -> dict[str, str]:
        output = self._git("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs).encode())
        texts, position = {}, 0
        for blob in blobs:
            start = output.index(b"\n", position) + 1
            end = start + int(output[position:start].split()[2])
            texts[blob] = output[start:end].decode("utf-8-sig", "replace").replace("\r\n", "\n")
            position = end + 1
        return texts

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        # Inside a git hook these would point every command at the user's own repository.
        env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        try:
            command = ["git", "-C", str(self.folder), *arguments]
            return subprocess.run(command, input=stdin, env=env, capture_output=True, check=True).stdout
        except FileNotFoundError:
            raise UsageError("reading a mirror needs git, which is not on the PATH") from None
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
            raise UsageError(f"cannot read {self.folder} as a git mirror of the docs: {cause}") from None


def _url(slug: str) -> str:
    return f"{DEFAULT_PLATFORM_URL if slug in PLATFORM_SLUGS else DEFAULT_DOCS_URL}/en/{slug}"
