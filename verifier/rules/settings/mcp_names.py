"""MCP servers that the settings name otherwise than the project's `.mcp.json` does."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.mcp_servers import bundle_around, misnamed
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import project
from verifier.rules.settings.permissions import permissions_of
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.text import closest, shortened

_SERVER_LISTS = ("enabledMcpjsonServers", "disabledMcpjsonServers")
_SERVERS = {
    ".mcp.json": '{"mcpServers": {"team-db": {"type": "http", "url": "https://db.example.com/mcp"}}}\n'
}


@rule(
    "setting-mcp-name",
    "warning",
    on=settings_in,
    bad=_SERVERS | project(permissions={"deny": ["mcp__team_db__drop"]}),
    good=_SERVERS | project(permissions={"deny": ["mcp__team-db__drop"]}),
)
def mcp_name(settings: Settings, facts: Facts) -> Iterator[Problem]:
    """A permission rule or a list of servers misspells a server of the project's `.mcp.json`.

    Names are compared exactly, with their case, hyphens and underscores. A name that is nothing like one
    in that file passes, since the server may be defined elsewhere.
    """
    if not settings.is_loaded or not (bundle := bundle_around(settings.document)).servers:
        return
    for permission in (each for each in permissions_of(settings) if each.rule.is_mcp):
        for written, real in misnamed(permission.rule.tool, bundle):
            # Where both spellings stand, the other is for a server from elsewhere.
            if (meant := permission.text.replace(written, real, 1)) not in permission.neighbours:
                message = permission.dead_since(f"the tools of the project's server start with `{real}`")
                help, fix = permission.advice(meant), permission.fix(meant)
                yield Problem(permission.node, message, help, "permission-mcp-server", fix=fix)
    for key in _SERVER_LISTS:
        names = {item.string: item for item in settings.items(key) if item.string}
        for name, item in names.items():
            if (
                (server := closest(name, bundle.servers, cutoff=1))
                and server not in names
                and name not in bundle.servers
            ):
                message = f"`.mcp.json` calls this server `{server}`, so `{shortened(name)}` matches none"
                yield Problem(item, message, f"write `{server}`", f"settings.{key}.type")
