"""The baseline, --changed-since, --fix and the API."""

import datetime
import json
from pathlib import Path

import pytest

import verifier as api
from tests.git import git
from tests.samples import DEAD_MATCHER, GOOD, SETTINGS, guide, hooks
from verifier import environment

BASELINE = "claims/baseline.jsonl"


@pytest.fixture(autouse=True)
def day(monkeypatch):
    """The day of the bundled facts, until a test moves it."""

    def set_to(date):
        monkeypatch.setattr(environment, "now", lambda: datetime.datetime.fromisoformat(f"{date}T12:00Z"))

    set_to("2026-08-22")
    return set_to


def rules(verifier, *options):
    return [
        each["rule"] for each in json.loads(verifier("check", "--format", "json", *options)[1])["findings"]
    ]


def test_a_known_finding_survives_a_move_but_a_copy_is_new(repo, verifier):
    repo({"a.md": guide(DEAD_MATCHER)})
    assert verifier("check")[0] == 1
    verifier("baseline")
    repo({"a.md": guide(DEAD_MATCHER.replace("  ", "\t"), "More\n\ntext.\n\n")})
    code, out, _ = verifier("check")
    assert code == 0 and "1 in the baseline" in out
    assert verifier("check", "--no-baseline")[0] == 1
    repo({"a.md": guide(DEAD_MATCHER) * 2})
    assert rules(verifier) == ["matcher-permission-rule"]


def test_a_known_claim_that_goes_stale_or_false_still_fails(repo, verifier, day):
    stamp = "Verified against the Claude Code docs on 2026-07-01.\n"
    repo({"a.md": stamp, "b.md": "<!-- docs-claim: hooks.events has @below -->\n\n- Stop\n"})
    verifier("baseline")
    assert rules(verifier) == []
    day("2026-12-01")
    repo({"b.md": "<!-- docs-claim: hooks.events lacks @below -->\n\n- Stop\n"})
    assert {"claim-stale", "claim-contradicted"} <= set(rules(verifier))


def test_pruning_drops_what_was_mended_and_adds_nothing(repo, verifier, day):
    root = repo({"a.json": DEAD_MATCHER, "b.json": DEAD_MATCHER})
    verifier("baseline")
    repo({"a.json": GOOD, "c.json": DEAD_MATCHER})
    assert "0 added, 1 dropped" in verifier("baseline", "--prune")[1]
    assert [json.loads(line)["path"] for line in (root / BASELINE).read_text().splitlines()] == ["b.json"]
    day("2027-01-01")
    assert verifier("baseline", "--prune")[0] == 3


