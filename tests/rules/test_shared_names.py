"""Rules on different kinds of config judge and word a name alike."""

import pytest

from tests.checking import findings_in
from verifier.rules.components.examples import agent, plugin
from verifier.rules.hooks.examples import project, when
from verifier.rules.settings.permissions import rules

NAMING_A_TOOL = {
    "matcher": lambda tool: project("PreToolUse", tool),
    "regex": lambda tool: project("PreToolUse", f"^{tool}$"),
    "if": lambda tool: project("PreToolUse", None, when(tool)),
    "permission": lambda tool: rules(deny=[tool]),
    "subagent": lambda tool: agent(f"tools: Read, {tool}"),
}


@pytest.mark.parametrize("place", NAMING_A_TOOL)
def test_a_real_tool_that_the_docs_do_not_list_passes_and_an_invented_one_does_not(place):
    assert findings_in(NAMING_A_TOOL[place]("StructuredOutput")) == []
    assert [each.severity for each in findings_in(NAMING_A_TOOL[place]("StructuredInput"))] == ["warning"]


def test_null_takes_no_article():
    (finding,) = findings_in(plugin(author=None))
    assert finding.message.startswith("`author` is null and must be an object")
