"""Any value may have any type, and the docs may say nothing."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.checking import bundled_facts, findings_in
from tests.rules.components.test_faults import FAULTS
from verifier.rules.components.examples import json_file

SCHEMAS = ("skills", "agents", "plugins", "plugins.option", "marketplace", "marketplace.entry", "mcp")
NAMES = sorted(
    {name.split(".")[-1] for schema in SCHEMAS for name in bundled_facts().names(f"{schema}.fields")}
)
WORDS = [
    "",
    " ",
    ".",
    "./",
    "..",
    "/",
    "\0",
    "a",
    "./a.md",
    "github",
    "http",
    "fork",
    "${",
    "mcp__",
    "Bash(",
    "a:b",
]
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1.5, *WORDS]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=5,
)
OBJECTS = st.dictionaries(st.sampled_from(NAMES), VALUES, min_size=8, max_size=25)


@settings(max_examples=40)
@given(OBJECTS, VALUES)
def test_no_value_raises(fields, value):
    front_matter = (
        "---\n" + "".join(f"{name}: {json.dumps(each)}\n" for name, each in fields.items()) + "---\n"
    )
    entries = [fields, value, fields | {"source": "./"}, {"source": fields | {"source": "github"}}]
    files = (
        json_file(".claude-plugin/plugin.json", fields)
        | json_file(".claude-plugin/marketplace.json", fields | {"plugins": entries})
        | json_file(".mcp.json", {"mcpServers": {"a": fields, "b": value}})
        | json_file("web/.mcp.json", value)
        | json_file(".lsp.json", {"a": fields})
        | json_file(".claude/settings.json", {"permissions": value, "agent": value})
        | dict.fromkeys(
            ("agents/a.md", ".claude/agents/a.md", "skills/a/SKILL.md", ".claude/rules/a.md"), front_matter
        )
    )
    for finding in findings_in(files, target="2.0.0"):
        assert 1 <= finding.line <= files[finding.path].count("\n") + 1


def test_no_name_is_unknown_where_the_docs_give_no_names():
    facts = replace(bundled_facts(), facts={})
    for rule in ("component-field-unknown", "component-field-value", "component-tool-unknown"):
        for files, _ in FAULTS[rule]:
            assert rule not in [finding.rule for finding in findings_in(files, facts)]
