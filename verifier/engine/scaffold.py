"""The files that `init` gives a repository."""

import json
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from verifier.repo.git import git
from verifier.repo.tree import Tree
from verifier.settings import Settings
from verifier.text import pattern

Forge = Literal["github", "gitlab", "none"]

_PACKAGE = Path(__file__).parents[1]
_RECIPES = {
    "github": {
        ".github/workflows/verifier.yml": "github/verifier.yml",
        ".github/workflows/verifier-nightly.yml": "github/verifier-nightly.yml",
    },
    "gitlab": {".gitlab/verifier.yml": "gitlab/verifier.yml"},
    "none": {},
}
_SOURCE_LINE = pattern(r"(?m)^( +VERIFIER_SOURCE:).*$")
_SCP_ADDRESS = pattern(r"[\w.-]+@([\w.-]+):(?!//)/?(.+)")
_NOT_OUR_WORDS = frozenset({"vendor", "third_party", "third-party", "testdata", "fixtures", "__fixtures__"})
_SETTINGS = """\
# Settings for verifier. `verifier explain` lists the rules.

# A claim is due (a warning) after this long, and stale (an error) after that long.
due-after = "30d"
max-age = "90d"

# Paths that are not checked, written as in .gitignore.
exclude = {exclude}

# Report what this version of Claude Code does not have yet.
# target = "2.1.200"

# [[overrides]]
# paths = ["docs/archive/"]
# max-age = "1y"
# rules = {{ claim-due = "off" }}
"""


def merge_attributes(settings: Settings) -> dict[str, str]:
    """Receipts are independent lines, so keeping both sides settles every conflict."""
    receipts = PurePosixPath(settings.receipts)
    return {str(receipts.parent / ".gitattributes"): f"/{receipts.name} merge=union\n"}


def forge_of(tree: Tree) -> Forge:
    remote = git(tree.root, "config", "--get", "remote.origin.url") or b""
    on_gitlab = tree.exists(".gitlab-ci.yml") or b"gitlab" in remote
    return "gitlab" if on_gitlab and not tree.exists(".github/workflows") else "github"


def settings_text(tree: Tree) -> str:
    """Folders of other people's files and of test input are left out from the start."""
    folders = {folder for path in tree.files for folder in path.split("/")[:-1]}
    return _SETTINGS.format(exclude=json.dumps([f"{name}/" for name in sorted(folders & _NOT_OUR_WORDS)]))


def workflows(forge: Forge, source: str | None) -> dict[str, str]:
    """By path. Without a `source` to install from, they read it from a variable of the repository."""
    shipped = _PACKAGE / "recipes"
    folder = shipped if shipped.is_dir() else _PACKAGE.parent / "deploy"
    texts = {path: (folder / recipe).read_text("utf-8") for path, recipe in _RECIPES[forge].items()}
    if source is None:
        return texts
    return {
        path: _SOURCE_LINE.sub(lambda line: f"{line[1]} {json.dumps(source)}", text)
        for path, text in texts.items()
    }


def own_source() -> str | None:
    """The git address and commit of this copy, as pip takes it, if another machine can reach it."""
    try:
        record = json.loads(metadata.distribution("verifier").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id")
    if (
        url.startswith("file:")
        and (clone := Path(url2pathname(urlsplit(url).path))).joinpath(".git").exists()
    ):
        url = (git(clone, "config", "--get", "remote.origin.url") or b"").decode().strip()
        commit = commit or (git(clone, "rev-parse", "HEAD") or b"").decode().strip()
    return pip_address(url, commit) if commit else None


def pip_address(url: str, commit: str) -> str | None:
    """Over HTTPS, since a runner has no SSH key, and with no credentials."""
    scp = _SCP_ADDRESS.fullmatch(url)
    address = urlsplit(f"ssh://{scp[1]}/{scp[2]}" if scp else url)
    if address.scheme not in ("https", "ssh"):
        return None
    host = address.netloc.rpartition("@")[2] if address.scheme == "https" else address.hostname
    return f"git+https://{host}{address.path}@{commit}"
