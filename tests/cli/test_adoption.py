"""`init`, the hooks and the recipes."""

import io
import json
import sys
from pathlib import Path

import pytest
import yaml

from tests.checking import alarms_in
from tests.fake_site import FakeSite
from tests.samples import DEAD_MATCHER, GOOD, SETTINGS, hooks
from verifier.engine.scaffold import pip_address

DEPLOY = Path(__file__).parents[2] / "deploy"
GATE = ".github/workflows/verifier.yml"


def test_init_sets_a_repository_up_and_the_gate_is_green(repo, verifier):
    root = repo({SETTINGS: DEAD_MATCHER, "vendor/a.json": DEAD_MATCHER})
    with FakeSite().mocked():
        assert verifier("init", "--baseline", "--source", "git+https://git.example/v.git@abc")[0] == 0
        code, out, _ = verifier("run")
    assert code == 0 and "(1 in the baseline)" in out
    assert yaml.safe_load((root / GATE).read_text())["env"] == {
        "VERIFIER_SOURCE": "git+https://git.example/v.git@abc"
    }


def test_init_overwrites_nothing_and_only_offers_a_baseline(repo, verifier):
    mine = {GATE: "mine", "pyproject.toml": "[tool.verifier]\n", SETTINGS: DEAD_MATCHER}
    root = repo(mine)
    with FakeSite().mocked():
        out = verifier("init")[1]
    assert {name: (root / name).read_text() for name in mine} == mine
    assert not (root / "verifier.toml").exists() and not (root / "claims/baseline.jsonl").exists()
    assert "`verifier baseline` accepts them" in out


def test_init_knows_a_gitlab_project(repo, verifier):
    root = repo({".gitlab-ci.yml": ""})
    verifier("init", "--no-baseline")
    assert (root / ".gitlab/verifier.yml").exists() and not (root / ".github").exists()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://me:secret@git.example/a/v.git", "git+https://git.example/a/v.git@abc"),
        ("git@git.example:a/v.git", "git+https://git.example/a/v.git@abc"),
        ("/srv/verifier", None),
    ],
)
def test_ci_installs_from_an_address_without_credentials(url, address):
    assert pip_address(url, "abc") == address


@pytest.fixture
def edit(repo, verifier, monkeypatch):
    """Writes a file as Claude would, and returns the hook's reply."""

    def run(name, text):
        root = repo({name: text})
        payload = {
            "session_id": "s",
            "cwd": str(root),
            "hook_event_name": "PostToolUse",
            "tool_name": "Write",
            "tool_input": {"file_path": str(root / name), "content": text},
            "tool_response": {"success": True},
        }
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode())))
        code, out, _ = verifier("hook", "claude-code")
        assert code == 0
        return json.loads(out or "{}")

    return run


def test_the_edit_hook_fetches_once_and_tells_claude_only_of_faults(edit):
    site = FakeSite()
    with site.mocked():
        assert edit("main.py", "") == {} and not site.hits
        assert edit(SETTINGS, GOOD) == edit("package.json", "{}") == {}
        reply = edit(SETTINGS, DEAD_MATCHER)
    assert reply["decision"] == "block" and "matcher-permission-rule" in reply["reason"]
    assert site.hits["llms.txt"] == 1


def test_offline_the_edit_hook_gives_one_notice(edit):
    assert list(edit(SETTINGS, GOOD)) == ["systemMessage"]
    assert list(edit(SETTINGS, hooks(event="BeforeLunch"))) == ["hookSpecificOutput"]


def test_offline_a_commit_fails_only_for_errors_in_its_own_files(repo, verifier):
    repo({"good.json": GOOD, "bad.json": DEAD_MATCHER, "logo.svg": ""})
    code, out, _ = verifier("hook", "pre-commit", "good.json", "logo.svg")
    assert code == 0 and "could not verify" in out
    assert verifier("hook", "pre-commit", "./bad.json")[0] == 1


def test_the_claude_code_recipe_passes():
    assert alarms_in({SETTINGS: (DEPLOY / "claude-code/settings.json").read_text()}) == []


def test_the_rule_reference_is_current(verifier):
    assert (DEPLOY.parent / "docs/rules.md").read_text("utf-8") == verifier("explain", "--markdown")[1]


def test_explain_shows_examples_and_suggests(verifier):
    assert "Write(*." in verifier("explain", "matcher-permission-rule")[1]
    code, _, error = verifier("explain", "claim-stael")
    assert code == 2 and "`claim-stale`" in error
