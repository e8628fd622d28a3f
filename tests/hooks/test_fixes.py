import json

import pytest

from tests.hooks.judging import hook_alarms
from verifier.rules.hooks.examples import command, plugin, project, settings, when

SETTINGS = ".claude/settings.json"


@pytest.fixture
def fixed(repo, verifier):
    """The files after `--fix`, of which a second run changes nothing."""

    def run(files, *options):
        root, results = repo(files), []
        for _ in range(2):
            verifier("check", "--fix", *options)
            results.append({name: (root / name).read_text() for name in files})
        assert results[0] == results[1]
        return results[0]

    return run


def test_a_dormant_command_is_woken_only_when_asked(fixed):
    files = project("PostToolUse", "Write(*.ts)|Edit(*.ts)")
    assert fixed(files) == files


def conditioned(*conditions):
    return [{"type": "command", "if": condition, "command": "make lint"} for condition in conditions]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            project("PostToolUse", "Write(*.ts)|Edit(*.ts)"),
            project("PostToolUse", "Write|Edit", *conditioned("Write(*.ts)", "Edit(*.ts)")),
        ),
        (
            project("PostToolUse", "Write(*.{ts,js})|Bash"),
            project("PostToolUse", "Write|Bash", *conditioned("Write(*.ts)", "Write(*.js)", "Bash")),
        ),
        (project("PostToolUse", "Write(*)|Edit(*)"), project("PostToolUse", "Write|Edit")),
        (project("PreToolUse", "bash(git *)"), project("PreToolUse", "Bash", *conditioned("Bash(git *)"))),
        (
            project("PostToolUse", "Edit|Write", when("Edit(*.ts)")),
            project("PostToolUse", "Edit|Write", when("Edit(*.ts)"), when("Write(*.ts)")),
        ),
        (
            project("PreToolUse", "Bash", when("Bash(git *) || Bash(gh *)")),
            project("PreToolUse", "Bash", when("Bash(git *)"), when("Bash(gh *)")),
        ),
        (project("preToolUse", "edit write", command(type="Command")), project("PreToolUse", "Edit|Write")),
        (project("PostToolUse", ["Edit", "Write"]), project("PostToolUse", "Edit|Write")),
        (project("PreToolUse", "Edit|mcp__db"), project("PreToolUse", "^Edit$|mcp__db__.*")),
        (plugin("PreToolUse", "mcp__db"), plugin("PreToolUse", "mcp__plugin_kiln_db__.*")),
        (
            settings({"PreToolUse": [{"matcher": "Bash", "command": "make lint"}]}),
            project("PreToolUse", "Bash"),
        ),
        (
            settings({"PreToolUse": [{"matcher": "Bash(git *)", **command()}]}),
            project("PreToolUse", "Bash", *conditioned("Bash(git *)")),
        ),
    ],
)
def test_the_repair_is_what_one_would_have_written(fixed, before, after):
    assert fixed(before, "--unsafe-fixes") == after


def test_one_line_stays_one_line(fixed):
    text = '{"hooks": {"PreToolUse": [{"matcher": "%s", "hooks": [%s]}]}}'
    after = fixed({SETTINGS: text % ("Bash(a *)|Bash(b *)", json.dumps(command()))}, "--unsafe-fixes")
    assert after[SETTINGS] == text % ("Bash", json.dumps(conditioned("Bash(a *)", "Bash(b *)"))[1:-1])


def test_front_matter_keeps_its_layout_and_comments(fixed):
    head = "---\nname: x\ndescription: Does x.\nhooks:\n  PostToolUse:\n    - matcher: "
    handler = "        - type: command\n%s          command: |\n            make lint\n"
    tail = "# the end\n---\nBody.\n"
    before = f"{head}'Write(*.ts)|Edit(*.ts)'\n      hooks:\n{handler % ''}{tail}"
    copies = "".join(handler % f'          if: "{tool}(*.ts)"\n' for tool in ("Write", "Edit"))
    after = fixed({".claude/agents/x.md": before}, "--unsafe-fixes")
    assert after == {".claude/agents/x.md": f"{head}'Write|Edit'\n      hooks:\n{copies}{tail}"}


def test_an_example_in_a_block_quote_stays_in_it(fixed):
    shown = f"```json\n{project('PreToolUse', 'Bash(a *)|Bash(b *)')[SETTINGS]}```"
    after = fixed({"README.md": "".join(f"> {line}\n" for line in shown.split("\n"))}, "--unsafe-fixes")
    assert all(line.startswith("> ") for line in after["README.md"].splitlines())
    assert after["README.md"].count('"if"') == 2
    assert hook_alarms(after) == []


@pytest.mark.parametrize(
    "files",
    [
        project("PreToolUse", "Bash(git *)", when("Bash(git push *)")),
        project("PreToolUse", r"Write(.*\.ts)"),
        project("PreToolUse", "Bash", when("Bash(git *) && Bash(* --force)")),
    ],
)
def test_where_the_intent_is_unclear_nothing_is_written(fixed, files):
    assert fixed(files, "--unsafe-fixes") == files
