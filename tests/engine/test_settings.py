import datetime

import pytest

from tests.checking import alarms_in, bundled_facts, findings_in, report_on
from tests.samples import DEAD_MATCHER, GOOD, SETTINGS, guide, hooks
from verifier.errors import Exit, UsageError

RULE = "matcher-permission-rule"
STAMP = "Verified against the Claude Code docs on 2026-08-20.\n"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("max_age = 3", "unknown key `max_age`; did you mean `max-age`"),
        ("[[overrides]]\npath = ['a']", "did you mean `paths`"),
        ("max-age = 'soon'", "`soon` is not an age"),
        ("exclude = 'a'", "Expected `array`"),
        ("target = 'latest'", "not a version"),
        ("[rules]\nmatcher-permision-rule = 'off'", f"did you mean `{RULE}`"),
        ("strict = ", "line 1|end of document"),
    ],
)
def test_wrong_settings_name_the_cause(settings, message):
    with pytest.raises(UsageError, match=f"verifier.toml: .*({message})"):
        report_on({"verifier.toml": settings})


def test_the_last_override_of_a_path_wins():
    settings = f"""
        [tool.verifier]
        exclude = ["vendor/"]
        rules = {{ {RULE} = "note" }}
        overrides = [
            {{ paths = ["docs/"], rules = {{ {RULE} = "warning" }} }},
            {{ paths = ["docs/old/"], rules = {{ {RULE} = "off" }} }},
        ]
    """
    files = dict.fromkeys(["a.json", "docs/a.json", "docs/old/a.json", "vendor/a.json"], DEAD_MATCHER)
    found = findings_in(files | {"pyproject.toml": settings})
    assert [(each.path, each.severity) for each in found] == [("a.json", "note"), ("docs/a.json", "warning")]


def test_age_limits_come_from_the_path_then_the_option_then_the_settings():
    settings = "max-age = '1y'\n[[overrides]]\npaths = ['old.md']\nmax-age = '2y'\n"
    files = {"verifier.toml": settings, "a.md": STAMP, "old.md": STAMP}
    assert [claim.max_age_days for claim in report_on(files).claims] == [365, 730]
    assert [claim.freshness for claim in report_on(files, max_age_days=1).claims] == ["stale", "fresh"]


def test_old_facts_prove_no_absence_and_are_no_pass():
    later = bundled_facts().docs.date + datetime.timedelta(days=31)
    files = {SETTINGS: hooks(event="BeforeLunch")}
    assert report_on(files).exit_code == Exit.ERRORS
    report = report_on(files, today=later)
    assert ([each.severity for each in report.findings], report.exit_code) == (["warning"], Exit.UNVERIFIED)
    assert report_on({SETTINGS: DEAD_MATCHER}, today=later).exit_code == Exit.ERRORS


@pytest.mark.parametrize(
    "text",
    [
        guide(DEAD_MATCHER, f"<!-- verifier: ignore[{RULE}] shown on purpose -->\n"),
        guide(DEAD_MATCHER, "<!-- verifier: ignore -->\n\n"),
        guide(DEAD_MATCHER) + f"\n<!-- verifier: ignore-file[{RULE}] -->\n",
        guide(DEAD_MATCHER.replace('ts)",', f'ts)", // verifier: ignore[{RULE}]')),
        guide(DEAD_MATCHER.replace('"matcher"', f'// verifier: ignore[{RULE}]\n"matcher"')),
    ],
)
def test_a_comment_suppresses(text):
    report = report_on({"a.md": text})
    assert (report.findings, report.suppressed) == ([], 1)


def test_a_comment_reaches_only_the_next_block():
    text = guide(GOOD, f"<!-- verifier: ignore[{RULE}] -->\n") + guide(DEAD_MATCHER)
    assert alarms_in({"a.md": text}) == ["suppression-unused", RULE]


def test_showing_the_syntax_is_not_a_suppression():
    text = "Write `<!-- verifier: ignore-file -->`.\n\n```html\n<!-- verifier: ignore-file -->\n```\n\n"
    assert alarms_in({"a.md": text + guide(DEAD_MATCHER)}) == [RULE]


def test_the_settings_suppress_in_json_and_an_idle_entry_is_reported():
    entry = f"[[suppress]]\nrule = '{RULE}'\npath = '{SETTINGS}'\ncontaining = '%s'\n"
    found = findings_in({SETTINGS: DEAD_MATCHER, "verifier.toml": entry % "*.ts" + entry % "*.py"})
    assert [(each.rule, each.path, each.line) for each in found] == [
        ("suppression-unused", "verifier.toml", 5)
    ]
