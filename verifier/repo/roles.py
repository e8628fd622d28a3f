"""What a file is to Claude Code, going by where it lies."""

from typing import Literal

from msgspec import Struct

from verifier.repo.tree import Tree, joined

Kind = Literal[
    "settings", "plugin-hooks", "plugin", "marketplace", "mcp",
    "skill", "command", "agent", "rule", "output-style", "memory", "other",
]  # fmt: skip
Scope = Literal["project", "local", "user", "managed", "plugin", "unknown"]

_COMPONENT_FOLDERS: dict[str, Kind] = {
    "commands": "command",
    "agents": "agent",
    "rules": "rule",
    "output-styles": "output-style",
}
_MANIFESTS: dict[str, Kind] = {"plugin.json": "plugin", "marketplace.json": "marketplace"}
_SETTINGS: dict[str, Scope] = {"settings.json": "project", "settings.local.json": "local"}


class Role(Struct, frozen=True):
    kind: Kind
    scope: Scope = "unknown"
    base: str | None = None  # the folder of its project or plugin, where that is known


def role_of(path: str, tree: Tree) -> Role:
    folder, _, name = path.rpartition("/")
    if name.endswith(".json"):
        return _json_role(folder, name, tree)
    if name in ("CLAUDE.md", "CLAUDE.local.md"):
        return Role("memory", "project", folder)
    return _markdown_role(folder, name, tree) if name.endswith(".md") else Role("other")


def _json_role(folder: str, name: str, tree: Tree) -> Role:
    parent, _, folder_name = folder.rpartition("/")
    if folder_name == ".claude" and name in _SETTINGS:
        return Role("settings", _SETTINGS[name], parent)
    if name == "managed-settings.json" or folder_name == "managed-settings.d":
        return Role("settings", "managed")
    if folder_name == ".claude-plugin" and name in _MANIFESTS:
        return Role(_MANIFESTS[name], "plugin", parent)
    if name == ".mcp.json":
        return Role("mcp", "plugin" if is_plugin(folder, tree) else "project", folder)
    if (folder_name, name) == ("hooks", "hooks.json") and is_plugin(parent, tree):
        return Role("plugin-hooks", "plugin", parent)
    return Role("other")


def _markdown_role(folder: str, name: str, tree: Tree) -> Role:
    parts = folder.split("/")
    for depth, part in enumerate(parts):
        kind = "skill" if (part, name) == ("skills", "SKILL.md") else _COMPONENT_FOLDERS.get(part)
        if kind and depth and parts[depth - 1] == ".claude":
            return Role(kind, "project", "/".join(parts[: depth - 1]))
        if kind and kind != "rule" and is_plugin(base := "/".join(parts[:depth]), tree):
            return Role(kind, "plugin", base)
    return Role("skill" if name == "SKILL.md" else "other")


def is_plugin(folder: str, tree: Tree) -> bool:
    return tree.shared(_has_manifest, folder)


def _has_manifest(tree: Tree, folder: str) -> bool:
    return tree.is_dir(joined(folder, ".claude-plugin"))
