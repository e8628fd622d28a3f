import json

import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from tests.checking import bundled_facts
from tests.hooks.judging import hook_alarms, hook_findings
from verifier.rules.hooks.examples import command, hook, plugin, project, settings, when
from verifier.rules.hooks.matcher import read_matcher

ASK = {"type": "prompt", "prompt": "Is it safe? $ARGUMENTS"}
SCAN = {"type": "mcp_tool", "server": "db", "tool": "scan"}
REVIEWER = "---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n"
GUARD = {"type": "command", "command": 'python3 "$CLAUDE_PROJECT_DIR"/.claude/guard.py', "async": True}
POWERSHELL_GUARD = GUARD | {
    "command": r'& "$env:CLAUDE_PROJECT_DIR\.claude\guard.ps1"',
    "shell": "powershell",
}
DEAD = hook("PreToolUse", "bash")


def fence(value, introduction="", language="json"):
    text = value if isinstance(value, str) else json.dumps(value, indent=2)
    return {"README.md": f"# Setup\n\n{introduction}\n\n```{language}\n{text}\n```\n"}


def front_matter(event, *fields, matcher="Bash"):
    lines = "".join(f"          {field}\n" for field in ("command: make", *fields))
    head = f"---\nname: x\ndescription: Does x.\nhooks:\n  {event}:\n    - matcher: {matcher}\n"
    return f"{head}      hooks:\n        - type: command\n{lines}---\nBody.\n"


