"""The shell steps of the CI recipes, run as a runner would, apart from those that install."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.fake_site import FakeSite
from tests.git import git
from tests.samples import DEAD_MATCHER

DEPLOY = Path(__file__).parents[2] / "deploy"
CLAIM = "<!-- docs-claim: hooks.handler_types is command, http, prompt -->\n"
# Says that a pull request is open once one was created.
GH = (
    '#!/bin/sh\ncase "$2" in list) cat "$RUNNER_TEMP/pulls";; create) echo 1 >> "$RUNNER_TEMP/pulls";; esac\n'
)


@pytest.fixture
def runner(repo, tmp_path_factory):
    temp = tmp_path_factory.mktemp("runner")
    (temp / "pulls").touch()
    (temp / "gh").write_text(GH)
    (temp / "gh").chmod(0o755)
    (temp / "verifier-venv").symlink_to(Path(sys.executable).parents[1])
    git(temp, "init", "--bare", "origin")
    root = repo({"guide.md": CLAIM})
    git(root, "init"), git(root, "add", "."), git(root, "commit", "-m", "start")
    git(root, "remote", "add", "origin", temp / "origin"), git(root, "tag", "base")
    return temp


def shell(script, temp, variables):
    path = os.pathsep.join([str(temp), str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "RUNNER_TEMP": str(temp)} | variables
    return subprocess.run(["bash", "-ec", script], env=variables, capture_output=True, text=True)


def run_steps(steps, temp, **expressions):
    """The result of the first step that fails, or else of the last."""
    for step in steps:
        if "run" in step and "Install" not in step["name"]:
            variables = {
                name: expressions.get(name, "" if "${{" in value else value)
                for name, value in step["env"].items()
                if name != "VERIFIER_DB"
            }
            if (done := shell(step["run"], temp, variables)).returncode:
                break
    return done


def recipe(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def test_the_nightly_job_keeps_one_pull_request_and_fails_when_the_docs_move(runner):
    steps, site = recipe("github/verifier-nightly.yml")["jobs"]["stamp"]["steps"], FakeSite()
    with site.served():
        for _ in range(2):
            git(".", "reset", "--hard", "base")
            assert run_steps(steps, runner).returncode == 0
        assert "; verified " in git(runner / "origin", "show", "verifier/stamp:guide.md")
        assert (runner / "pulls").read_text() == "1\n"
        site.handler_types.append("agent")
        done = run_steps(steps, runner)
    assert done.returncode == 1 and "claim-contradicted" in done.stdout and "`agent`" in done.stdout


def test_an_outage_blocks_no_pull_request_but_its_own_mistake_does(runner, repo):
    steps = recipe("github/verifier.yml")["jobs"]["gate"]["steps"]
    done = run_steps(steps, runner, BASE="base")
    assert done.returncode == 0 and "::notice title=could not verify" in done.stdout
    repo({"hooks.json": DEAD_MATCHER})
    assert run_steps(steps, runner, BASE="base").returncode == 1


def test_the_action_fails_on_an_error_and_still_writes_sarif(runner, repo):
    root = repo({"my hooks/hooks.json": DEAD_MATCHER})
    with FakeSite().served():
        steps = recipe("action/action.yml")["runs"]["steps"]
        done = run_steps(steps, runner, CHECKED_PATH="my hooks", MAX_AGE="9d", SARIF="out.sarif")
    assert done.returncode == 1 and "::error file=my hooks/hooks.json" in done.stdout
    assert "matcher-permission-rule" in (root / "out.sarif").read_text()


def test_the_gitlab_job_excuses_an_outage_only_in_a_merge_request(runner, repo):
    repo({"guide.md": "Nothing to claim.\n"})
    [script] = recipe("gitlab/verifier.yml")["verifier"]["script"]
    assert shell(script, runner, {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "base"}).returncode == 0
    assert shell(script, runner, {}).returncode == 3
    assert "could not verify" in Path("verifier.xml").read_text()
