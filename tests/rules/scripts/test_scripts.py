"""Scripts in varied styles, model-written and model-labelled. Each follows `=== RULE EVENT MATCHER KIND`."""

from pathlib import Path

import pytest

from tests.checking import findings_in
from verifier.rules.hooks.examples import command, project

INTERPRETERS = {"sh": "bash", "py": "python3", "js": "node"}


def cases(name):
    for case in ("\n" + Path(__file__).with_name(name).read_text()).split("\n=== ")[1:]:
        head, _, text = case.partition("\n")
        yield pytest.param(*head.split(), text, id=head)


def repository(event, matcher, kind, text):
    matcher = None if matcher == "-" else matcher
    if kind == "inline":
        return project(event, matcher, command(command=text.strip()))
    path = f".claude/hooks/hook.{kind}"
    line = f'{INTERPRETERS[kind]} "$CLAUDE_PROJECT_DIR"/{path}'
    return project(event, matcher, command(command=line)) | {path: text + "\n"}


@pytest.mark.parametrize(
    ("rule", "event", "matcher", "kind", "text"), [*cases("wrong.txt"), *cases("right.txt")]
)
def test_a_script_gets_the_one_finding_of_its_label(rule, event, matcher, kind, text):
    found = findings_in(repository(event, matcher, kind, text))
    alarms = [each.rule for each in found if each.severity != "note" and "matcher" not in each.rule]
    assert alarms == ([] if rule == "-" else [rule])
