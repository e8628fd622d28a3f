"""Keys that Claude Code does not read, or no longer should be given."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import (
    Entry,
    entries,
    holder,
    known_entries,
    member_names,
    project,
    renaming,
)
from verifier.rules.settings.lifecycle import deprecation, removal
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed, pattern, shortened

_VARIABLE = pattern(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+$")
# What people reach for, from a flag, an older release or another tool, and the key that does the job.
_MEANT = {
    "allowedTools": "permissions.allow",
    "disallowedTools": "permissions.deny",
    "deniedTools": "permissions.deny",
    "permissionMode": "permissions.defaultMode",
    "permissions.mode": "permissions.defaultMode",
    "sandbox.network.allow": "sandbox.network.allowedDomains",
    "sandbox.network.deny": "sandbox.network.deniedDomains",
}
_ANYWHERE = ("enabled", "disabled", "path")  # too common a word to have been misplaced
_MOST_SUGGESTIONS = 200  # a near-miss search for each of thousands of keys would take minutes


def _is_wrong_file(entry: Entry) -> bool:
    return entry.key == "mcpServers" and not entry.is_known


@rule(
    "setting-unknown",
    "warning",
    on=entries,
    bad=project(sandbox={"enabled": True, "network": {"denyExternal": True}}),
    good=project(sandbox={"enabled": True, "network": {"allowedDomains": ["example.com"]}}),
)
def unknown_setting(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A settings key is not in the docs, or not at that place.

    Claude Code skips a key that it does not know, without a word, so a misspelt, misplaced or invented key
    looks as if it worked. Keys that are comments, such as `"// why"`, are left alone.
    """
    if entry.is_known or _is_wrong_file(entry) or entry.said("replaced_by"):
        return
    parent = entry.key.removesuffix(entry.name).rstrip(".")
    siblings = holder(entry)
    near = (
        closest(entry.name, member_names(parent, facts), 0.78)
        if len(siblings.members) < _MOST_SUGGESTIONS
        else None
    )
    is_same_word = near is not None and closest(entry.name, [near], cutoff=1) == near
    yield Problem(
        entry.node.name_span,
        f"`{entry.label}` is not a setting in the docs, and Claude Code ignores keys that it does not know",
        f"write `{near}`" if is_same_word else advice_for_unknown(parent, entry.name, near, facts),
        f"settings.{parent}.members" if parent else "settings.keys",
        by_absence=True,
        fix=renaming(entry, near, siblings) if near and is_same_word else None,
    )


def _is_a_home(key: str, facts: Facts) -> bool:
    """The docs give some items of a list as dotted keys too."""
    parent, _, name = key.rpartition(".")
    return name not in _ANYWHERE and "object" in facts.value(f"settings.{parent}.type", "object")


def advice_for_unknown(parent: str, name: str, near: str | None, facts: Facts) -> str:
    keys, dotted = facts.names("settings.keys"), f"{parent}.{name}".lstrip(".")
    if dotted in keys and "." in name:
        return f"nest it: `{name.rpartition('.')[2]}` goes inside a `{name.rpartition('.')[0]}` object"
    if _MEANT.get(dotted) in keys:
        return f"write `{_MEANT[dotted]}`"
    if homes := sorted(key for key in keys if key.rpartition(".")[2] == name and _is_a_home(key, facts)):
        places = listed((home for home in homes if "." in home), "or")
        return f"move it: the key is {places}" if places else "move it to the top level"
    if not parent and name in facts.names("settings.permissions.members"):
        return f"move it: the key is `permissions.{name}`"
    if facts.value(f"settings.{parent}.source.type") == "object" and not near:
        return "move it into the `source` object, if it says where the source is"
    if _VARIABLE.match(name):
        return "move it under `env`, if it is an environment variable"
    members = sorted(member_names(parent, facts)) if parent else []
    takes = f"; `{shortened(parent)}` takes {listed(members, most=16)}" if members else ""
    return did_you_mean(near, f"remove it{takes}")


@rule(
    "setting-wrong-file",
    "error",
    on=entries,
    bad=project(mcpServers={"wiki": {"type": "http", "url": "https://wiki.example.com/mcp"}}),
    good={".mcp.json": '{"mcpServers": {"wiki": {"type": "http", "url": "https://wiki.example.com/mcp"}}}\n'},
)
def wrong_file(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A key belongs in another file than `settings.json`.

    MCP servers are defined in `.mcp.json`, and a few interface options are read only from `~/.claude.json`.
    In a settings file Claude Code ignores both.
    """
    # Known by content alone, the object could as well be `~/.claude.json` itself.
    if entry.settings.scope == "unknown" and not entry.settings.is_loaded and not _has_settings_only(entry):
        return
    if _is_wrong_file(entry):
        yield Problem(
            entry.node.name_span,
            "settings files have no `mcpServers` key, so these servers never appear",
            "move it to `.mcp.json` at the root of the project, or run `claude mcp add --scope user`",
            "settings-no-mcp-servers",
        )
    elif entry.said("scope") == ["global-config"] and entry.said("status") != "removed":
        yield Problem(
            entry.node.name_span,
            f"`{entry.label}` is read only from `~/.claude.json`, and is ignored in a settings file",
            "move it to `~/.claude.json`",
            f"settings.{entry.key}.scope",
        )


def _has_settings_only(entry: Entry) -> bool:
    return not {"permissions", "hooks", "sandbox"}.isdisjoint(entry.settings.root.members)


@rule(
    "setting-removed",
    "error",
    on=entries,
    bad=project(teammateDefaultModel="sonnet"),
    good=project(model="sonnet"),
)
def removed_setting(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting was removed from Claude Code, or replaced by another.

    It does nothing on current versions. With `--target` set to a version that still had it, it passes.
    """
    if not entry.is_known and (successor := entry.said("replaced_by")):
        message = f"`{entry.label}` is no longer a setting: `{successor}` replaced it"
        yield Problem(
            entry.node.name_span,
            message,
            f"use `{successor}`",
            entry.cited("replaced_by"),
            severity="warning",
        )
    elif entry.is_known:
        yield from removal(f"settings.{entry.key}", entry, facts)


@rule(
    "setting-deprecated",
    "warning",
    on=known_entries,
    bad=project(includeCoAuthoredBy=False),
    good=project(attribution={"commit": "", "pr": ""}),
)
def deprecated_setting(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting is deprecated.

    Claude Code still reads it, but its replacement wins where both are set, and a later release may drop it.
    At its default value it changes nothing, and is only a note.
    """
    yield from deprecation(f"settings.{entry.key}", entry, facts)
