"""The manual's commands, settings and code are run, and its links are followed."""

import io
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.checking import report_on
from tests.fake_site import FakeSite
from tests.git import git
from verifier import markdown
from verifier.cli.main import COMMANDS
from verifier.upstream.pages import anchor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text("utf-8") for page in PAGES}
BLOCKS = {page: markdown.parse(text) for page, text in TEXTS.items()}


def fenced(*languages):
    return [block.text for blocks in BLOCKS.values() for block in blocks if block.language in languages]


COMMAND_LINES = [
    shlex.split(line, comments=True)
    for code in fenced("sh", "console")
    for line in re.findall(r"(?m)^(?:\$ )?verifier (.+)", code)
]
MENTIONED = sorted(
    {
        span
        for text in TEXTS.values()
        for span in markdown.code_spans(text)
        if span.startswith("verifier ") and span.split()[1].isalpha()
    }
)


@pytest.mark.parametrize("arguments", [line for line in COMMAND_LINES if line[0] != "serve"], ids=" ".join)
def test_each_command_runs(arguments, repo, verifier, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    root = repo({"docs/hooks.md": "\n" * 13 + "The handler types are `command`, `http` and `prompt`.\n"})
    git(root, "init")
    with FakeSite().mocked():
        verifier("fetch")
        code, out, error = verifier(*arguments)
    assert code == 0 and out, error


@pytest.mark.parametrize("span", MENTIONED)
def test_each_command_and_option_that_is_mentioned_exists(span, verifier):
    command = span.split()[1]
    assert command in COMMANDS
    usage = verifier(command, "--help")[1]
    assert all(option in usage for option in re.findall(r"(?<= )--[a-z-]+", span))


@pytest.mark.parametrize("settings", fenced("toml"))
def test_each_settings_example_is_accepted(settings):
    assert report_on({"verifier.toml": settings}).errors == []


def test_the_api_example_passes_and_fails(repo):
    [example] = [code for code in fenced("python") if "import verifier" in code]
    exec(example, names := {})
    root = repo({})
    names["test_claude_code_config"]()
    shutil.copytree(ROOT / "examples/demo", root, dirs_exist_ok=True)
    with pytest.raises(AssertionError, match="matcher-permission-rule"):
        names["test_claude_code_config"]()


def test_the_readme_shows_what_the_example_gives(verifier, monkeypatch):
    monkeypatch.chdir(ROOT)
    code, out, _ = verifier("check", "examples/demo")
    shown = re.findall(r"(?m)^error\[.+?\]|^ +--> .+|^\d+ \| .+", TEXTS[ROOT / "README.md"])
    assert code == 1 and shown and all(line in out for line in shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = " ".join(run.text for _, run in markdown.texts(BLOCKS[page]))
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if fragment:
            assert fragment in [anchor(block.text) for block in BLOCKS[target] if block.kind == "heading"]
