"""The MCP servers that a project or a plugin defines, and the names of their tools."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.repo.document import Document
from verifier.repo.json_nodes import parse_json
from verifier.repo.nodes import Node
from verifier.repo.tree import Tree, joined
from verifier.rules.tool_names import in_tool_name, server_in_tool_names
from verifier.text import closest, pattern

_SERVER_IN_TOOL_NAME = pattern(r"mcp__([\w-]{1,100}?)(?=__|$)")
_MOST_SERVERS = 100


class Bundle(Struct, frozen=True):
    """What the project or plugin around a file defines."""

    plugin: str = ""  # its name; empty for a project
    servers: tuple[str, ...] = ()


def bundle_around(document: Document) -> Bundle:
    role = document.role
    if role.base is None or role.kind == "marketplace":
        return Bundle()
    return document.tree.shared(_bundle, role.base, role.scope == "plugin")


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


def misnamed(text: str, bundle: Bundle) -> Iterator[tuple[str, str]]:
    """Each server prefix in `text` that is meant for one of the bundle's servers, and the real one."""
    real = {in_tool_name(server): server_in_tool_names(server, bundle.plugin) for server in bundle.servers}
    written = _SERVER_IN_TOOL_NAME.findall(text)[:_MOST_SERVERS]
    for name in dict.fromkeys(written):
        meant = real.get(closest(name, real, cutoff=1) or "") or closest(name, real.values(), cutoff=1)
        if meant and meant not in written and name not in real.values():
            yield f"mcp__{name}", f"mcp__{meant}"
