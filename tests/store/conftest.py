import json
import os
import subprocess

import pytest

from tests.fake_site import FakeSite
from verifier.upstream import http


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(http, "BACKOFF_SECONDS", (0, 0, 0))


@pytest.fixture
def site():
    with FakeSite().mocked() as site:
        yield site


@pytest.fixture
def as_json(verifier):
    return lambda *arguments: json.loads(verifier(*arguments, "--format", "json")[1])


@pytest.fixture
def mirror(tmp_path):
    """Commits pages to a git mirror at a given time, and returns its folder."""
    folder = tmp_path / "mirror"
    subprocess.run(["git", "init", "-q", folder], check=True)

    def commit(time, pages, layout="docs/{}.md"):
        for path in folder.rglob("*.md"):
            path.unlink()
        for slug, text in pages.items():
            path = folder / layout.format(slug)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        env = os.environ | {"GIT_COMMITTER_DATE": f"{time}:00Z", "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run([*git, "add", "-A"], check=True)
        subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", time], env=env, check=True)
        return folder

    return commit
