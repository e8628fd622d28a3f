"""The rules against what Claude Code really did."""

import pytest

from tests.checking import bundled_facts
from tests.corpus import needs_corpus
from tests.hooks.judging import client, hook_findings
from verifier.rules import observed
from verifier.rules.hooks.examples import command, project, when
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.tool_names import tool_aliases

pytestmark = needs_corpus
MATCHERS, IFS, FAULTS = client("matchers"), client("ifs"), client("faults")
# Sound, and silent only because the trial had no such server, file or command.
OTHER_SERVERS = {"mcp__my_server__.*", "mcp__my_server__get_thing"}
OTHER_CALLS = {"Edit(src/**)", "Edit(*.ipynb)", "Bash(git push *)"}
FAILS_OPEN = ["Bash echo $(date)"]


def test_the_evaluator_agrees_on_every_matcher():
    facts = bundled_facts()
    assert len(MATCHERS["rows"]) == 143
    for row in MATCHERS["rows"]:
        matcher = read_matcher(row["matcher"] or "", "PreToolUse", facts)
        fired = matcher.fires_on(MATCHERS["tools_called"], tool_aliases(facts))
        assert (fired, matcher.kind == "invalid") == (row["fires_on"], row["invalid_regex"]), row


def test_every_matcher_that_fired_on_nothing_is_reported_once_and_no_live_one_is_called_dead():
    for row in MATCHERS["rows"]:
        found = hook_findings(project("PreToolUse", row["matcher"]))
        if row["fires_on"]:
            assert not any("never fires" in finding.message for finding in found), row
        elif row["matcher"] not in {*OTHER_SERVERS, "[]"}:
            assert len(found) == 1, row


@pytest.mark.parametrize("row", IFS["rows"], ids=lambda row: f"{row['event']} {row['matcher']} {row['if']}")
def test_an_if_is_reported_when_it_missed_its_calls(row):
    handler = command() if row["if"] is None else when(row["if"])
    found = {finding.rule for finding in hook_findings(project(row["event"], row["matcher"], handler))}
    is_dead = row["fires_on"] in ([], FAILS_OPEN) and row["if"] not in OTHER_CALLS
    assert bool(found - {"hook-if-misses-tool", "matcher-ignored"}) == is_dead
    assert ("hook-if-misses-tool" in found) == (row["matcher"] == "Edit|Write")


NOT_HOOK_CONFIG = ("wrong_type", "bad_", "line_comment", "trailing_comma", "utf8_bom", "duplicate")


@pytest.mark.parametrize(
    "row",
    [row for row in FAULTS["rows"] if not row["fault"].startswith(NOT_HOOK_CONFIG)],
    ids=lambda row: row["fault"],
)
@pytest.mark.parametrize("home", ["settings", "plugin"])
def test_a_finding_names_exactly_the_versions_that_lost_the_file(row, home):
    files = {".claude/settings.json": row["file"]}
    if home == "plugin":
        files = {"hooks/hooks.json": row["file"], ".claude-plugin/plugin.json": '{"name": "kiln"}'}
    said = " ".join(finding.message for finding in hook_findings(files) if " drops " in finding.message)
    outcomes = row[f"good_hooks_in_{home}"]
    assert {version: "all lost" if version in said else "kept" for version in outcomes} == outcomes


@pytest.mark.parametrize(
    ("trial", "fault"),
    [
        ("line_comment", "comment"),
        ("trailing_comma", "trailing comma"),
        ("utf8_bom", "bom"),
        ("unknown_top_level_key", "unknown setting"),
        ("wrong_type_model", "wrong setting type"),
        ("bad_defaultMode", "wrong setting value"),
        ("env_number", "number in env"),
        ("bad_deny_rule", "malformed permission rule"),
    ],
)
def test_the_losses_outside_hooks_are_those_of_the_trials(trial, fault):
    (row,) = (row for row in FAULTS["rows"] if row["fault"] == trial)
    for kind, column in (("settings", "good_hooks_in_settings"), ("plugin-hooks", "good_hooks_in_plugin")):
        assert observed.lost_on(fault, kind) == tuple(
            v for v, seen in row[column].items() if seen == "all lost"
        )


def test_the_hook_variables_are_those_of_the_trials():
    trials = client("hook-environment")
    seen = {name for version in observed.VERSIONS for names in trials[version].values() for name in names}
    assert seen == observed.HOOK_VARIABLES | observed.PLUGIN_HOOK_VARIABLES
