"""Where a script stands, who runs it, and how."""

import json

import pytest

from tests.checking import alarms_in, findings_in
from verifier.rules.hooks.examples import command, hook, plugin, project, settings
from verifier.rules.scripts.examples import inline, printing, script

RUN = 'bash "$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh"'
GUARD = "#!/bin/bash\nif jq -r .tool_input.command | grep -q sudo; then\n  echo Blocked >&2\n  exit 1\nfi\n"
BELL = printing("Stop", '{terminalSequence: "\\u0007"}')


def places(files, **options):
    return [(each.rule, each.path, each.line) for each in findings_in(files, **options)]


def with_script(files, text):
    return files | {".claude/hooks/a.sh": text}


@pytest.mark.parametrize(
    "line",
    ["./scripts/a.sh", "uv run .claude/hooks/a.py", 'cd "$CLAUDE_PROJECT_DIR" && node tools/a.js --fix', RUN],
)
def test_a_missing_script_is_reported(line):
    assert alarms_in(inline("Stop", line)) == ["hook-script-missing"]


@pytest.mark.parametrize(
    "line",
    [
        "~/.claude/hooks/a.sh",
        'bash "$HOME/a.sh"',
        "/usr/local/bin/a.sh",
        "node dist/hook.js",
        "./node_modules/.bin/eslint .",
        "./private/a.sh",
        "[ -x ./a.sh ] && ./a.sh",
        "cd $(git rev-parse --show-toplevel)/web && ./a.sh",
        "python3 -m tools.check src/a.py",
        "ruff check src/a.py",
        "../shared/a.sh",
        "npx @kiln/hooks check",
        "node scripts/check",
        "pwsh -File .claude\\hooks\\a.ps1",
    ],
)
def test_a_script_that_a_checkout_may_lack_is_left_alone(line):
    assert alarms_in(inline("Stop", line) | {".gitignore": "private/\n"}) == []


def test_a_template_may_name_a_script_that_its_user_brings():
    (text,) = inline("Stop", RUN).values()
    assert (
        alarms_in({"templates/web/.claude/settings.json": text, "README.md": f"```json\n{text}```\n"}) == []
    )


def test_a_plugin_may_run_a_script_of_the_users_project():
    assert alarms_in(plugin("Stop", None, command(command="./gradlew check"))) == []


def test_exec_form_leads_to_the_script():
    files = project(
        "PreToolUse", "Bash", command(command="bash", args=["${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh"])
    )
    assert places(with_script(files, GUARD)) == [("hook-guard-exit-status", ".claude/hooks/a.sh", 4)]


def test_a_skills_script_is_not_found_from_the_skills_folder():
    front = "name: a\ndescription: Checks\n"
    front += "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: ./a.sh}"
    files = {".claude/skills/a/SKILL.md": f"---\n{front}\n---\nCheck.\n", ".claude/skills/a/a.sh": "date\n"}
    (found,) = findings_in(files)
    assert found.help == 'write `"${CLAUDE_PROJECT_DIR}/.claude/skills/a/a.sh"`'


def test_the_command_may_turn_a_failure_into_exit_2():
    assert alarms_in(with_script(inline("PreToolUse", f"{RUN} || exit 2", "Bash"), GUARD)) == []


def test_a_shared_script_is_wrong_only_if_it_is_wrong_for_all():
    run, text = command(command=RUN), "jq -r .prompt >> log\n"
    local = {".claude/settings.local.json": json.dumps({"hooks": hook("UserPromptSubmit", None, run)})}
    both = settings(hook("Stop", None, run) | hook("SessionEnd", None, run))
    assert alarms_in(with_script(both, text)) == ["hook-input-field"]
    assert alarms_in(with_script(both | local, text)) == []


def test_a_variable_may_come_from_the_settings_or_the_command():
    text = 'wc "$FILE" >> log\n'
    assert alarms_in(with_script(inline("PostToolUse", RUN), text)) == ["hook-variable-not-set"]
    assert alarms_in(with_script(inline("PostToolUse", f"FILE=a {RUN}"), text)) == []
    files = settings(hook("PostToolUse", None, command(command=RUN)), env={"FILE": "a"})
    assert alarms_in(with_script(files, text)) == []


def test_a_value_is_reported_where_it_was_built():
    lines = ["s=$(printf '\\033]52;c;aGk=\\007')", "", "", "jq -n --arg s \"$s\" '{terminalSequence: $s}'"]
    assert places(script("Stop", *lines)) == [("hook-terminal-sequence", ".claude/hooks/hook.sh", 2)]


@pytest.mark.parametrize(
    ("introduction", "found"),
    [
        ("A `PreToolUse` hook for Claude Code:", [("hook-guard-exit-status", "guide.md", 7)]),
        ("A hook for Claude Code:", [("hook-guard-exit-status", "guide.md", 7)]),
        ("Wrong:", []),
        ("A `PreToolUse` hook for Codex:", []),
    ],
)
def test_a_fenced_script(introduction, found):
    assert places({"guide.md": f"{introduction}\n\n```bash\n{GUARD}```\n"}) == found


