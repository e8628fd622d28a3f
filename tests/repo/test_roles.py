import pytest

from verifier.repo.roles import Role, role_of
from verifier.repo.tree import Tree
from verifier.rules.components.examples import marketplace, plugin

MANIFESTS = (
    marketplace(
        {"source": "bare"}, {"source": "./listed", "commands": "./more"}, metadata={"pluginRoot": "./all"}
    )
    | plugin("own/", hooks=["./more.json"], mcpServers="./servers.json", agents="./team/a.md", skills="./x")
    | {"broken/.claude-plugin/plugin.json": "{"}
)


@pytest.mark.parametrize(
    ("path", "role"),
    [
        (".claude/settings.local.json", Role("settings", "local", "")),
        ("web/.claude/agents/team/a.md", Role("agent", "project", "web")),
        (".claude/skills/a/agents/b.md", Role("other")),
        (".claude/.mcp.json", Role("other")),
        (".claude/skills/changelog.md", Role("stray")),
        ("dot_claude/settings.json", Role("settings", "user")),
        ("dot_claude/rules/a.md", Role("rule", "user")),
        ("library/a/SKILL.md", Role("skill")),
        (".mcp.json", Role("mcp", "project", "")),
        ("agents/a.md", Role("other")),
        ("all/bare/hooks/hooks.json", Role("plugin-hooks", "plugin", "all/bare")),
        ("listed/more/a.md", Role("command", "plugin", "listed")),
        ("own/more.json", Role("plugin-hooks", "plugin", "own")),
        ("own/servers.json", Role("mcp", "plugin", "own")),
        ("own/team/a.md", Role("agent", "plugin", "own")),
        ("own/team/b.md", Role("other")),
        ("own/x/a/SKILL.md", Role("skill", "plugin", "own")),
        ("own/rules/a.md", Role("other")),
        ("own/.claude/agents/a.md", Role("agent", "project", "own")),
        ("broken/commands/a.md", Role("command", "plugin", "broken")),
    ],
)
def test_a_role_follows_from_the_place_and_the_manifests(repo, path, role):
    assert role_of(path, Tree(repo(MANIFESTS))) == role
