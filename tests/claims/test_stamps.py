"""Self-reported stamps. The cases in stamps.jsonl are model-written and model-labelled."""

import datetime
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.checking import bundled_facts, report_on
from tests.claims.helpers import claims_in, judged
from tests.corpus import cases, needs_corpus
from verifier.claims.model import Stamp
from verifier.facts.model import Change, Snapshot, raw

CASES = [
    json.loads(line) for line in Path(__file__).with_name("stamps.jsonl").read_text("utf-8").splitlines()
]
VERIFIED = "Verified against the Claude Code docs"


def stamps_in(text, path):
    stamps = [claim for claim in claims_in(text, path) if isinstance(claim, Stamp)]
    return [[stamp.place.line, next(iter(stamp.dates), None), stamp.version] for stamp in stamps]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][-50:])
def test_cases(case):
    assert stamps_in(case["text"], case["path"]) == case["stamps"]


@needs_corpus
@pytest.mark.parametrize("case", cases("stamps"), ids=lambda case: case["id"])
def test_cases_of_the_corpus(case):
    found = [stamp for path, text in case["files"].items() for stamp in stamps_in(text, path)]
    assert found == [[stamp["line"], stamp["date"], stamp["version"]] for stamp in case["stamps"]]


@pytest.mark.parametrize(
    ("text", "age", "freshness", "rules"),
    [
        (f"{VERIFIED} on 2026-08-20.", 2, "fresh", []),
        (f"{VERIFIED} on 2026-08-02 (v2.1.220).", 20, "due", ["claim-due"]),
        (f"{VERIFIED} on 2026-05-24.", 90, "due", ["claim-due"]),
        (f"{VERIFIED} on 2026-05-23.", 91, "stale", ["claim-stale"]),
        (f"{VERIFIED} in April 2026.", 114, "stale", ["claim-stale"]),
        (f"{VERIFIED} in August 2026.", 0, "fresh", []),
        ("Tested with Claude Code 2.1.141.", 101, "stale", ["claim-stale"]),
        ("Tested with Claude Code 2.1.300.", None, "fresh", []),
        ("See code.claude.com/docs (accessed 2026-01-01).", 233, "due", ["claim-due"]),
        ("As of Claude Code 2.1.141 hooks can ring the bell.", 101, "due", ["claim-due"]),
        (f"{VERIFIED} on 2026-02-30.", None, "unverified", ["claim-invalid"]),
        (f"{VERIFIED} on 2062-08-02.", None, "unverified", ["claim-invalid"]),
        (f"{VERIFIED} on 2026-08-01 (v2.1.240).", 21, "fresh", ["claim-invalid"]),
    ],
)
def test_ages(text, age, freshness, rules):
    (result,), findings = judged(text)
    assert (result.age_days, result.freshness, [finding.rule for finding in findings]) == (
        age,
        freshness,
        rules,
    )
    assert (result.verdict, result.self_reported) == ("unknown", True)


def test_a_date_after_the_day_asked_for_is_not_in_the_future(clock):
    clock("2026-12-01")
    (result,), findings = judged(f"{VERIFIED} on 2026-10-01.", today="2026-08-22")
    assert (result.age_days, findings) == (0, [])


def test_an_ambiguous_date_is_named_as_such():
    (result,), (finding,) = judged(f"{VERIFIED} on 03/04/2026.")
    assert result.verified == "2026-04-03"
    assert "could be 2026-03-04 or 2026-04-03" in finding.message


def test_limits_come_from_the_settings():
    text = f"{VERIFIED} on 2026-08-02 (v2.1.220)."
    assert judged(text, due_after_releases=50)[0][0].freshness == "fresh"
    assert judged(text, max_age="2w")[0][0].freshness == "stale"


def test_the_reading_list_has_what_touches_the_section_best_first():
    changelog = {
        "2.1.240": ["Fixed a typo near `once`", "Added themes", "Changed `WebFetch` to retry"],
        "2.1.239": ["Removed `asyncRewake` from handlers"],
        "2.1.220": ["Changed `once` before the stamp"],
    }
    day, events = datetime.date(2026, 8, 10), ["Stop", "Setup", "SessionEnd"]
    changes = [Change(day, "hooks.events", events, [*events, "Lunch"]), Change(day, "tools.names", ["A"], [])]
    facts = replace(bundled_facts(), raw_changelog=raw(changelog), raw_changes=raw(changes))
    text = (
        f"## Handlers\n\n{VERIFIED} on 2026-08-02 (v2.1.220).\n\nUse `once` or `asyncRewake` on "
        "`Stop`, `Setup` or `SessionEnd`.\n\n## Tools\n\n`WebFetch`\n"
    )
    (result,), (finding,) = judged(text, Snapshot(facts))
    assert finding.details == [
        "2.1.239: Removed `asyncRewake` from handlers",
        "2026-08-10: `hooks.events` gained `Lunch`",
        "2.1.240: Fixed a typo near `once`",
    ]
    assert result.releases_behind == 19
    assert "verifier pin" in finding.help


@pytest.mark.parametrize(
    ("layout", "verdict"),
    [
        ("## A\n\n{stamp}\n\n### Below\n\n{wrong}", "contradicted"),
        ("## A\n\n{wrong}\n\n## B\n\nText.\n\n---\n{stamp}", "contradicted"),
        ("## A\n\n{stamp}\n\n## B\n\n{wrong}", "unknown"),
    ],
)
def test_an_error_in_its_section_contradicts_a_stamp_however_new(layout, verdict):
    wrong = '```json\n{"hooks": {"PreToolUse": [{"hooks": [{"type": "message"}]}]}}\n```'
    report = report_on({"a.md": layout.format(stamp=f"{VERIFIED} on 2026-08-22.", wrong=wrong)})
    assert [claim.verdict for claim in report.claims] == [verdict]


WORDS = st.sampled_from([
    "Verified", "as of", "Last updated:", "Claude Code", "2.1.220", "2026-08-02", "31/31/2026", "May 2026",
    "|", "\n", "\n\n", "- ", "# ", "//", "`", '"', "(", ")", "ſep 2026", "İ", "---", "  ", "verified:", ". ",
    "https://img.shields.io/badge/a-%ff%0A2026-b",
])  # fmt: skip


@given(st.lists(WORDS, max_size=20), st.sampled_from(["", " "]))
def test_any_text_can_be_judged(words, joint):
    text = joint.join(words)
    for result in judged(text)[0]:
        assert result.verified or result.version
        assert result.excerpt == text.split("\n")[result.line - 1]


def test_a_badge_is_shown_without_repeating_its_alternative_text():
    badge = "![Verified](https://img.shields.io/badge/Verified-Claude_Code_v2.1.200-blue)\n"
    assert [claim.text for claim in report_on({"README.md": badge}).claims] == [
        "Verified Claude Code v2.1.200"
    ]


def test_lines_that_run_on_with_no_full_stop_are_a_stamp_each():
    lines = "".join(f"checked against Claude Code 2.1.{patch}\n" for patch in range(100, 140))
    assert [20, None, "2.1.119"] in stamps_in(lines, "notes.md")


def test_a_stamp_in_a_note_named_after_its_day_is_never_stale():
    text = "Verified against the Claude Code docs on 2026-01-05.\n"
    report = report_on({"2026-01-05-plan.md": text, "guide.md": text})
    assert [claim.freshness for claim in report.claims] == ["due", "stale"]
