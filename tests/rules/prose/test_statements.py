"""Short guides, model-written: `wrong.cases` names the rule for each, and `right.cases` must pass."""

import re
from pathlib import Path

import pytest

from tests.checking import findings_in


def cases(name):
    parts = re.split(r"(?m)^===(.*)\n", Path(__file__).with_name(name).read_text("utf-8"))[1:]
    return [
        pytest.param(rule.strip(), text, id=text.strip()[-60:])
        for rule, text in zip(parts[::2], parts[1::2], strict=True)
    ]


def prose_rules(text):
    return {finding.rule for finding in findings_in({"README.md": text}) if finding.rule.startswith("prose-")}


@pytest.mark.parametrize(("rule", "text"), cases("wrong.cases"))
def test_a_wrong_statement_is_found_by_its_rule_alone(rule, text):
    assert prose_rules(text) == {f"prose-{rule}"}


@pytest.mark.parametrize(("rule", "text"), cases("right.cases"))
def test_a_right_or_unrelated_statement_is_left_alone(rule, text):
    assert prose_rules(text) == set()
