"""The JSON in a document that is a plugin manifest, a marketplace or MCP config, object by object."""

from collections.abc import Iterator

from msgspec.structs import replace

from verifier.repo.document import Document
from verifier.repo.exempt import OTHER_AGENTS
from verifier.repo.nodes import Node
from verifier.repo.plugins import plugins_around
from verifier.repo.roles import Kind, Role
from verifier.repo.snippets import Snippet
from verifier.rules.components import names_a_manifest
from verifier.rules.components.definitions import definitions
from verifier.rules.components.part import Part, Standing, introduction
from verifier.text import pattern

MCP_FILE = "mcp.file"

_ROOTS: dict[Kind, tuple[str, str]] = {
    "plugin": ("plugins", "plugin manifest"),
    "marketplace": ("marketplace", "marketplace"),
    "mcp": (MCP_FILE, "MCP file"),
}
_OTHER_CLIENT = pattern(rf"(?i)\b(?:{OTHER_AGENTS}|vs ?code|desktop|antigravity)\b|desktop_config|\.agents/")
_CLAUDES_MCP = pattern(r"(?i)\.mcp\.json|\.claude\.json|claude[ -]code|managed-mcp")


def manifests(document: Document) -> list[Part]:
    if document.is_json:
        roots = list(_of_file(document))
    else:
        shown = document.snippets if names_a_manifest(document.text) else ()
        roots = [part for snippet in shown for part in _of_example(document, snippet)]
    inline = [
        part for part in document.derived(definitions) if part.schema == "agents" and part.plugin is None
    ]
    return [
        *(part for root in roots for part in _with_members(root)),
        *(server for agent in inline for server in _servers(agent, agent.node.get("mcpServers"))),
    ]


def with_schema(document: Document, *schemas: str) -> list[Part]:
    return [part for part in document.derived(manifests) if part.schema in schemas]


def servers(document: Document) -> list[Part]:
    return with_schema(document, "mcp")


def _of_file(document: Document) -> Iterator[Part]:
    role, snippet = document.role, document.snippets[0]
    kind = role.kind if role.kind in _ROOTS else None
    if role.kind == "other" and snippet.root:
        yield from _plugin_file(document, snippet.root)
        kind = _kind_by_context(document.path, snippet.root, f"{document.path} {document.text[:1000]}")
    if kind and snippet.root and snippet.root.members is snippet.root.value:
        standing: Standing = "loaded" if role.kind == kind else "template"
        yield Part(document, *_ROOTS[kind], snippet.root, role if role.kind == kind else Role(kind), standing)


def _plugin_file(document: Document, root: Node) -> Iterator[Part]:
    for plugin in plugins_around(document.path.rpartition("/")[0], document.tree)[:1]:
        owner = Part(document, "", "", root, Role("plugin", "plugin", plugin), "loaded")
        within = document.path[len(plugin) :].lstrip("/")
        if within == ".lsp.json":
            yield from _members(owner, root.get("lspServers") or root, "plugins.lsp", "LSP server")
        elif within == "monitors/monitors.json":
            yield from _items(owner, root, "plugins.monitor", "monitor")


def _of_example(document: Document, snippet: Snippet) -> Iterator[Part]:
    context = introduction(document, snippet.block) if snippet.block else ""
    is_candidate = names_a_manifest(context) or names_a_manifest(snippet.text)
    if is_candidate and snippet.root and (kind := _kind_by_context(context, snippet.root, context)):
        is_claudes = kind != "plugin" or "claude" in document.lowered
        if is_claudes and not _OTHER_CLIENT.search(document.path):
            yield Part(document, *_ROOTS[kind], snippet.root, Role(kind), "example")


def _kind_by_context(named: str, root: Node, context: str) -> Kind | None:
    """`named` is the file's path, or the text that introduces an example. Many clients share `mcpServers`."""
    names = root.members.keys()
    if _OTHER_CLIENT.search(named):
        return None
    if "plugins" in names and "marketplace.json" in named and ("owner" in names or ".claude-plugin" in named):
        return "marketplace"
    is_about_manifest = "plugin.json" in named and "marketplace" not in named.lower()
    if is_about_manifest and "name" in names and (named is context or ".claude-plugin/" in named):
        return "plugin"
    if "mcpServers" in names:
        return "mcp" if _CLAUDES_MCP.search(context) and "settings" not in named.rpartition("/")[2] else None
    return "mcp" if "servers" in names and ".mcp.json" in named else None


def _with_members(part: Part) -> Iterator[Part]:
    yield part
    node = part.node
    if part.schema == MCP_FILE:
        # A plugin's file may hold its servers without the wrapper.
        is_bare = (
            part.role.scope == "plugin" and "mcpServers" not in node.members and "servers" not in node.members
        )
        yield from _servers(part, node if is_bare else node.get("mcpServers"))
    elif part.schema == "marketplace":
        for entry in _items(part, node.get("plugins"), "marketplace.entry", "plugin entry"):
            yield from _with_members(entry)
    elif part.schema in ("plugins", "marketplace.entry"):
        yield from _in_plugin(part)


def _in_plugin(part: Part) -> Iterator[Part]:
    node = part.node
    # The files of an entry's plugin lie under its `source`, not beside the marketplace.
    owner = part if part.schema == "plugins" else replace(part, role=replace(part.role, base=None))
    yield from _servers(owner, node.get("mcpServers"))
    yield from _members(owner, node.get("lspServers"), "plugins.lsp", "LSP server")
    yield from _members(owner, node.get("userConfig"), "plugins.option", "`userConfig` option")
    monitors = node.get("experimental", "monitors") or node.get("monitors")
    yield from _items(owner, monitors, "plugins.monitor", "monitor")
    source = node.get("source") if part.schema == "marketplace.entry" else None
    if source and (kind := source.string_at("source")) in part.document.facts.names(
        "marketplace.source_types"
    ):
        yield replace(part, schema=f"marketplace.source.{kind}", noun=f"`{kind}` source", node=source)


def _servers(owner: Part, node: Node | None) -> Iterator[Part]:
    return _members(owner, node, "mcp", "MCP server")


def _members(owner: Part, node: Node | None, schema: str, noun: str) -> Iterator[Part]:
    """The objects of a map, or of a list of maps."""
    for each in (node.items or [node]) if node else ():
        for name, member in each.members.items():
            if isinstance(member.value, dict) and not name.startswith(("//", "_", "$")):
                yield replace(owner, schema=schema, noun=noun, node=member, name=name)


def _items(owner: Part, node: Node | None, schema: str, noun: str) -> Iterator[Part]:
    for item in node.items if node else ():
        if isinstance(item.value, dict):
            yield replace(owner, schema=schema, noun=noun, node=item)
