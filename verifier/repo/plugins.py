"""Which folders are plugins, and which files their manifests point Claude Code at."""

from collections.abc import Iterator
from typing import Any

import msgspec

from verifier.repo.exempt import OTHER_AGENTS
from verifier.repo.tree import Tree, joined

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"

Json = dict[str, Any]


def is_plugin(folder: str, tree: Tree) -> bool:
    return folder in plugins_around(folder, tree)


def is_in_another_agents_plugin(path: str, tree: Tree) -> bool:
    """Their plugins use the same file names. At the root, Claude Code reads `.mcp.json` all the same."""
    folder = path.removesuffix("/.mcp.json").removesuffix("/hooks/hooks.json")
    manifests = (f"{folder}/.{agent}-plugin" for agent in OTHER_AGENTS.split("|"))
    return folder != path and not is_plugin(folder, tree) and any(map(tree.is_dir, manifests))


def plugins_around(folder: str, tree: Tree) -> tuple[str, ...]:
    """The plugins that are or hold `folder`, innermost first."""
    return tree.shared(_surroundings, folder)[0]


def _surroundings(tree: Tree, folder: str) -> tuple[tuple[str, ...], dict[str, list[Json]]]:
    """The plugins around a folder, and the local entries of the marketplaces around it."""
    plugins, entries = tree.shared(_surroundings, folder.rpartition("/")[0]) if folder else ((), {})
    has_manifest = False
    if tree.is_dir(f"{folder}/.claude-plugin" if folder else ".claude-plugin"):
        entries = entries | _local_entries(tree, folder)
        # The manifest is optional, but a folder with nothing but a marketplace is only that.
        has_manifest = tree.exists(joined(folder, MANIFEST)) or not tree.exists(joined(folder, MARKETPLACE))
    return ((folder, *plugins) if has_manifest or folder in entries else plugins), entries


def _local_entries(tree: Tree, folder: str) -> dict[str, list[Json]]:
    marketplace = json_object(tree, joined(folder, MARKETPLACE))
    listed, metadata = marketplace.get("plugins"), marketplace.get("metadata")
    bare_root = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
    entries: dict[str, list[Json]] = {}
    for entry in listed if isinstance(listed, list) else ():
        if isinstance(entry, dict) and isinstance(source := entry.get("source"), str):
            entries.setdefault(source_folder(folder, source, bare_root), []).append(entry)
    return entries


def source_folder(marketplace_root: str, source: str, bare_root: object) -> str:
    """Where a local `source` leads. A bare name lies under the marketplace's `pluginRoot`."""
    if isinstance(bare_root, str) and "/" not in source and source != ".":
        return joined(joined(marketplace_root, bare_root), source)
    return joined(marketplace_root, source)


def manifests_of(plugin: str, tree: Tree) -> list[Json]:
    """A plugin's own manifest, which may be empty, and then its marketplace entries."""
    return [
        json_object(tree, joined(plugin, MANIFEST)),
        *tree.shared(_surroundings, plugin)[1].get(plugin, ()),
    ]


def declared_paths(plugin: str, tree: Tree) -> dict[str, str]:
    """Each file or folder that a plugin's manifests name, with the field that names it."""
    return tree.shared(_declared_paths, plugin)


def _declared_paths(tree: Tree, plugin: str) -> dict[str, str]:
    return {
        joined(plugin, path): field
        for manifest in manifests_of(plugin, tree)
        for field, value in manifest.items()
        if field != "source"
        for path in _relative_paths(value)
    }


def _relative_paths(value: object) -> Iterator[str]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str) and (item == "." or item.startswith("./")):
            yield item


def json_object(tree: Tree, path: str) -> Json:
    """The object in a JSON file; empty when there is none. Shared, so never change it."""
    return tree.shared(_json_object, path)


def _json_object(tree: Tree, path: str) -> Json:
    source = tree.source(path)
    try:
        value = msgspec.json.decode(source.text) if source else None
    except (msgspec.DecodeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def plugin_name(plugin: str, tree: Tree) -> str | None:
    names = (manifest.get("name") for manifest in manifests_of(plugin, tree))
    return next((name for name in names if isinstance(name, str)), None)


def mcp_server_names(plugin: str, tree: Tree) -> set[str]:
    """The MCP servers that a plugin defines, in `.mcp.json`, in the files that it names, or inline."""
    named = (path for path, field in declared_paths(plugin, tree).items() if field == "mcpServers")
    files = [json_object(tree, path) for path in (joined(plugin, ".mcp.json"), *named)]
    inline = [manifest.get("mcpServers") for manifest in manifests_of(plugin, tree)]
    maps = [file.get("mcpServers", file) for file in files]
    maps += [item for value in inline for item in (value if isinstance(value, list) else [value])]
    return {name for servers in maps if isinstance(servers, dict) for name in servers}
