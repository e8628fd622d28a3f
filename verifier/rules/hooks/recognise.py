"""Tell Claude Code's hooks by their content from other agents' hooks, and from other tools' `hooks` keys."""

from verifier.facts.model import Facts
from verifier.repo.exempt import OTHER_AGENTS
from verifier.repo.nodes import Node
from verifier.text import pattern

_OTHER_AGENT = pattern(rf"(?i)(?<![a-z])(?:{OTHER_AGENTS}|droid|crush|antigravity|vs ?code)(?![a-z])")
_OTHER_AGENTS_EVENT = pattern(
    r"(?:Before|After)(?:Tool|Agent|Model|ToolSelection)|PreCompress"  # Gemini
    r"|(?:before|after)(?:Shell|MCP|Submit|Read|FileEdit|Agent|Tab)\w*"  # Cursor
    r"|userPromptSubmitted|errorOccurred|agentStop|agentSpawn"  # Copilot, Kiro
    r"|(?:pre|post)_(?:read_code|write_code|run_command|mcp_tool_use|user_prompt)"  # Windsurf
)
_OTHER_AGENTS_FIELDS = frozenset({"bash", "powershell", "timeoutSec", "commandWindows", "loop_limit"})
_OTHER_AGENTS_WORDS = pattern(
    rf"(?i:\$\{{?(?:{OTHER_AGENTS}|droid)_|\.(?:{OTHER_AGENTS})/|"
    rf"\b(?:{OTHER_AGENTS}) hooks?\b|\bhooks? (?:{OTHER_AGENTS})\b)"
    r"|\$\{?(?:PLUGIN_ROOT|extensionPath)\b"
)


def is_event_map(node: Node, facts: Facts) -> bool:
    """An object from events to groups, though some of its events or groups may be wrong."""
    events = facts.names("hooks.events")
    for name, member in node.members.items():
        entries = member.items or [member]
        if name in events and any(_has_hook_fields(entry) for entry in entries):
            return True
    return False


def has_nested_groups(node: Node, facts: Facts) -> bool:
    """Claude Code's three levels, under names that may all be wrong."""
    groups = (group for member in node.members.values() for group in member.items)
    return any(_handlers_of(group, facts) for group in groups)


def is_group(node: Node, facts: Facts) -> bool:
    """A matcher group that is shown without its event."""
    return "matcher" in node.members and (_handlers_of(node, facts) or is_handler(node, facts))


def is_handler(node: Node, facts: Facts) -> bool:
    return node.string_at("type") in facts.names("hooks.handler_types")


def _handlers_of(group: Node, facts: Facts) -> bool:
    handlers = group.get("hooks")
    return handlers is not None and any(is_handler(handler, facts) for handler in handlers.items)


def _has_hook_fields(entry: Node) -> bool:
    """A JSON schema or a table of events has the same keys, with other values."""
    has_handlers = (handlers := entry.get("hooks")) is not None and isinstance(handlers.value, list)
    return has_handlers or any(
        entry.string_at(name) is not None for name in ("matcher", "command", "prompt", "url")
    )


def is_another_agents(node: Node, owner: Node, context: str) -> bool:
    """`owner` is the object that holds the hooks, and `context` the words that introduce them."""
    version = owner.get("version")
    if (version and version.type_name == "number") or any(map(_OTHER_AGENTS_EVENT.fullmatch, node.members)):
        return True
    parts = list(node.walk())
    if any(_OTHER_AGENTS_FIELDS.intersection(part.members) for part in parts):
        return True
    strings = "\n".join(part.string for part in parts if part.string)
    if _OTHER_AGENTS_WORDS.search(strings):
        return "CLAUDE_" not in strings and ".claude/" not in strings
    context += f" {owner.string_at('description') or ''}"
    return bool(_OTHER_AGENT.search(context)) and "claude" not in f"{context}{strings}".lower()