FLAGGED = {
    "matcher-wrong-case": [
        project("PreToolUse", "^(Edit|write)$"),
        project("PermissionRequest", "web_fetch"),
        {".claude/agents/x.md": front_matter("PreToolUse", matcher="bash")},
        fence(front_matter("PreToolUse", matcher="bash"), language="yaml"),
        fence(f'"hooks": {json.dumps(DEAD)}'),
        fence(
            f'// add to your settings\n"PreToolUse": {json.dumps(DEAD["PreToolUse"])},\n...', language="jsonc"
        ),
        {"templates/guard.json": json.dumps(DEAD)},
        {"presets.json": json.dumps({"presets": [{"settings": {"hooks": DEAD}}]})},
        {".claude-plugin/plugin.json": json.dumps({"name": "kiln", "hooks": [{"hooks": DEAD}]})},
        {".claude-plugin/marketplace.json": json.dumps({"plugins": [{"name": "kiln", "hooks": DEAD}]})},
    ],
    "matcher-permission-rule": [
        project("PreToolUse", "Bash(git push:*), Bash(gh *)"),
        project("PreToolUse", "Task(Explore)"),
        project("PreToolUse", "WebFetch(domain:example.com)"),
        project("PreToolUse", "MultiEdit(*.py)"),
        fence({"matcher": "Bash(rm *)", "hooks": [command()]}),
        fence({"matcher": "Bash(rm *)", "hooks": [{"command": "make", "...": "..."}]}, "A PreToolUse guard:"),
    ],
    "matcher-expression": [
        fence({"matcher": 'tool == "Bash"', "hooks": [{"command": "make", "...": "..."}]}),
        project("PreToolUse", "tool_name == 'Bash'"),
        project("SessionStart", "source != 'clear'"),
    ],
    "matcher-never-fires": [
        project("PreToolUse", r"Bash|rm\s+-rf"),
        project("PreToolUse", "EndConversation"),
        project("Setup", "|"),
    ],
    "matcher-unknown-tool": [project("PreToolUse", "Edit|DeleteFile"), project("PreToolUse", "^npm.*")],
    "matcher-mcp-server": [project("PreToolUse", "^mcp__db$"), project("PreToolUse", "mcp_db_.*")],
    "matcher-ignored": [
        project("Stop", "Bash"),
        project("PostToolBatch", "Edit(*.ts)"),
        project("CwdChanged", "src"),
    ],
    "matcher-invalid-regex": [project("SubagentStop", "*-reviewer"), project("Notification", "*_prompt")],
    "matcher-unknown-value": [
        project("StopFailure", "rate_limit,overloaded"),
        project("SessionEnd", "bypass_permissions_disabled"),
        project("Notification", "permission"),
        project("PreCompact", "Manual"),
        project("SessionStart", "startup|new"),
        project("ConfigChange", r"settings\.json"),
    ],
    "matcher-file-pattern": [
        project("FileChanged", r"^\.env"),
        project("FileChanged", ".env,.envrc"),
        project("FileChanged", "config/app.yml"),
        project("FileChanged", "*"),
        project("FileChanged", None),
    ],
    "matcher-other-name": [
        project("SubagentStart", "explore"),
        project("SubagentStop", "Task"),
        project("Elicitation", "mcp__tickets__.*"),
        plugin("SubagentStop", "reviewer") | {"agents/reviewer.md": REVIEWER},
        project("SubagentStop", "review-agent") | {".claude/agents/review-agent.md": REVIEWER},
    ],
    "hook-mcp-name": [
        project("Stop", None, SCAN | {"tool": "mcp__db__scan"}),
        plugin("PreToolUse", None, when("mcp__db__query")),
        plugin("Stop", None, SCAN),
        project("PreToolUse", "mcp__my_db__.*") | {".mcp.json": '{"mcpServers": {"my-db": {}}}'},
    ],
    "hook-unknown-event": [
        fence({"hooks": hook("PreCommit", None)}),
        fence({"hooks": {"post-edit": "make"}}, "In `.claude/settings.json`:"),
        settings({"hooks": hook("Stop", None)}),
    ],
    "hook-event-outside-hooks": [
        plugin("Stop", None) | {"hooks/hooks.json": json.dumps(hook("Stop", None))},
        {".claude/agents/x.md": front_matter("Stop", matcher='""').replace("hooks:\n  Stop", "Stop")},
    ],
    "hook-event-not-a-list": [settings({"Stop": "make lint"}), settings({"Stop": ["make lint"]})],
    "hook-group-shape": [
        settings({"Stop": [{"hook": command()}]}),
        settings({"Stop": [{"hooks": command()}]}),
        settings({"Stop": [{}]}),
    ],
    "hook-missing-field": [
        project("Stop", None, {"type": "agent", "agent": "reviewer"}),
        project("Stop", None, {"type": "prompt", "command": "Check the work"}),
    ],
    "hook-field-value": [
        project("Stop", None, command(shell="zsh")),
        project("Stop", None, command(command=["make", "lint"])),
        project("Stop", None, command(args="lint")),
        project("Stop", None, command(command="make", args=["-j", 4])),
        project("Stop", None, {**command(), "async": "true"}),
        project("Stop", None, command(timeout=-1)),
    ],
    "hook-unknown-field": [
        project("Stop", None, {**ASK, "async": True}),
        project("Stop", None, {"type": "agent", "prompt": "Check.", "continueOnBlock": True}),
        project("PreToolUse", None, command(matcher="Bash")),
        project("Stop", None, command(enabled=False)),
    ],
    "hook-field-on-group": [settings({"PreToolUse": [{"matchers": "Bash", "hooks": [command()]}]})],
    "hook-type-unsupported": [project("Setup", None, {"type": "http", "url": "https://example.com"})],
    "hook-once-ignored": [{".claude/agents/x.md": front_matter("PreToolUse", "once: true")}],
    "hook-timeout-capped": [plugin("SessionEnd", None, command(timeout=30))],
    "hook-async-guard": [
        project("PreToolUse", "Bash", GUARD) | {".claude/guard.py": "import sys\nsys.exit(2)\n"},
        project("PreToolUse", "Bash", POWERSHELL_GUARD | {"command": "if (Test-Path .lock) { exit 2 }"}),
        project("PreToolUse", "Bash", POWERSHELL_GUARD) | {".claude/guard.ps1": "exit 2\n"},
    ],
    "hook-placeholder": [
        project("PreToolUse", "Bash", ASK | {"prompt": "Is $TOOL_INPUT safe?"}),
        project("Stop", None, command(command="log $ARGUMENTS")),
        project("PreToolUse", "Bash", {"type": "prompt", "prompt": "Is ${tool_input.command} safe?"}),
        project("Stop", None, {"type": "http", "url": "https://example.com/${HOOK_TOKEN}"}),
    ],
    "hook-user-config": [project("Stop", None, command(command="notify", args=["${user_config.channel}"]))],
    "hook-exec-form": [
        project("Stop", None, command(command="node", args=["$CLAUDE_PROJECT_DIR/a.js"])),
        project("Stop", None, command(command="make", args=["lint", "&&", "make"])),
        project("Stop", None, command(command="make", args=[], shell="bash")),
    ],
    "hook-if-several-rules": [project("PreToolUse", "Bash", when("Bash(git *) && !Bash(git status)"))],
    "hook-if-never-matches": [
        project("PreToolUse", None, when(text)) for text in ("Edit(*.ts, *.tsx)", "$CI == true")
    ],
    "hook-url-incomplete": [project("Stop", None, {"type": "http", "url": "/hooks/stop"})],
    "hook-if-pattern": [
        *(
            project("PreToolUse", None, when(each))
            for each in ("Bash(git commit)", "WebFetch(example.com)", "WebSearch(news)", "Edit(src:*)")
        ),
        *(
            project("PreToolUse", "Bash", when(f"Bash({each})"))
            for each in ("curl * | sh", "command:git push*", ":*")
        ),
        project("PreToolUse", "Edit", when("Edit(/Users/me/app/**)")),
        project("PreToolUse", "Read", when("Read($CLAUDE_PROJECT_DIR/.env)")),
    ],
    "hook-if-event": [project("PostToolBatch", None, when("Edit"))],
    "hook-if-outside-matcher": [project("PreToolUse", "mcp__db__.*", when("Bash(psql *)"))],
    "hook-if-misses-tool": [project("PreToolUse", "Bash|PowerShell", when("Bash(rm *)"))],
}