@pytest.mark.parametrize(
    "save", [lambda data: data, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")]
)
def test_a_baseline_of_the_first_format_opens(repo, verifier, save):
    first = (Path(__file__).parents[1] / "fixtures/baseline-1.jsonl").read_bytes()
    repo({SETTINGS: DEAD_MATCHER, BASELINE: save(first)})
    assert verifier("check")[0] == 0


@pytest.mark.parametrize(
    ("line", "cause"), [('{"format": 2}', "newer verifier"), ("<<<<<<< HEAD", "merge conflict")]
)
def test_a_baseline_that_cannot_be_used_is_refused_and_kept(repo, verifier, line, cause):
    root = repo({SETTINGS: DEAD_MATCHER, BASELINE: line})
    for command in ("check", "baseline"):
        code, _, error = verifier(command)
        assert code == 2 and cause in error and f"{BASELINE}:1" in error
    assert (root / BASELINE).read_text() == line


def test_changed_since_keeps_only_what_the_branch_touched(repo, verifier):
    root = repo({"old.json": DEAD_MATCHER, "edited.json": GOOD, "theirs.json": DEAD_MATCHER})
    git(root, "init"), git(root, "add", "."), git(root, "commit", "-m", "start"), git(root, "branch", "work")
    repo({"theirs.json": GOOD})
    git(root, "commit", "-am", "main moves on"), git(root, "switch", "work")
    assert verifier("check", "--changed-since", "main")[0] == 0
    repo({"edited.json": DEAD_MATCHER, "new ü.json": DEAD_MATCHER})
    report = json.loads(verifier("check", "--changed-since", "main", "--format", "json")[1])
    assert [each["path"] for each in report["findings"]] == ["edited.json", "new ü.json"]
    code, _, error = verifier("check", "--changed-since=--output=x")
    assert code == 2 and "finds no commit" in error


@pytest.mark.parametrize(("values", "rule"), [('["Lunch"]', "claim-contradicted"), (None, "claim-invalid")])
def test_changed_since_keeps_a_claim_whose_values_the_branch_touched(repo, verifier, values, rule):
    root = repo({"a.md": "<!-- docs-claim: hooks.events has @events.json -->\n", "events.json": '["Stop"]'})
    git(root, "init"), git(root, "add", "."), git(root, "commit", "-m", "start")
    assert rules(verifier, "--changed-since", "HEAD") == []
    repo({"events.json": values}) if values else (root / "events.json").unlink()
    assert rules(verifier, "--changed-since", "HEAD") == [rule]


def test_a_tests_fixture_is_reported_only_when_asked_for(repo, verifier):
    git(repo({f"tests/fixtures/dead/{SETTINGS}": DEAD_MATCHER}), "init")
    assert rules(verifier) == []
    assert rules(verifier, "tests/fixtures/dead") == rules(verifier, "tests/fixtures") != []
    assert rules(verifier, ".", "tests/fixtures") == rules(verifier, "tests/fixtures", ".") != []
    [rule] = rules(verifier, "tests/fixtures")
    repo({"verifier.toml": f'[[suppress]]\nrule = "{rule}"\npath = "tests/**"\n'})
    assert rules(verifier) == []


def test_a_fix_that_wakes_a_command_is_applied_only_when_asked(repo, verifier):
    before = hooks("Write(*.ts)|Edit(*.ts)").replace("\n", "\r\n").encode()
    path = repo({SETTINGS: before}) / SETTINGS
    path.chmod(0o640)
    assert verifier("check", "--fix")[0] == 1 and path.read_bytes() == before
    assert verifier("check", "--fix", "--unsafe-fixes")[0] == 0
    after = path.read_bytes()
    [group] = json.loads(after)["hooks"]["PreToolUse"]
    assert [handler["if"] for handler in group["hooks"]] == ["Write(*.ts)", "Edit(*.ts)"]
    assert after.count(b"\n") == after.count(b"\r\n") and path.stat().st_mode & 0o777 == 0o640
    assert "Repaired 0 files" in verifier("check", "--fix", "--unsafe-fixes")[2]


def test_diff_writes_nothing_and_is_the_patch_that_fix_applies(repo, verifier):
    root = repo({"a.md": guide(DEAD_MATCHER).rstrip()})
    code, patch, _ = verifier("check", "--diff", "--unsafe-fixes")
    assert code == 1 and (root / "a.md").read_text() == guide(DEAD_MATCHER).rstrip()
    verifier("check", "--fix", "--unsafe-fixes")
    (root / "fix.patch").write_text(patch)
    git(root, "apply", "--reverse", "fix.patch")
    assert (root / "a.md").read_text() == guide(DEAD_MATCHER).rstrip()


def test_exit_code_options(repo, verifier, day):
    repo({"a.md": "<!-- docs-claim: hooks.events has Stop -->\n"})
    assert [
        verifier("check", *options)[0] for options in ([], ["--strict"], ["--strict", "--exit-zero"])
    ] == [0, 1, 0]
    day("2027-01-01")
    assert [verifier("check", *options)[0] for options in ([], ["--allow-unverified"])] == [3, 0]
    assert verifier("check", "--allow-unverified", "--strict")[0] == 1


def test_the_api_gives_the_report(repo):
    repo({SETTINGS: DEAD_MATCHER})
    report = api.check()
    assert [(each.rule, each.path, each.line) for each in report.errors] == [
        ("matcher-permission-rule", SETTINGS, 5)
    ]
    assert "\x1b" not in api.render(report) and json.loads(api.render(report, "json"))["schema"] == 1
    with pytest.raises(api.VerifierError, match="not an age"):
        api.check(max_age="soon")
    assert api.check(as_of="2026-08-23").today == datetime.date(2026, 8, 23)
    with pytest.raises(api.VerifierError, match="yesterday"):
        api.check(as_of="yesterday")
