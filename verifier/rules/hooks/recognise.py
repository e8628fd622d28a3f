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
_WORD = pattern(r"\w+")
_OTHER_AGENTS_FIELDS = frozenset({"bash", "powershell", "timeoutSec", "commandWindows", "loop_limit"})
_OTHER_AGENTS_WORDS = pattern(
    rf"(?i:\$\{{?(?:{OTHER_AGENTS}|droid)_|\.(?:{OTHER_AGENTS})/|"
    rf"\b(?:{OTHER_AGENTS}) hooks?\b|\bhooks? (?:{OTHER_AGENTS})\b)"
    r"|\$\{?(?:PLUGIN_ROOT|extensionPath)\b"
)


def may_be_hooks(text: str, facts: Facts) -> bool:
    """A cheap test of some JSON before it is parsed."""
    if '"hooks"' in text or '"matcher"' in text:
        return True
    marks = ('"if"', '"async"', '"args"', "CLAUDE_P", *(f'"{name}"' for name in facts.names("hooks.events")))
    return ('"command"' in text or '"prompt"' in text) and any(mark in text for mark in marks)


def is_event_map(node: Node, facts: Facts) -> bool:
    """An object from events to groups, though some of its events or groups may be wrong."""
    events = facts.names("hooks.events")
    for name, member in node.members.items():
        entries = member.items or [member]
        if name in events and any(_has_hook_fields(entry) for entry in entries):
            return True
    return False


def is_hooks_value(node: Node, facts: Facts) -> bool:
    """A map of events, or Claude Code's three levels under names that may all be wrong."""
    groups = (group for member in node.members.values() for group in member.items)
    return is_event_map(node, facts) or any(_has_handlers(group, facts) for group in groups)


def is_group(node: Node, context: str, facts: Facts) -> bool:
    """A matcher group that is shown without its event. `context` is the words that introduce it."""
    if "matcher" not in node.members:
        return len(node.members) == 1 and _has_handlers(node, facts)
    if _has_handlers(node, facts) or is_handler(node, facts):
        return True
    handlers = (node.get("hooks") or node).items or [node]
    is_runnable = any(each.string_at("type") or each.string_at("command") for each in handlers)
    names_tool = not facts.names("tools.names").isdisjoint(_WORD.findall(node.string_at("matcher") or ""))
    return is_runnable and (names_tool or _is_about_hooks(context, facts))


def _is_about_hooks(context: str, facts: Facts) -> bool:
    # `Stop` and `Setup` are ordinary words.
    events = (name for name in facts.names("hooks.events") if not name.istitle())
    return "hook" in context.lower() or any(name in context for name in events)


def is_lone_handler(node: Node, context: str, facts: Facts) -> bool:
    """A status line has the same shape, and so has an MCP server."""
    is_shown_as_hook = "if" in node.members or (
        node.string_at("type") == "command" and _is_about_hooks(context, facts)
    )
    is_alone = "matcher" not in node.members and "padding" not in node.members
    return (
        is_shown_as_hook
        and is_alone
        and is_handler(node, facts)
        and not is_another_agents(node, node, context)
    )


def is_sketch(events: Node) -> bool:
    """An outline of many hooks, with a few words in the place of every handler."""
    lists = [group.get("hooks") for member in events.members.values() for group in member.items]
    return len(lists) > 2 and all(each and each.items and each.items[0].string for each in lists)


def is_handler(node: Node, facts: Facts) -> bool:
    return node.string_at("type") in facts.names("hooks.handler_types")


def _has_handlers(group: Node, facts: Facts) -> bool:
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