SOUND = {
    "regex in the form of a rule": project(
        "PreToolUse", "Web(Fetch|Search)|Task(Create|Update)|(Multi)?Edit"
    ),
    "many servers": project("PreToolUse", "^(mcp__a__.*|mcp__b__.*|mcp__c__.*|mcp__d__.*|mcp__e__.*)$"),
    "mcp tools in a group": project("PreToolUse", "mcp__github__(create|merge)_.*"),
    "part of an mcp tool's name": project("PreToolUse", ".*delete.*"),
    "powershell in the background": project("PreToolUse", "Bash", POWERSHELL_GUARD)
    | {".claude/guard.ps1": "Get-Date >> calls.log\n"},
    "former tool like a current one": project("PreToolUse", "Read|LS"),
    "quoted bar": project("PreToolUse", "Bash", when('Bash(grep "a|b" *)')),
    "mcp with a plus": project("PreToolUse", "mcp__.+__.+"),
    "empty hooks in front matter": {
        ".claude/agents/x.md": "---\nname: x\ndescription: Does x.\nhooks: []\n---\n"
    },
    "former tool": project("PostToolUse", "Edit|MultiEdit|Write"),
    "former tool in if": project(
        "PostToolUse", "Edit|MultiEdit", when("Edit(*.ts)"), when("MultiEdit(*.ts)")
    ),
    "another agent's tools too": project("PreToolUse", "Bash|bash|apply_patch"),
    "match-all where there is no matcher": project("Stop", "*") | fence({"hooks": hook("Stop", ".*")}),
    "regex on values": project("Notification", ".*_prompt"),
    "custom agent": project("SubagentStop", "db-agent, ^kiln:reviewer$"),
    "dotted file": project("FileChanged", ".envrc|package.json"),
    "filter on watchPaths": settings(hook("FileChanged", r".*\.ts$") | hook("SessionStart", None)),
    "stop in an agent": {".claude/agents/x.md": front_matter("Stop", matcher="x")},
    "once in a command": {".claude/commands/x.md": front_matter("PreToolUse", "once: true")},
    "once in shown front matter": fence(front_matter("PreToolUse", "once: true"), language="yaml"),
    "long test run": project("Stop", None, command(timeout=1800)),
    "labels": settings(
        {"// why": "x", "Stop": [{"id": "a", "// note": "x", "hooks": [command(description="x")]}]}
    ),
    "async logger": project("PreToolUse", "Bash", GUARD) | {".claude/guard.py": "# never exit 2\nprint(1)\n"},
    "inline script": project("Stop", None, command(command="sh", args=["-c", 'cd "$CLAUDE_PROJECT_DIR"'])),
    "path with spaces": project("Stop", None, command(command="C:\\Program Files\\x.exe", args=[])),
    "plugin root with a default": project("Stop", None, command(command="make -C ${CLAUDE_PLUGIN_ROOT:-.}")),
    "both server names": plugin("PreToolUse", "mcp__db__.*|mcp__plugin_kiln_db__.*"),
    "colon in a task": project(
        "PreToolUse", "Bash", when("Bash(npm run test:* --watch)"), when("Bash(command:*)")
    ),
    "folder of the project": project("PreToolUse", "Edit", when("Edit(/src/**)")),
    "shell variable in a prompt": project("Stop", None, ASK | {"prompt": "Was $HOME changed? $ARGUMENTS"}),
    "dot files": project("PreToolUse", "Read", when("Read(.*)"), when("Read(app/(auth)/**)")),
    "template": fence({"hooks": {"EventName": [{"matcher": "ToolPattern", "hooks": [command()]}]}}),
    "placeholders": fence({"hooks": hook("PreToolUse", "<tool name>", command(timeout="{{seconds}}"))}),
    "ellipses": fence('{"hooks": {"Stop": [...], "PreToolUse": [{"matcher": "Bash", ...}], "Setup": ...}}'),
    "abridged handler": fence('{"hooks": {"Stop": [{"hooks": [{"type": "command", ... }]}]}}'),
    "a group alone": fence({"hooks": [command()]}, "In `.claude/settings.json`:"),
    "events alone": fence(hook("Stop", None), "Add to `hooks` in `.claude/settings.json`:"),
    "sketch": fence({"PreToolUse": [{"matcher": "git push", "hooks": ["ask first"]}] * 3}),
    "labelled wrong": fence({"hooks": DEAD}, "Wrong:"),
    "husky": {"package.json": '{"husky": {"hooks": {"pre-commit": "make lint"}}}'},
    "pre-commit": fence(
        "repos:\n  - repo: local\n    hooks:\n      - id: x\n        command: x", language="yaml"
    ),
    "json schema": {"s.json": json.dumps({"properties": {"hooks": {"PreToolUse": {"type": "array"}}}})},
    "schema of a group": {"hooks.schema.json": '{"matcher": {"type": "string"}, "type": {"enum": []}}'},
    "router": {"routes.json": json.dumps([{"matcher": "/api/*", "type": "proxy"}])},
    "gemini": {"a/hooks.json": json.dumps({"hooks": hook("BeforeTool", "write_file")})},
    "gemini by its variable": {
        "a.json": json.dumps({"hooks": hook("SessionEnd", "exit", command(command="$GEMINI_PROJECT_DIR/x"))})
    },
    "cursor": {"a/hooks.json": json.dumps({"version": 1, "hooks": hook("sessionStart", None)})},
    "copilot": {"a.json": json.dumps({"hooks": {"PreToolUse": [{"type": "command", "bash": "x"}]}})},
    "codex by its introduction": fence({"hooks": hook("PreToolUse", "shell")}, "For Codex, write:"),
    "codex by its folder": {"codex/hooks.json": json.dumps({"hooks": hook("PreToolUse", "shell")})},
    "cursor beside settings": fence(
        {"version": 1, "hooks": hook("stop", None)}, "Unlike `.claude/settings.json`:"
    ),
    "manifest with paths": {".claude-plugin/plugin.json": '{"name": "kiln", "hooks": ["./a.json"]}'},
    "empty": settings({"Stop": [], "Setup": [{"hooks": []}]}),
}


