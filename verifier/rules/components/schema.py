"""The parts of a document that the docs have a schema for, and their known fields."""

from msgspec import Struct

from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules.components import has_manifests
from verifier.rules.components.definitions import definitions
from verifier.rules.components.manifests import manifests
from verifier.rules.components.part import Part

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
