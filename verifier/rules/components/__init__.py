"""Skills, commands, subagents, rules, output styles, CLAUDE.md imports, plugins and MCP servers."""

from verifier.repo.document import Document
from verifier.rules.rule import Gate
from verifier.text import Searchable, pattern

_SHOWN_FRONT_MATTER = pattern(r"```[^\n`]{0,200}\n(?:[ \t]*(?:#|<!--)[^\n]{0,200}\n){0,2}[ \t]*---\n")
_DEFINITIONS = frozenset({"skill", "command", "agent", "rule", "output-style"})
_MANIFEST_MARKS = ("plugin.json", "marketplace.json", "mcp.json", '"mcpServers"', '"plugins"')
_FIELDS = ("field_names", "field_values")


def shows_front_matter(document: Document) -> bool:
    return _SHOWN_FRONT_MATTER.search(document.text) is not None


def names_a_manifest(text: Searchable) -> bool:
    return any(mark in text for mark in _MANIFEST_MARKS)


def has_manifests(document: Document) -> bool:
    return document.derived(_has_manifests)


def _has_manifests(document: Document) -> bool:
    if document.is_markdown:
        text = document.searchable
        has_servers = document.text.startswith("-") and "mcpServers:" in document.text[:5000]
        return has_servers or ('":' in text and names_a_manifest(text))
    return document.is_json and (
        document.role.kind in ("marketplace", "mcp")
        or document.path.endswith((".lsp.json", "monitors.json"))
        or names_a_manifest(document.path)
        or names_a_manifest(document.searchable)
    )


def _has_definitions(document: Document) -> bool:
    return document.is_markdown and (
        document.text.startswith("---")
        or _is_loaded_definition(document)
        or document.derived(shows_front_matter)
    )


def _is_loaded_definition(document: Document) -> bool:
    return document.role.kind in _DEFINITIONS and document.role.scope != "unknown"


def _has_imports(document: Document) -> bool:
    return document.role.kind in ("memory", "rule") and "@" in document.searchable


def _may_be_misplaced(document: Document) -> bool:
    path = document.path.lower()
    return ("claude" in path or "skill" in path or document.is_json) and document.role.kind != "settings"


GATES: list[Gate] = [
    (_has_definitions, ("front_matter", *_FIELDS, "ignored", "tool_lists")),
    (_is_loaded_definition, ("references", "bodies")),
    (has_manifests, (*_FIELDS, "plugin_paths", "plugin_manifest", "marketplace", "mcp", "mcp_values")),
    (_has_imports, ("imports",)),
    (_may_be_misplaced, ("placement",)),
]
