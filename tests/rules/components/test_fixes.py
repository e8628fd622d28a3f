"""Mechanical repairs keep the formatting, and leave nothing to report."""

import pytest

from verifier.rules.components.examples import agent, marketplace, plugin, server, skill

URL = "https://tickets.example.com/mcp"
STYLE = {"docs/style.md": "Be brief.\n"}
TEAM = agent(path="team/a.md")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (skill("user_invocable: false # ours"), skill("user-invocable: false # ours")),
        (agent('"allowed-tools": Read'), agent('"tools": Read')),
        (agent("tools: [read, 'web_fetch']"), agent("tools: [Read, 'WebFetch']")),
        (agent("effort: 'High'"), agent("effort: 'high'")),
        ({name: "\n\n" + text for name, text in skill().items()}, skill()),
        (server(url=URL), server(type="http", url=URL)),
        (server(command="a", timeout=1.5), server(command="a", timeout=1500)),
        (server(command="a", env={"A": "x $A_B ${env:C}"}), server(command="a", env={"A": "x ${A_B} ${C}"})),
        (plugin(agents="team/a.md") | TEAM, plugin(agents="./team/a.md") | TEAM),
        (marketplace({"source": "p/q"}) | plugin("p/q/"), marketplace({"source": "./p/q"}) | plugin("p/q/")),
        (
            {".claude/CLAUDE.md": "@docs/style.md\n"} | STYLE,
            {".claude/CLAUDE.md": "@../docs/style.md\n"} | STYLE,
        ),
    ],
)
def test_a_fix_changes_only_the_mistake(repo, verifier, before, after):
    root = repo(before)
    verifier("check", "--fix")
    assert {name: (root / name).read_text() for name in before} == after


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": '{"servers": {"a": {"command": "a"}}}'},
        skill("allowedTools: Bash"),
        agent("permissionMode: bypass-permissions"),
        plugin(agents="team/a.md") | TEAM | server(command="a"),
    ],
)
def test_a_fix_that_lets_a_command_run_must_be_asked_for(repo, verifier, files):
    root = repo(files)
    verifier("check", "--fix")
    assert {name: (root / name).read_text() for name in files} == files
    verifier("check", "--fix", "--unsafe-fixes")
    assert {name: (root / name).read_text() for name in files} != files
