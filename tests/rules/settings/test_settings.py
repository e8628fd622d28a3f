import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.checking import alarms_in, bundled_facts
from tests.rules.settings.judging import SETTINGS, fixed, found, rules_for

COMMAND = {"type": "command", "command": "date"}
FAULTY = {
    "setting-unknown": [
        {"permision": {}},
        {"permissions": {"allowed": []}},
        {"allow": ["Read"]},
        {"allowedTools": ["Read"]},
        {"sandbox.enabled": True},
        {"DISABLE_TELEMETRY": "1"},
        {"sandbox": {"allowedDomains": []}},
        {"statusLine": {"type": "command", "comand": "date"}},
        {"permissions": {"model": "opus"}},
        {"allowedMcpServers": [{"name": "wiki"}]},
    ],
    "setting-wrong-file": [{"mcpServers": {}}, {"diffTool": "terminal"}],
    "setting-removed": [{"ignorePatterns": []}, {"teammateDefaultModel": "opus"}],
    "setting-deprecated": [{"voiceEnabled": True}],
    "setting-wrong-type": [
        {"model": 5},
        {"permissions": ["Read"]},
        {"permissions": {"deny": [7]}},
        {"statusLine": "date"},
        {"enabledPlugins": ["a@b"]},
        {"enabledPlugins": {"a@b": "true"}},
        {"env": ["A=1"]},
        {"attribution": False},
        {"env": {"A": {"b": 1}}},
        {"allowedMcpServers": ["wiki"]},
        {"permissions": {"disableAutoMode": True}},
        {"extraKnownMarketplaces": {"team": {"source": "acme/plugins"}}},
        {"fallbackModel": "sonnet"},
        {"sandbox": True},
        {"permissions": {"additionalDirectories": [{"path": "../docs"}]}},
    ],
    "setting-wrong-value": [
        {"permissions": {"defaultMode": "ask"}},
        {"cleanupPeriodDays": 0},
        {"feedbackSurveyRate": 5},
        {"statusLine": COMMAND | {"type": "static"}},
        {"skillOverrides": {"deploy": "disabled"}},
        {"autoCompactWindow": 80},
        {"worktree": {"baseRef": "main"}},
        {"theme": "solarized"},
    ],
    "setting-missing-member": [
        {"fileSuggestion": {"type": "command"}},
        {"sandbox": {"credentials": {"files": [{"path": "~/.aws"}]}}},
        {"deniedMcpServers": [{"serverName": "a", "serverUrl": "https://a.example.com"}]},
    ],
    "setting-ignored-in-scope": [
        {"allowManagedHooksOnly": True},
        {"autoMode": {"classifyAllShell": True}},
        {"remoteControlAtStartup": True},
        {"forceLoginMethod": "gateway"},
        {"env": {"CLAUDE_CODE_PLUGIN_CACHE_DIR": "/cache"}},
        {"sandbox": {"credentials": {"envVars": [{"name": "TOKEN", "mode": "mask"}]}}},
        {"skipDangerousModePermissionPrompt": True},
        {"allowedMarketplaces": []},
    ],
    "setting-wrong-form": [
        {"permissions": {"additionalDirectories": ["../libs/**"]}},
        {"autoMemoryDirectory": "./memory"},
        {"plansDirectory": "../plans"},
        {"claudeMdExcludes": ["web/CLAUDE.md"]},
    ],
    "setting-overruled": [
        {"model": "opus", "env": {"ANTHROPIC_MODEL": "sonnet"}},
        {"additionalMarketplaces": {}, "extraKnownMarketplaces": {}},
        {"permissions": {"defaultMode": "bypassPermissions", "disableBypassPermissionsMode": "disable"}},
        {"sandbox": {"network": {"allowedDomains": ["a.com"], "deniedDomains": ["a.com"]}}},
    ],
    "setting-marketplace-source": [
        {
            "extraKnownMarketplaces": {
                "a": {"source": {"source": "github", "repo": "https://example.com/a/b"}}
            }
        },
        {"extraKnownMarketplaces": {"a": {"source": {"source": "github", "repo": "acme/*"}}}},
        {"extraKnownMarketplaces": {"team": {"source": {"source": "gitlab", "url": "https://example.com"}}}},
        {"additionalMarketplaces": {"team": {"source": {"source": "github", "url": "https://example.com"}}}},
    ],
    "setting-script-missing": [
        {"statusLine": COMMAND | {"command": 'bash "$CLAUDE_PROJECT_DIR"/.claude/status.sh'}},
        {"apiKeyHelper": "./scripts/key.py"},
        {"statusLine": COMMAND | {"command": "${CLAUDE_PLUGIN_ROOT}/status.sh"}},
    ],
    "env-unknown": [
        {"env": {name: "1"}}
        for name in (
            "CLAUDE_CODE_TURBO",
            "CLAUDE_CODE_DISABLE_TELEMETRY",
            "MAX_THINKING_TOKEN",
            "CLAUDE_MODEL",
            "CLAUDE_CODE_AUTOCOMPACT_PCT_OVERRIDE",
            "alwaysThinkingEnabled",
            "DISABLE_AUTO_UPDATER",
        )
    ],
    "env-removed": [{"env": {"CLAUDE_CODE_REMOTE": "true"}}, {"env": {"CLAUDE_CODE_ENABLE_AUTO_MODE": "1"}}],
    "env-opposite-effect": [{"env": {"DISABLE_ERROR_REPORTING": False}}, {"env": {"FORCE_HYPERLINK": "off"}}],
    "env-wrong-value": [
        {"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "500k"}},
        {"env": {"CLAUDE_CODE_EFFORT_LEVEL": "extreme"}},
        {"env": {"MCP_TIMEOUT": 60}},
        {"env": {"BASH_MAX_TIMEOUT_MS": "10m"}},
        {"env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "0"}},
        {"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "0.8"}},
    ],
    "env-not-expanded": [{"env": {"TOKEN": "${GITHUB_TOKEN}"}}],
    "sandbox-exclusion-too-narrow": [{"sandbox": {"excludedCommands": ["Bash(docker *)"]}}],
    "sandbox-entry-ineffective": [
        {"sandbox": {"filesystem": {"denyWrite": ["/.claude"]}}},
        {"sandbox": {"filesystem": {"denyRead": ["$HOME/.ssh"]}}},
        {"sandbox": {"network": {"allowedDomains": ["::1:443"]}}},
        {"sandbox": {"network": {"allowMachLookup": ["com.*.simulator"]}}},
    ],
    "model-alias-for-id": [
        {"modelOverrides": {"opus": "arn:x"}},
        {"env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": "opus[1m]"}},
    ],
    "model-retired": [
        {"model": "claude-3-5-sonnet-latest"},
        {"fallbackModel": ["claude-opus-4-1"]},
        {"model": "claude-sonnet-4-0"},
        {"env": {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-3-5-haiku-20241022"}},
    ],
    "model-unknown": [
        {"model": name}
        for name in (
            "sonet",
            "Opus 5",
            "opus-4.8",
            "claude-haiku-5",
            "claude-sonnet-4-6-20260101",
            "gpt-5",
            "claude-4-5-sonnet",
            "claude-sonnet",
            "claude-opus-5-latest",
        )
    ],
    "model-behind-alias": [
        {"model": "claude-opus-4-8[1m]"},
        {"env": {"ANTHROPIC_DEFAULT_MODEL": "claude-sonnet-4-6"}},
    ],
}
SOUND = [
    {
        "sandbox": {
            "network": {"allowedDomains": ["[::1]:443", "db:5432"], "allowMachLookup": ["com.apple.*"]}
        }
    },
    {"model": "claude-sonnet-4-5", "env": {"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-5"}},
    {"statusLine": COMMAND | {"command": "bash ~/.claude/status.sh"}, "apiKeyHelper": "cd $KEYS && ./key.sh"},
    {
        "$schema": "./schema.json",
        "// why": "x",
        "permissions": {"_comment": "x", "disableAutoMode": "disable"},
    },
    {
        "env": {
            "PORT": 3000,
            "CI": True,
            "MAX_RETRIES": "3",
            "CLAUDE_NOTIFY_SOUND": "ding",
            "https_proxy": "p",
        }
    },
    {"env": {"OTEL_METRICS_EXPORTER": "otlp", "API_TIMEOUT_MS": "1e6", "DISABLE_AUTOUPDATER": "0"}},
    {"env": {"PASSWORD": "pa$$word", "DISABLE_TELEMETRY": "", "CLAUDE_CODE_SUBAGENT_MODEL": "inherit"}},
    {"sandbox": {"network": {"allowLocalBinding": True}, "excludedCommands": ["git", "git *", "make test"]}},
    {
        "theme": "custom:dracula",
        "remoteControlAtStartup": False,
        "forceLoginOrgUUID": ["a"],
        "language": "nl",
    },
    {"model": "opusplan[1m]", "availableModels": ["claude-opus-4", "claude-sonnet-4-5", "haiku"]},
    {"model": "us.anthropic.claude-3-5-haiku-20241022-v1:0", "effortLevel": "{{ effort }}"},
    {"model": "glm-5", "env": {"ANTHROPIC_BASE_URL": "https://gateway.example.com"}},
    {"modelOverrides": {"claude-opus-4-6": "arn:x"}, "claudeMdExcludes": ["**/web/CLAUDE.md"]},
]


@pytest.mark.parametrize(
    ("rule", "written"), [(rule, each) for rule in FAULTY for each in FAULTY[rule]], ids=str
)
def test_one_mistake_gets_one_finding(rule, written):
    assert rules_for(written) == [rule]


@pytest.mark.parametrize("written", SOUND, ids=str)
def test_sound_settings_pass(written):
    assert rules_for(written) == []


@pytest.mark.parametrize(
    ("written", "help"),
    [
        ({"defaultMode": "plan"}, "move it: the key is `permissions.defaultMode`"),
        ({"permissions": {"model": "opus"}}, "move it to the top level"),
        ({"statusline": COMMAND}, "write `statusLine`"),
        ({"skills": {"count": 3}}, "remove it"),
        ({"sandbox": {"network": {"allow": []}}}, "write `sandbox.network.allowedDomains`"),
    ],
)
def test_the_help_for_an_unknown_key_names_the_real_one(written, help):
    assert [finding.help for finding in found({SETTINGS: written})] == [help]


@pytest.mark.parametrize(
    ("path", "beside", "severities"),
    [
        (SETTINGS, {}, ["error"]),
        ("templates/web/.claude/settings.json", {}, ["warning"]),
        (SETTINGS, {".zshrc": ""}, []),
        ("managed-settings.json", {}, []),
    ],
)
def test_a_scope_is_held_against_a_file_as_firmly_as_it_is_known(path, beside, severities):
    assert [finding.severity for finding in found({path: {"autoMode": {}}} | beside)] == severities


def test_a_variable_that_the_repositorys_hooks_read_is_its_own():
    files = {SETTINGS: {"env": {"CLAUDE_CODE_TEAM": "a"}}, ".claude/hooks/greet.sh": "echo $CLAUDE_CODE_TEAM"}
    assert found(files) == []


@pytest.mark.parametrize(
    ("written", "target", "rules"),
    [
        ({"sandbox": {"credentials": {"files": []}}}, "2.0.0", ["setting-too-new"]),
        ({"sandbox": {"credentials": {"files": []}}}, "2.1.187", []),
        ({"permissions": {"allow": ["Monitor"]}}, "2.1.97", ["setting-too-new"]),
        ({"model": "fable"}, "2.1.100", ["model-too-new"]),
        ({"model": "sonnet"}, "2.1.100", []),
        ({"env": {"CLAUDE_CODE_TOOL_MEMORY_LIMIT": "4G"}}, "2.1.200", ["setting-too-new"]),
        ({"env": {"CLAUDE_CODE_CONNECT_TIMEOUT_MS": "9000"}}, "2.1.185", []),
        ({"includeCoAuthoredBy": False}, "2.0.50", []),
    ],
)
def test_the_target_decides_what_exists(written, target, rules):
    assert rules_for(written, target=target) == rules


def test_models_are_judged_in_front_matter_and_hook_handlers():
    handler = {"type": "prompt", "prompt": "Done?", "model": "claude-3-haiku-20240307"}
    files = {
        ".claude/agents/a.md": "---\nname: a\ndescription: Reviews.\nmodel: claude-3-opus-20240229\n---\n",
        ".claude/commands/b.md": "---\nmodel: inherit\n---\n",
        SETTINGS: {"hooks": {"Stop": [{"hooks": [handler]}]}},
        "blog/post.md": "---\nmodel: claude-3-opus-20240229\n---\n",
    }
    assert [(finding.rule, finding.path) for finding in found(files)] == [
        ("model-retired", ".claude/agents/a.md"),
        ("model-retired", SETTINGS),
    ]


@pytest.mark.parametrize(
    ("text", "mended", "wakes"),
    [
        ('{ "cleanupPeriodDays" : "30" }', '{ "cleanupPeriodDays" : 30 }', False),
        ('{"verbose": "false", "apiKeyHelper": "key"}', '{"verbose": false, "apiKeyHelper": "key"}', True),
        ('{"permissions": {"allow": "Read"}}', '{"permissions": {"allow": ["Read"]}}', True),
        ('{"permissions": {"Deny": []}}', '{"permissions": {"deny": []}}', False),
        ('{"api_key_helper": "key"}', '{"apiKeyHelper": "key"}', True),
        ('{\n\t"model": "opus",\n}', '{\n\t"model": "opus"\n}', False),
        ('{\n  // why\n  "model": "opus" /* a */ // b\n}', '{\n  "model": "opus"\n}', True),
        ('{"hooks": {},}', '{"hooks": {}}', True),
    ],
)
def test_a_fix_mends_the_file_and_says_whether_it_wakes_anything(text, mended, wakes):
    assert fixed(text) == (mended, wakes)
    assert rules_for(mended) == []


def test_with_no_facts_no_name_or_value_is_reported():
    nothing = replace(bundled_facts(), facts={})
    written = {"odd": 1, "effortLevel": 7, "model": "sonet", "env": {"CLAUDE_CODE_ODD": "0"}}
    assert found({SETTINGS: written | {"permissions": {"deny": ["Odd(x)", "Write(x)"]}}}, nothing) == []


NAMES = st.sampled_from(
    sorted({part for key in bundled_facts().names("settings.keys") for part in key.split(".")})
)
TEXTS = st.text("Bash(Read)*:/ ,|mcp_{}$~", max_size=12) | st.sampled_from(
    ["Bash(", "Read(/)", "Edit(!)", "0"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES | TEXTS, inner, max_size=4),
)


@settings(max_examples=60)
@given(st.dictionaries(NAMES, VALUES, max_size=8), st.lists(TEXTS, max_size=8), VALUES)
def test_any_value_anywhere_gives_findings_and_no_crash(written, rules, value):
    written |= {"permissions": {"allow": rules, "deny": rules}, "env": {"MCP_TIMEOUT": value}}
    files = {SETTINGS: written, "README.md": f"```json\n{json.dumps(written)}\n```\n"}
    assert all(finding.message and finding.help for finding in found(files, target="1.0.0"))


@pytest.mark.parametrize(("alias", "severity"), [("Sonnet 5", "warning"), ("Sonnet 4.6", "note")])
def test_only_a_whole_generation_behind_is_a_warning(alias, severity):
    facts, key = bundled_facts(), "models.alias.sonnet"
    facts = replace(facts, facts=facts.facts | {key: replace(facts.get(key), value=alias)})
    assert [each.severity for each in found({SETTINGS: {"model": "claude-sonnet-4-5"}}, facts)] == [severity]


@pytest.mark.parametrize(("value", "severity"), [(True, "note"), (False, "warning")])
def test_a_deprecated_key_at_its_default_is_a_note(value, severity):
    assert [each.severity for each in found({SETTINGS: {"includeCoAuthoredBy": value}})] == [severity]


def test_a_handlers_model_in_front_matter_is_reported_once():
    handler = "{type: prompt, prompt: Is it done, model: claude-3-haiku-20240307}"
    text = f"---\nname: a\ndescription: Reviews.\nhooks:\n  Stop:\n    - hooks: [{handler}]\n---\n"
    assert alarms_in({".claude/agents/a.md": text}) == ["model-retired"]


@pytest.mark.parametrize(("repo", "is_sound"), [("acme/*", True), ("acme/tools-*", False), ("*", False)])
def test_a_policy_takes_a_wildcard_only_for_a_whole_owner(repo, is_sound):
    policy = {"blockedMarketplaces": [{"source": "github", "repo": repo}]}
    assert (rules_for(policy, "managed-settings.json") == []) == is_sound
