"""Which JSON counts as settings, and the faults of the JSON itself."""

import json

import pytest

from tests.corpus import SHARED, needs_corpus, pages
from tests.rules.settings.judging import SETTINGS, found, rules_for

MANIFEST = {".claude-plugin/plugin.json": {"name": "tidy"}}
MISSPELT = {"permissions": {"allow": ["Read"], "denny": []}}


def page(lead, body):
    return f"{lead}\n\n```json\n{body if isinstance(body, str) else json.dumps(body)}\n```\n"


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        ("profiles/strict.json", MISSPELT, "setting-unknown"),
        ("claude/settings.json", {"verbose": 1}, "setting-wrong-type"),
        ("README.md", page("In Claude Code's settings:", {"effortLevel": "max"}), "setting-wrong-value"),
        (
            "install.sh",
            "cat > .claude/settings.json <<'EOF'\n{\"autoMode\": {}}\nEOF\n",
            "setting-ignored-in-scope",
        ),
        ("hook.py", '# In ~/.claude/settings.json:\n# {"verbose": "yes"}\n', "setting-wrong-type"),
        ("settings.json.example", {"cleanupPeriodDays": "7"}, "setting-wrong-type"),
        (
            "a.json",
            {"$schema": "https://json.schemastore.org/claude-code-settings.json", "x": 1},
            "setting-unknown",
        ),
        (
            "README.md",
            page("Like so:", '"permissions": {\n"deny": ["Write(.env)"], // keys\n...\n}'),
            "permission-never-consulted",
        ),
        ("README.md", page("Like so:", '"deny": ["Write(.env)"]'), "permission-never-consulted"),
        ("README.md", page("Add to `~/.claude/settings.json`:", {"mcpServers": {}}), "setting-wrong-file"),
        ("README.md", page("In `.claude/settings.json`:", {"defaultMode": "plan"}), "setting-unknown"),
        (
            "README.md",
            page("Then:", '// .claude/settings.json\n{"autoMode": {}}'),
            "setting-ignored-in-scope",
        ),
        ("README.md", page("Then:", {"env": {"CLAUDE_CODE_MAX_OUTPUT_TOKEN": "1"}}), "env-unknown"),
        (
            "README.md",
            page("## `~/.claude/settings.json`", {"permissions": {"deny": ["Read(/secrets/**)"]}}),
            "permission-path-anchor",
        ),
        (
            "home/.claude.json",
            {"mcpServers": {}, "permissions": {"deny": ["WebFetch"]}},
            "setting-in-global-config",
        ),
        ("profiles/strict.json", '{"permissions": {"deny": ["WebFetch",]}}', "json-syntax"),
    ],
)
def test_settings_are_found_by_their_content(path, content, rule):
    assert rules_for(content, path) == [rule]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("package.json", MISSPELT),
        (".vscode/settings.json", MISSPELT),
        (".gemini/settings.json", {"theme": "GitHub", "sandbox": "docker"}),
        ("app/settings.json", {"theme": "blue", "language": 1, "verbose": "yes", "model": "gpt-5"}),
        ("sass.json", {"outputStyle": 2, "sourceMap": True}),
        ("bot.json", {"fallbackModel": "claude-2.1", "availableModels": ["claude-2.1"], "model": "gpt-5"}),
        ("roles.json", {"permissions": {"allow": ["read", "write"], "owner": "me"}}),
        ("README.md", page("Cursor's CLI:", {"permissions": {"allow": ["Shell(ls)", "Write(src/**)"]}})),
        ("README.md", page("A request to Claude:", {"model": "claude-3-opus-20240229", "max_tokens": 9})),
        ("README.md", page("An MCP server:", {"command": "x", "env": {"ANTHROPIC_API_KEY": "${KEY}"}})),
        ("README.md", page("Not in `.claude/settings.json`:", {"mcpServers": {}})),
        ("README.md", page("The hook in `.claude/settings.json` prints:", {"systemMessage": "hi"})),
        ("README.md", page("❌ Wrong:", MISSPELT)),
        ("README.md", page("Claude's settings:", '"defaultMode": "plan"')),
        (
            "README.md",
            page(
                "Claude's settings:",
                '{"statusLine": {"padding": 2}, "sandbox": ..., "effortLevel": "low|high"}',
            ),
        ),
        ("README.md", page("In `~/.claude/settings.json`:", {"autoMode": {}, "model": "<model>"})),
        (
            "install.sh",
            'cat > ~/.claude/settings.json <<EOF\n{"env": {"A": "$HOME"}, "verbose": "$V"}\nEOF\n',
        ),
        ("settings.jsonc", '{"permissions": {"deny": ["WebFetch"]}} // a comment'),
        (SETTINGS, ""),
        (SETTINGS, '\ufeff{"//": "a", "//": "b"}'),
        (SETTINGS, '{"verbose": {{ cookiecutter.verbose }} }'),
    ],
)
def test_other_json_is_left_alone(path, content):
    assert rules_for(content, path) == []


@pytest.mark.parametrize(
    "path", [SETTINGS, ".mcp.json", "hooks/hooks.json", ".claude-plugin/marketplace.json"]
)
@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ('{\n"//": 1\n"_": 2}', "json-syntax", 3),
        ('{\n"//": 1,\n}', "json-syntax", 2),
        ("{\n// one\n/* two */\n}", "json-syntax", 2),
        ('{"hooks": {"_": 1},\n"hooks": {}}', "json-duplicate-key", 2),
    ],
)
def test_every_loaded_file_is_strict_json(path, text, rule, line):
    assert [(each.rule, each.line) for each in found(MANIFEST | {path: text})] == [(rule, line)]


@needs_corpus
def test_a_file_is_said_to_be_lost_exactly_where_the_client_lost_it():
    recorded = json.loads((SHARED / "client" / "faults.json").read_text())
    rows = next(value for value in recorded.values() if isinstance(value, list))
    ours = (
        "control",
        "wrong_type",
        "env_",
        "bad_",
        "other_schema",
        "line_",
        "trailing",
        "utf8",
        "unknown_top",
    )
    for row in (row for row in rows if row["fault"].startswith(ours)):
        for path, column in (
            (SETTINGS, "good_hooks_in_settings"),
            ("hooks/hooks.json", "good_hooks_in_plugin"),
        ):
            messages = [each.message for each in found(MANIFEST | {path: row["file"]})]
            is_lost = "all lost" in row[column].values()
            assert any("Claude Code drops" in message for message in messages) == is_lost, (
                row["fault"],
                path,
            )


@needs_corpus
def test_the_docs_own_examples_raise_no_error():
    shown = (
        "settings",
        "settings-reference",
        "permissions",
        "sandboxing",
        "model-config",
        "managed-settings",
    )
    files = {
        f"{slug}.md": pages()[slug].replace("> ## Documentation Index", "").replace(" theme={null}", "")
        for slug in shown
    }
    assert {each.rule for each in found(files) if each.severity != "note"} == {"setting-deprecated"}
