"""Settings that were put into `~/.claude.json`."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.recognise import global_configs

_DENY = '```json\n{"permissions": {"deny": ["WebFetch"]}}\n```\n'


@rule(
    "setting-in-global-config",
    "warning",
    on=global_configs,
    bad={"README.md": f"Add this to `~/.claude.json`:\n\n{_DENY}"},
    good={"README.md": f"Add this to `~/.claude/settings.json`:\n\n{_DENY}"},
)
def in_global_config(root: Node, facts: Facts) -> Iterator[Problem]:
    """Permissions, hooks or variables are put into `~/.claude.json`, where they are ignored.

    That file holds Claude Code's own state and a few interface options. `~/.claude/settings.json` is another.
    """
    for name in ("permissions", "hooks", "env"):
        # An MCP server's own `env` may be shown without the levels above it.
        if (member := root.get(name)) and member.members and "command" not in root.members:
            message = f"`{name}` is ignored in `~/.claude.json`"
            help = "move it to `~/.claude/settings.json`"
            yield Problem(member.name_span, message, help, "settings-not-in-global-config")