@pytest.mark.parametrize(("rule", "files"), [(rule, files) for rule, all in FLAGGED.items() for files in all])
def test_one_mistake_gives_one_finding(rule, files):
    assert hook_alarms(files) == [rule]


@pytest.mark.parametrize("name", SOUND)
def test_sound_config_and_other_tools_hooks_raise_no_alarm(name):
    assert hook_alarms(SOUND[name]) == []


@pytest.mark.parametrize(
    "matcher",
    [r"^(\w+)+!$", "(.*)*x", ".*" * 40 + "!", "(|)" * 60 + "!", "(" * 900 + ")" * 900, r"(.*)(.*)\1!"],
)
def test_a_regex_that_may_never_finish_is_not_run_and_is_not_passed(matcher):
    assert [finding.rule for finding in hook_findings(project("PreToolUse", matcher))] == [
        "matcher-unchecked"
    ]


@pytest.mark.parametrize(
    ("files", "before", "since"),
    [
        (project("PreToolUse", "Edit, Write"), "2.1.190", "2.1.191"),
        (project("SubagentStop", "db-agent"), "2.1.194", "2.1.195"),
        (project("DirectoryAdded", None), "2.1.218", "2.1.219"),
        (project("Notification", "agent_completed"), "2.1.197", "2.1.198"),
        (project("Stop", None, SCAN), "2.1.117", "2.1.118"),
        (project("Stop", None, command(command="make", args=[])), "2.1.138", "2.1.139"),
    ],
)
def test_a_target_lacks_what_came_after_it(files, before, since):
    assert hook_alarms(files, target=before) == ["hook-too-new"]
    assert hook_alarms(files, target=since) == []


