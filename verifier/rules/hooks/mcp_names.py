"""MCP servers that a hook names otherwise than Claude Code does."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.json_nodes import parse_json
from verifier.repo.nodes import Node
from verifier.repo.tree import Tree, joined
from verifier.rules.hooks import edits
from verifier.rules.hooks.examples import plugin
from verifier.rules.hooks.subjects import Config, Group, groups, handlers_of
from verifier.rules.rule import Problem, rule
from verifier.text import closest, pattern

_SERVER_IN_TOOL_NAME = pattern(r"mcp__([\w-]{1,100}?)__")
_MOST_SERVERS = 100
_NOT_IN_TOOL_NAMES = pattern(r"[^A-Za-z0-9_-]")


class Bundle(Struct, frozen=True):
    """What the project or plugin around a hook defines."""

    plugin: str  # its name; empty for a project
    servers: tuple[str, ...]


def bundle_of(config: Config) -> Bundle:
    role = config.document.role
    if role.base is None or config.is_example or config.home == "unknown" or role.kind == "marketplace":
        return Bundle("", ())
    return config.document.tree.shared(_bundle, role.base, role.scope == "plugin")


def _json(tree: Tree, base: str, path: str) -> Node:
    source = tree.source(joined(base, path))
    return (parse_json(source.text).root if source else None) or Node(None, 0, 0)


def _bundle(tree: Tree, base: str, is_plugin: bool) -> Bundle:
    manifest = _json(tree, base, ".claude-plugin/plugin.json") if is_plugin else Node(None, 0, 0)
    declared = manifest.get("mcpServers") or Node(None, 0, 0)
    paths = [".mcp.json", *(entry.string for entry in declared.items or [declared] if entry.string)]
    files = (_json(tree, base, path) for path in paths)
    servers = [name for node in (declared, *files) for name in (node.get("mcpServers") or node).members]
    return Bundle(manifest.string_at("name") or "", tuple(servers))


def _in_tool_name(server: str) -> str:
    return _NOT_IN_TOOL_NAMES.sub("_", server)


def _renamed(text: str, bundle: Bundle) -> Iterator[tuple[str, str]]:
    """Each server prefix in `text` that is meant for one of the bundle's servers, and the real one."""
    real = {
        _in_tool_name(server): _in_tool_name(f"plugin_{bundle.plugin}_{server}" if bundle.plugin else server)
        for server in bundle.servers
    }
    written = _SERVER_IN_TOOL_NAME.findall(text)[:_MOST_SERVERS]
    for name in dict.fromkeys(written):
        meant = real.get(closest(name, real, cutoff=1) or "") or closest(name, real.values(), cutoff=1)
        if meant and meant not in written and name not in real.values():
            yield f"mcp__{name}__", f"mcp__{meant}__"


@rule(
    "hook-mcp-name",
    "warning",
    on=groups,
    bad=plugin("PreToolUse", "mcp__db__.*"),
    good=plugin("PreToolUse", "mcp__plugin_kiln_db__.*"),
)
def mcp_name(group: Group, facts: Facts) -> Iterator[Problem]:
    """A hook names an MCP server of its own plugin or project in a way that does not match it.

    A plugin's server is scoped: its tools are `mcp__plugin_PLUGIN_SERVER__TOOL`, and an `mcp_tool` handler
    calls it `plugin:PLUGIN:SERVER`. Hyphens and case in a server's name are kept.
    """
    config = group.config
    for node in (group.matcher, *(handler.node.get("if") for handler in handlers_of(group))):
        text = (node.string if node else None) or ""
        for written, real in _renamed(text, bundle_of(config)) if "mcp__" in text else ():
            assert node
            message = f"this server's tools start with `{real}`, so `{written}` never matches them"
            fix = edits.waking(config, edits.rewritten(config, node, text.replace(written, real)))
            yield Problem(
                node,
                message,
                f"write `{real}`",
                "hook-plugin-mcp" if "plugin_" in real else "hook-mcp-names",
                fix=fix,
            )
    for handler in handlers_of(group):
        server = handler.node.get("server") if handler.type == "mcp_tool" else None
        if server and (bundle := bundle_of(config)).plugin and server.value in bundle.servers:
            scoped = f"plugin:{bundle.plugin}:{server.value}"
            message = (
                f"the plugin's server is registered as `{scoped}`, so `{server.value}` does not reach it"
            )
            fix = edits.waking(config, edits.rewritten(config, server, scoped))
            yield Problem(server, message, f"write `{scoped}`", "hook-plugin-server", fix=fix)
