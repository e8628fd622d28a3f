"""The parts that the docs have a schema for, their known fields, and the field meant by a slip."""

from functools import lru_cache

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules.components import has_manifests
from verifier.rules.components.definitions import definitions
from verifier.rules.components.manifests import manifests
from verifier.rules.components.part import Part, as_boolean, folded, strings_in
from verifier.text import closest, pattern

_LOST = {
    "marketplace": "the marketplace does not load",
    "marketplace.entry": "the plugin cannot be installed",
    "marketplace.source": "the plugin cannot be installed",
    "mcp": "Claude Code skips the server",
    "plugins.lsp": "the server does not start",
    "agents": "Claude Code skips the file",
}
# Naming one of these rightly lets a command run that did not.
RUNS_COMMANDS = frozenset(
    {"hooks", "mcpServers", "lspServers", "command", "allowed-tools", "headersHelper", "permissionMode"}
)


# What other tools, or the other kinds of definition, call a field. These are not names from the docs.
_SYNONYMS = {
    "agents": {"allowedtools": "tools", "deniedtools": "disallowedTools", "mcp": "mcpServers"},
    "skills": {"tools": "allowed-tools", "argumentshint": "argument-hint", "globs": "paths"},
    "rules": dict.fromkeys(("globs", "glob", "applyto", "appliesto", "filematchpattern"), "paths"),
    "mcp": {
        "transport": "type", "transporttype": "type", "serverurl": "url", "httpurl": "url",
        "environment": "env", "arguments": "args", "cmd": "command", "httpheaders": "headers",
    },
    "plugins": {"mcp": "mcpServers", "subagents": "agents"},
}  # fmt: skip
_SIBLINGS = {
    "agents": ("skills", "skills"),
    "skills": ("agents", "subagents"),
    "output_styles": ("agents", "subagents"),
}
_CAPITALISED = pattern(r"\b[A-Z]\w+")


class Field(Struct, frozen=True):
    part: Part
    name: str  # dotted where it is nested
    node: Node

    @property
    def schema(self) -> str:
        """An entry of a marketplace inherits the fields of a manifest."""
        is_entry, facts = self.part.schema == "marketplace.entry", self.part.document.facts
        return "plugins" if is_entry and self.name in facts.names("plugins.fields") else self.part.schema

    def key(self, aspect: str) -> str:
        return f"{self.schema}.field.{self.name}.{aspect}"


def parts(document: Document) -> list[Part]:
    found = document.derived(definitions)
    if has_manifests(document):
        found = found + document.derived(manifests)
    return [part for part in found if document.facts.names(f"{part.schema}.fields")]


def fields(document: Document) -> list[Field]:
    """Less those that say nothing: a definition's name and description, and what a plugin ignores."""
    found = []
    facts = document.facts
    for part in document.derived(parts):
        known = facts.names(f"{part.schema}.fields")
        idle = {"name", "description"} if part.is_front_matter else set()
        if part.schema == "agents" and part.plugin is not None:
            idle |= facts.names("agents.ignored_in_plugins")
        for name, node in part.node.members.items():
            if name in known and name not in idle:
                found.append(Field(part, name, node))
            elif not part.is_front_matter and (nested := _nested(name, known)):
                members = ((dotted, node.get(dotted.partition(".")[2])) for dotted in nested)
                found += [Field(part, name, node), *(Field(part, n, m) for n, m in members if m)]
    return found


def _nested(holder: str, known: frozenset[str]) -> list[str]:
    return sorted(name for name in known if name.startswith(f"{holder}."))


def outcome(part: Part) -> str:
    """What Claude Code does with a part that it refuses."""
    return _LOST.get(".".join(part.schema.split(".")[:2]), "the plugin fails to load")


def meant_field(part: Part, name: str, node: Node, facts: Facts) -> str | None:
    known = facts.names(f"{part.schema}.fields")
    meant = _SYNONYMS.get(part.schema, {}).get(folded(name))
    if meant and folded(name) == "tools" and not _lists_tools(node, facts):
        return None
    meant = meant or _slip_for(name, known)
    # Beside the real field it is there for some other tool.
    if meant not in known or meant in part.node.members:
        return None
    if part.noun == "command" and meant in facts.names("skills.ignored_in_commands"):
        return None
    is_list_of_others = name == f"{meant}s" and isinstance(node.value, list)
    return None if is_list_of_others else meant


@lru_cache(maxsize=512)
def _slip_for(name: str, known: frozenset[str]) -> str | None:
    """A slip keeps the first letter and, within one, the length."""
    written = folded(name)
    near = [each for each in known if each[0] == written[:1] and abs(len(folded(each)) - len(written)) <= 1]
    return closest(name, near, cutoff=0.8 if len(name) > 4 else 0.86) if near else None


def _lists_tools(node: Node, facts: Facts) -> bool:
    words = (word for item in strings_in(node) for word in _CAPITALISED.findall(item.value))
    return not facts.names("tools.names").isdisjoint(words)


def owner_of(part: Part, name: str, node: Node, facts: Facts) -> str | None:
    """The other kind of definition that has this field, where its name or value shows that it is meant."""
    schema, plural = _SIBLINGS.get(part.schema, ("", ""))
    if name not in facts.names(f"{schema}.fields") or name in ("argument-hint", "color"):
        return None
    is_distinctive = not (name.isalpha() and name.islower())
    is_its_value = node.string in facts.names(f"{schema}.field.{name}.values") or (
        name == "tools" and _lists_tools(node, facts)
    )
    is_default = as_boolean(node, facts) is facts.value(f"{schema}.field.{name}.default", "none")
    return plural if (is_distinctive or is_its_value) and not is_default else None
