"""The names of tools beyond those that the docs list: old names, tools that are gone, and MCP tools."""

from verifier.facts.model import Facts
from verifier.text import pattern

_NOT_IN_TOOL_NAMES = pattern(r"[^A-Za-z0-9_-]")
# A matcher or an `if` that names the old tool was seen to fire for the new one.
_SEEN_ALIASES = {"Task": "Agent"}
# Early tools that are still common in people's files, and that the docs no longer mention anywhere.
_GONE_UNANNOUNCED = frozenset({"LS", "NotebookRead", "TodoRead"})
# Real tools that the docs' list leaves out. Only the changelog names them, as it does tools that are gone.
UNLISTED_TOOLS = frozenset({"StructuredOutput"})


def is_former_tool(name: str, facts: Facts) -> bool:
    """Of a name that the docs do not list as a tool: whether it is a leftover rather than a slip."""
    return name in _GONE_UNANNOUNCED or facts.vocabulary.mentions(name)


def tool_aliases(facts: Facts) -> dict[str, str]:
    """From old names to new."""
    return {**_SEEN_ALIASES, **facts.value("tools.aliases", {})}


def in_tool_name(text: str) -> str:
    return _NOT_IN_TOOL_NAMES.sub("_", text)


def server_in_tool_names(server: str, plugin: str | None) -> str:
    """What stands between `mcp__` and the tool. A plugin's servers carry the plugin's name."""
    return in_tool_name(f"plugin_{plugin}_{server}" if plugin else server)
