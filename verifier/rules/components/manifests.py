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
from verifier.rules.components.part import Part, introduction, is_aside
from verifier.text import pattern

MCP_FILE = "mcp.file"

_ROOTS: dict[Kind, tuple[str, str]] = {
    "plugin": ("plugins", "plugin manifest"),
    "marketplace": ("marketplace", "marketplace"),
    "mcp": (MCP_FILE, "MCP file"),
}
_OTHER_CLIENT = pattern(
    rf"(?i)\b(?:{OTHER_AGENTS}|vs ?code|visual studio|desktop|antigravity)\b|desktop_config|\.agents/"
)
_ONLY_IN_MANIFESTS = ("mcpServers", "lspServers", "outputStyles", "userConfig")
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


def is_server(node: Node) -> bool:
    return node.string_at("command") is not None or node.string_at("url") is not None


def holds_servers(node: Node) -> bool:
    return not is_server(node) and any(map(is_server, node.members.values()))


def _of_file(document: Document) -> Iterator[Part]:
    role, root = document.role, document.snippets[0].root
    if root and role.kind in _ROOTS and isinstance(root.value, dict):
        yield Part(document, *_ROOTS[role.kind], root, role, "loaded")
    elif root and role.kind == "other":
        yield from _plugin_file(document, root)
        if not _OTHER_CLIENT.search(document.path) and (kind := _kind_of_template(document, root)):
            yield Part(document, *_ROOTS[kind], root, Role(kind), "template")


def _kind_of_template(document: Document, root: Node) -> Kind | None:
    """Many clients share `mcpServers`, so the file's name or a note at its top must say whose it is."""
    path, names = document.path, root.members
    if ".claude-plugin/plugin.json" in path and "name" in names:
        return "plugin"
    if "marketplace.json" in path and "plugins" in names and ("owner" in names or ".claude-plugin" in path):
        return "marketplace"
    is_claudes = _CLAUDES_MCP.search(f"{path} {document.text[:1000]}") and "settings" not in path
    return "mcp" if is_claudes and ("mcpServers" in names or ".mcp.json" in path) else None


def _plugin_file(document: Document, root: Node) -> Iterator[Part]:
    for plugin in plugins_around(document.path.rpartition("/")[0], document.tree)[:1]:
        owner = Part(document, "", "", root, Role("plugin", "plugin", plugin), "loaded")
        within = document.path[len(plugin) :].lstrip("/")
        if within == ".lsp.json":
            yield from _members(owner, root, "plugins.lsp", "LSP server")
        elif within == "monitors/monitors.json":
            yield from _items(owner, root, "plugins.monitor", "monitor")


def _of_example(document: Document, snippet: Snippet) -> Iterator[Part]:
    context = introduction(document, snippet.block) if snippet.block else ""
    is_candidate = names_a_manifest(context) or names_a_manifest(snippet.text) or '"name"' in snippet.text
    root = snippet.root if is_candidate and not _OTHER_CLIENT.search(f"{document.path} {context}") else None
    if not root:
        return
    if kind := _kind_of_example(document, root, context):
        yield Part(document, *_ROOTS[kind], root, Role(kind), "example")
    elif _is_entry(root) and "marketplace.json" in document.text and "claude" in document.lowered:
        # A lone entry is judged as the only plugin of a marketplace.
        holder = Node({"plugins": Node([root], root.start, root.end)}, root.start, root.end)
        yield Part(document, *_ROOTS["marketplace"], holder, Role("marketplace"), "example")


def _kind_of_example(document: Document, root: Node, context: str) -> Kind | None:
    """By its shape and by `context`, the text that introduces it."""
    names, is_about_claude = root.members.keys(), "claude" in document.lowered
    if "plugins" in names and ("owner" in names or "marketplace.json" in context):
        return "marketplace" if is_about_claude else None
    if "name" in names and "source" not in names and is_about_claude:
        is_shaped = ".claude-plugin" in document.text and not names.isdisjoint(_ONLY_IN_MANIFESTS)
        if is_shaped or ("plugin.json" in context and "package.json" not in context):
            return "plugin"
    if "servers" in names and ".mcp.json" in context:
        return "mcp"
    if "mcpServers" in names and "settings" not in context:
        return "mcp" if _CLAUDES_MCP.search(context) or document.derived(_has_one_client) else None
    return None


def _has_one_client(document: Document) -> bool:
    return bool(_CLAUDES_MCP.search(document.text)) and not _OTHER_CLIENT.search(document.text)


def _is_entry(node: Node) -> bool:
    source = node.get("source")
    is_source = source and (
        "source" in source.members or "/" in (source.string or "") or ":" in (source.string or "")
    )
    return "name" in node.members and bool(is_source)


def _with_members(part: Part) -> Iterator[Part]:
    yield part
    node = part.node
    if part.schema == MCP_FILE:
        # A plugin's file may hold its servers without the wrapper.
        is_bare = part.role.scope == "plugin" and not any(map(holds_servers, node.members.values()))
        yield from _servers(part, node.get("mcpServers") or (node if is_bare else None))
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
    kind = source.string_at("source") if source else None
    if source and kind in part.document.facts.names("marketplace.source_types"):
        yield replace(part, schema=f"marketplace.source.{kind}", noun=f"`{kind}` source", node=source)


def _servers(owner: Part, node: Node | None) -> Iterator[Part]:
    return _members(owner, node, "mcp", "MCP server")


def _members(owner: Part, node: Node | None, schema: str, noun: str) -> Iterator[Part]:
    """The objects of a map, or of a list of maps."""
    for each in (node.items or [node]) if node else ():
        for name, member in each.members.items():
            if isinstance(member.value, dict) and not is_aside(name):
                yield replace(owner, schema=schema, noun=noun, node=member, name=name)


def _items(owner: Part, node: Node | None, schema: str, noun: str) -> Iterator[Part]:
    for item in node.items if node else ():
        if isinstance(item.value, dict):
            yield replace(owner, schema=schema, noun=noun, node=item)