def test_a_fence_takes_its_event_from_the_config_beside_it():
    (config,) = inline("Stop", RUN).values()
    text = f"```json\n{config}```\n\nSave as `a.sh`:\n\n```bash\n#!/bin/bash\njq -r .prompt >> log\n```\n"
    assert alarms_in({"guide.md": text}) == ["hook-input-field"]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("hooks/a.sh", GUARD, ["hook-guard-exit-status"]),
        ("hooks/a.sh", "#!/bin/sh\n# Claude Code Stop hook\nprintf '\\a' >/dev/tty\n", ["hook-no-terminal"]),
        (".cursor/hooks/a.sh", GUARD, []),
        ("tests/a.sh", GUARD, []),
        ("githooks/pre-commit", "#!/bin/sh\n# Git hook. Stop on errors.\nread a </dev/tty\nexit 1\n", []),
        (
            "install.sh",
            "#!/bin/sh\n# Installs the Claude Code PreToolUse hook\nread a </dev/tty\ncp $1 .\n",
            [],
        ),
        ("status.sh", "#!/bin/sh\n# Claude Code status line\njq -r .model.display_name\n", []),
    ],
)
def test_a_script_that_nothing_runs(path, text, found):
    assert alarms_in({path: text}) == found


def test_the_target_decides_between_the_terminal_and_the_field():
    tty = inline("Stop", "printf '\\a' > /dev/tty")
    assert alarms_in(tty, target="2.1.100") == []
    assert alarms_in(BELL, target="2.1.140") == ["hook-script-too-new"]
    assert alarms_in(BELL, target="2.1.141") == []


@pytest.mark.parametrize(
    ("run", "severities"),
    [
        ("claude -p Review --settings .claude/settings.json", ["warning"]),
        ("claude \\\n      --print Review", ["note"]),
        ("claude --bare -p Review", []),
        ("mkdir -p .claude", []),
    ],
)
def test_a_sequence_in_a_headless_job(run, severities):
    job = {".github/workflows/a.yml": f"steps:\n  - run: |\n      {run}\n"}
    assert [each.severity for each in findings_in(BELL | job)] == severities


def test_a_job_that_writes_its_own_hook():
    text = (
        """#!/bin/sh\necho "echo '{\\"terminalSequence\\": \\"\\u0007\\"}'" > bell.sh\nclaude -p Review\n"""
    )
    assert places({"ci.sh": text}) == [("hook-terminal-sequence-headless", "ci.sh", 2)]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (inline("PostToolUse", "npx tsc --noEmit 2>&1 | head -20", "Edit"), ["hook-message-unseen"]),
        (inline("SessionStart", "git log --oneline | head -5"), []),
        (inline("UserPromptSubmit", 'echo "$CLAUDE_EFFORT"'), ["hook-variable-not-given"]),
        (printing("Stop", '{stopReason: "Done"}'), ["hook-output-ignored"]),
        (script("Stop", """make test >&2 || echo '{"decision": "block"}'"""), ["hook-output-value"]),
        (printing("SessionStart", '{decision: "block", reason: "No"}'), ["hook-output-ignored"]),
        (printing("WorktreeCreate", '{hookSpecificOutput: {worktreePath: "/a"}}'), ["hook-json-unread"]),
        (
            script(
                "Elicitation",
                """jq -n '{hookSpecificOutput: {hookEventName: "Elicitation", action: "cancel"}}'""",
                "exit 2",
            ),
            ["hook-json-unread"],
        ),
        (
            script(
                "PreToolUse",
                "case $(jq -r .tool_input.file_path) in src/*) date >>log;; esac",
                matcher="Edit",
            ),
            ["hook-input-value"],
        ),
    ],
)
def test_what_depends_on_the_event(files, found):
    assert alarms_in(files) == found


@pytest.mark.parametrize(
    "line", ['wc "${tool_input.file_path}"', "wc {{tool_input.file_path}}", "wc $ARGUMENTS"]
)
def test_a_placeholder_is_reported_once(line):
    assert alarms_in(inline("PostToolUse", line, "Edit")) == ["hook-placeholder"]


def test_a_header_that_mentions_another_event_does_not_misdirect_the_answer():
    answer = '{hookSpecificOutput: {hookEventName: "PostToolUse", additionalContext: "Noted"}}'
    text = f"#!/bin/sh\n# Notes each edit, for the Stop hook to read\njq -n '{answer}'\n"
    assert alarms_in({".claude/hooks/post-tool-use.sh": text}) == []
    assert alarms_in({".claude/hooks/note.sh": text}) == ["hook-output-event-name"]


@pytest.mark.parametrize(
    ("event", "line", "ending"),
    [
        ("PreToolUse", "bash tools/gone.sh", "the action goes ahead"),
        ("PreToolUse", "python3 tools/gone.py", "blocks the action every time"),
        ("Notification", "python3 tools/gone.py", "fails to start"),
    ],
)
def test_what_a_missing_script_leads_to_depends_on_its_interpreter(event, line, ending):
    [finding] = findings_in(inline(event, line))
    assert finding.message.endswith(ending)


def test_a_mistake_in_a_heredoc_is_shown_on_its_own_line():
    output = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "block"}}
    files = with_script(inline("PreToolUse", RUN), f"cat <<JSON\n{json.dumps(output, indent=2)}\nJSON\n")
    assert places(files) == [("hook-output-value", ".claude/hooks/a.sh", 5)]