@limits(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"()[]|*+.,^$ \\", "Bash", "edit", "Bash(*)", "mcp__", "db", "(?!"]), max_size=6
    )
)
def test_no_matcher_that_fires_is_called_dead(parts):
    facts, text = bundled_facts(), "".join(parts)
    calls = [*facts.names("tools.names"), "mcp__db__edit", "mcp__edit__db"]
    errors = [each.message for each in hook_findings(project("PreToolUse", text)) if each.severity == "error"]
    if any("never fires" in message for message in errors):
        assert not read_matcher(text, "PreToolUse", facts).fires_on(calls)


def test_rules_joined_by_two_bars_fire_on_everything():
    (finding,) = hook_findings(project("PreToolUse", "Bash(git *) || Bash(gh *)"))
    assert finding.message.endswith("fire on every tool")


def test_the_finding_underlines_the_matcher():
    (finding,) = hook_findings(project("PreToolUse", "bash"))
    assert finding.excerpt[finding.column - 1 : finding.end_column - 1] == '"bash"'


KEYS = st.sampled_from(
    [
        "hooks",
        "hook",
        "matcher",
        "type",
        "command",
        "args",
        "if",
        "timeout",
        "headers",
        "input",
        "server",
        "url",
        "model",
        "PreToolUse",
        "FileChanged",
        "SessionStart",
        "SubagentStop",
    ]
)
WORDS = st.text("()[]{}|*.,\\^$ ?Ba_-", max_size=8) | st.sampled_from(
    ["command", "http", "mcp_tool", "prompt", "Bash(x)", "mcp__"]
)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=6,
)
MEMBERS = st.dictionaries(KEYS, VALUES, max_size=4)


@limits(max_examples=150)
@given(KEYS, WORDS | VALUES, MEMBERS, WORDS)
def test_any_value_anywhere_gives_findings_inside_the_file(event, matcher, members, kind):
    value = {"hooks": {event: [{"matcher": matcher, "hooks": [{"type": kind, **members}]}, members]}}
    files = {".claude/settings.json": json.dumps(value), **fence(json.dumps(value))}
    for finding in hook_findings(files, target="2.0.0"):
        assert finding.message
        assert finding.column <= len(finding.excerpt)
