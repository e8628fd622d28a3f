"""The examples that stand beside each rule are its first tests."""

import pytest

from tests.checking import alarms_in, findings_in
from verifier.rules.registry import all_rules

each_rule = pytest.mark.parametrize("rule", all_rules().values(), ids=lambda rule: rule.id)


@each_rule
def test_the_bad_example_is_flagged_with_help_and_evidence(rule):
    found = [finding for finding in findings_in(rule.bad, target=rule.target) if finding.rule == rule.id]
    assert found
    assert all(finding.help and finding.evidence.url for finding in found)


@each_rule
def test_the_good_example_passes_every_rule(rule):
    assert alarms_in(rule.good, target=rule.target) == []
    assert rule.id not in [finding.rule for finding in findings_in(rule.good, target=rule.target)]
