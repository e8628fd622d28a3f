"""What a file is to Claude Code, going by where it lies."""

from typing import Literal

from msgspec import Struct

from verifier.repo.plugins import declared_paths, is_plugin, plugins_around
from verifier.repo.tree import Tree
from verifier.text import closest

Kind = Literal[
    "settings", "plugin-hooks", "plugin", "marketplace", "mcp",
    "skill", "command", "agent", "rule", "output-style", "memory", "stray", "other",
]  # fmt: skip
Scope = Literal["project", "local", "user", "managed", "plugin", "unknown"]

COMPONENT_FOLDERS: dict[str, Kind] = {
    "commands": "command",
    "agents": "agent",
    "rules": "rule",
    "output-styles": "output-style",
}
_DECLARED_MARKDOWN: dict[str, Kind] = {
    "commands": "command",
    "agents": "agent",
    "outputStyles": "output-style",
}
_DECLARED_JSON: dict[str, Kind] = {"hooks": "plugin-hooks", "mcpServers": "mcp"}
# What chezmoi and GNU Stow call the folder that they install as ~/.claude.
_HOME_FOLDERS = frozenset({"dot_claude", "private_dot_claude", "dot-claude"})
_MANIFESTS: dict[str, Kind] = {"plugin.json": "plugin", "marketplace.json": "marketplace"}
_SETTINGS: dict[str, Scope] = {"settings.json": "project", "settings.local.json": "local"}


class Role(Struct, frozen=True):
    kind: Kind
    scope: Scope = "unknown"
    base: str | None = None  # the folder of its project or plugin, where that is known


_OTHER = Role("other")


def meant_folder(name: str) -> str | None:
    """The component folder that `name` is a slip for. One with a suffix, as `agents-ja`, is set aside."""
    meant = closest(name.removeprefix("sub").removeprefix("slash"), ("skills", *COMPONENT_FOLDERS), 0.85)
    return None if f"{name}.".startswith((f"{meant}-", f"{meant}_", f"{meant}.")) else meant


def role_of(path: str, tree: Tree) -> Role:
    role = _role_in_repository(path, tree)
    is_users_own = role.scope == "project" and role.base is not None and tree.is_home(role.base)
    return Role(role.kind, "user") if is_users_own and ".claude/" in path else role


def _role_in_repository(path: str, tree: Tree) -> Role:
    folder, _, name = path.rpartition("/")
    if name.endswith(".json"):
        return _json_role(folder, name, tree) or _declared_role(path, tree, _DECLARED_JSON) or _OTHER
    if name in ("CLAUDE.md", "CLAUDE.local.md"):
        return Role("memory", "project", folder)
    if not name.endswith(".md"):
        return _OTHER
    role = _role_in_plugin(path, tree) or _role_in_claude_folder(folder, name)
    if role or name == "SKILL.md":
        return role or Role("skill")
    # A definition that is out of place may well be called `changelog.md`, and is no changelog.
    is_stray = name.lower() == "skill.md" or (folder.endswith("skills") and name.islower())
    return Role("stray") if is_stray or ".claude-plugin/" in path else _OTHER


def _json_role(folder: str, name: str, tree: Tree) -> Role | None:
    parent, _, folder_name = folder.rpartition("/")
    if folder_name == ".claude" and name in _SETTINGS:
        return Role("settings", _SETTINGS[name], parent)
    if folder_name in _HOME_FOLDERS and name == "settings.json":
        return Role("settings", "user")
    if name == "managed-settings.json" or folder_name == "managed-settings.d":
        return Role("settings", "managed")
    if name == "managed-mcp.json":
        return Role("mcp", "managed")
    if folder_name == ".claude-plugin" and name in _MANIFESTS:
        return Role(_MANIFESTS[name], "plugin", parent)
    if name == ".mcp.json" and folder_name not in (".claude", ".claude-plugin"):
        return Role("mcp", "plugin" if is_plugin(folder, tree) else "project", folder)
    if (folder_name, name) == ("hooks", "hooks.json") and is_plugin(parent, tree):
        return Role("plugin-hooks", "plugin", parent)
    return None


def _kind_under(top: str, name: str) -> Kind | None:
    """The kind of a Markdown file somewhere under the component folder `top`."""
    if name == "SKILL.md" and top in ("skills", "commands"):
        return "skill"
    return COMPONENT_FOLDERS.get(top)


def _role_in_claude_folder(folder: str, name: str) -> Role | None:
    parts = folder.split("/") if "claude/" in folder else []
    for depth in reversed(range(len(parts) - 1)):
        if kind := _kind_under(parts[depth + 1], name):
            if parts[depth] == ".claude":
                return Role(kind, "project", "/".join(parts[:depth]))
            if parts[depth] in _HOME_FOLDERS:
                return Role(kind, "user")
    return None


def _role_in_plugin(path: str, tree: Tree) -> Role | None:
    folder, _, name = path.rpartition("/")
    for plugin in plugins_around(folder, tree):
        within = path[len(plugin) :].lstrip("/")
        if ".claude/" in within:
            return None
        kind = "skill" if within == "SKILL.md" else _kind_under(within.partition("/")[0], name)
        if kind and kind != "rule":
            return Role(kind, "plugin", plugin)
    return _declared_role(path, tree, {"skills": "skill"} if name == "SKILL.md" else _DECLARED_MARKDOWN)


def _declared_role(path: str, tree: Tree, kinds: dict[str, Kind]) -> Role | None:
    """The role of a file that a manifest names, by itself or by its folder or that folder's parent."""
    folder = path.rpartition("/")[0]
    for plugin in plugins_around(folder, tree):
        declared = declared_paths(plugin, tree)
        for place in (path, folder, folder.rpartition("/")[0]) if path.endswith(".md") else (path,):
            if kind := kinds.get(declared.get(place, "")):
                return Role(kind, "plugin", plugin)
    return None
