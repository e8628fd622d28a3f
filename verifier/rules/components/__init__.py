"""Skills, commands, subagents, rules, output styles, CLAUDE.md imports, plugins and MCP servers."""

from verifier.repo.document import Document
from verifier.rules.rule import Gate
from verifier.text import pattern

SHOWN_FRONT_MATTER = pattern(r"```[^\n`]{0,200}\n(?:[ \t]*(?:#|<!--)[^\n]{0,200}\n){0,2}[ \t]*---\n")
_DEFINITIONS = frozenset({"skill", "command", "agent", "rule", "output-style"})
_MANIFESTS = frozenset({"plugin", "marketplace", "mcp"})


def shows_manifest(text: str) -> bool:
    return 'Servers"' in text or '"plugins"' in text or "plugin.json" in text


def _has_definitions(document: Document) -> bool:
    if not document.is_markdown:
        return False
    text = document.text
    return (
        text.startswith("---") or document.role.kind in _DEFINITIONS or bool(SHOWN_FRONT_MATTER.search(text))
    )


def _has_manifests(document: Document) -> bool:
    if not document.is_json:
        return document.is_markdown and shows_manifest(document.text)
    is_part_of_plugin = document.path.endswith((".lsp.json", "monitors.json"))
    return (
        document.role.kind in _MANIFESTS
        or is_part_of_plugin
        or shows_manifest(document.text)
        or "mcp.json" in document.path
    )


def _has_imports(document: Document) -> bool:
    return document.is_markdown and document.role.kind in ("memory", "rule") and "@" in document.text


def _may_be_misplaced(document: Document) -> bool:
    path = document.path.lower()
    is_near = (
        "claude" in path
        or "skills/" in path
        or path.endswith(("plugin.json", "marketplace.json", "settings.json"))
    )
    return is_near and document.role.kind != "settings"


GATES: list[Gate] = [
    (_has_definitions, ("front_matter", "fields", "ignored", "tool_lists", "references", "bodies")),
    (_has_manifests, ("fields", "plugin_manifest", "marketplace", "mcp")),
    (lambda document: document.role.kind == "agent" and "mcpServers:" in document.text, ("mcp",)),
    (_has_imports, ("imports",)),
    (_may_be_misplaced, ("placement",)),
]
