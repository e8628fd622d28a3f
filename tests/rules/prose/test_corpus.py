import datetime
from functools import cache

import pytest

from tests.checking import findings_in
from tests.corpus import SHARED, cases, needs_corpus, pages, site_of
from verifier.environment import DEFAULT_DOCS_URL
from verifier.facts.assemble import assemble

pytestmark = needs_corpus


@cache
def facts_of(date, november=False):
    return assemble(
        site_of(pages(date, november)), datetime.date.fromisoformat(date), "live", DEFAULT_DOCS_URL
    )


def prose(files, facts=None):
    found = findings_in(files, facts)
    return [(finding.rule, finding.line) for finding in found if finding.rule.startswith("prose-")]


@pytest.mark.parametrize("case", cases("prose"), ids=lambda case: case["id"])
def test_the_labelled_cases(case):
    lines = {finding.line for finding in findings_in(case["files"]) if finding.severity != "note"}
    assert lines == {defect["line"] for defect in case["defects"]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("terminal-sequence.txt", [("prose-incomplete-list", 27)]), ("hooks-never-fired.txt", [])],
)
def test_the_articles(name, expected):
    assert prose({name: (SHARED / "articles" / name).read_bytes()}) == expected


def test_a_false_denial_in_a_real_repository(real_repos):
    text = (real_repos / "dotfiles-fixed" / "GOTCHAS.md").read_bytes()
    assert prose({"GOTCHAS.md": text}) == [("prose-false-denial", 69)]


def test_an_outdated_line_up_against_the_docs_of_its_day(real_repos):
    text = (real_repos / "dotfiles-july" / "GOTCHAS.md").read_bytes()
    assert prose({"GOTCHAS.md": text}, facts_of("2026-07-12")) == [("prose-outdated-model", 68)]


def test_the_newer_format_changes_no_finding_and_no_stated_behaviour(real_repos):
    root = real_repos / "claude-code-best-practice"
    files = {name: (root / name).read_bytes() for name in ("README.md", "best-practice/claude-memory.md")}
    old, new = facts_of("2026-08-22"), facts_of("2026-08-22", november=True)
    assert prose(files, new) == prose(files, old) != []
    stated = [key for key in old.facts if key.startswith("behaviour.")]
    assert [new.value(key) for key in stated] == [old.value(key) for key in stated]
    assert old.value("behaviour.blocking_exit_code") == 2
    assert old.value("behaviour.agent_model.explore") == "inherit"
    assert new.vocabulary.denied.keys() == old.vocabulary.denied.keys() >= {"CLAUDE_MODEL"}
