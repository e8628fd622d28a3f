import tarfile

import pytest
from hypothesis import settings

from tests.corpus import SHARED
from verifier.cli.main import invoke

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

CLOSED_PORT = "http://127.0.0.1:9/docs"


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's store, cache or CI variables, or the real site."""
    state = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("VERIFIER_DB", str(state / "verifier.db"))
    monkeypatch.setenv("VERIFIER_DOCS_URL", CLOSED_PORT)
    monkeypatch.setenv("XDG_CACHE_HOME", str(state / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(state / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    for name in ("GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "FORCE_COLOR", "VERIFIER_WEBHOOK_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """Writes files into a temporary repository, which is also the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return write


@pytest.fixture
def verifier(capsys):
    """Runs a command line in this process, and returns its exit code, stdout and stderr."""

    def run(*arguments):
        code = invoke([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def real_repos(tmp_path_factory):
    """The folder of the corpus's public repositories. Read, never change."""
    folder = tmp_path_factory.mktemp("repos")
    with tarfile.open(SHARED / "corpus" / "repos.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
