"""The tools that a skill or subagent is given or denied."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.plugins import mcp_server_names, plugin_name
from verifier.repo.source import Span
from verifier.rules.components import examples
from verifier.rules.components.definitions import definitions
from verifier.rules.components.part import Part, folded, span_of, strings_in
from verifier.rules.permission_patterns import PatternFault, command_fault, path_fault, specifier_kind
from verifier.rules.permission_syntax import PermissionRule, parse_rule, split_rules
from verifier.rules.rule import Problem, rule
from verifier.rules.tool_names import UNLISTED_TOOLS, server_in_tool_names
from verifier.text import closest, shortened

_FIELDS = {"agents": ("tools", "disallowedTools"), "skills": ("allowed-tools", "disallowed-tools")}
_SPAWNERS = ("Agent", "Task")
_EVERYTHING = frozenset({"all", "inherit", "any", "default"})

Fault = tuple[str, str, str]
"""The message, the advice and the evidence."""


class Entry(Struct, frozen=True):
    written: str
    parsed: PermissionRule | None
    node: Node  # the string that holds it
    offset: int


class ToolList(Struct, frozen=True):
    part: Part
    field: str
    entries: list[Entry]

    @property
    def rules(self) -> Iterator[tuple[Entry, PermissionRule]]:
        return ((entry, entry.parsed) for entry in self.entries if entry.parsed)

    @property
    def effect(self) -> str:
        """What an entry that names no tool leaves undone."""
        if self.field.startswith("disallowed"):
            return "it takes nothing away"
        return "the subagent does not get it" if self.field == "tools" else "it approves nothing"

    def place(self, entry: Entry) -> Span:
        return span_of(entry.written, entry.node, self.part.document, entry.offset)


def tool_lists(document: Document) -> list[ToolList]:
    return [
        ToolList(part, field, list(_entries(part, field)))
        for part in document.derived(definitions)
        for field in _FIELDS.get(part.schema, ())
        if field in part.node.members
    ]


def _entries(part: Part, field: str) -> Iterator[Entry]:
    for node in strings_in(part.node.get(field)):
        is_placeholder = "{{" in node.value or (part.standing == "example" and part.is_placeholder(node))
        for offset, text in split_rules(node.value) if not is_placeholder else ():
            # A list that needed quotes inside is read as one string, brackets and all.
            if written := text.strip("[]\"'"):
                yield Entry(written, parse_rule(written), node, offset)


@rule(
    "component-tool-unknown",
    "warning",
    on=tool_lists,
    bad=examples.agent("tools: read, Grep"),
    good=examples.agent("tools: Read, Grep"),
)
def unknown_tool(tools: ToolList, facts: Facts) -> Iterator[Problem]:
    """A list of tools names one that Claude Code does not have.

    Names are case-sensitive. A subagent whose `tools` all fail to resolve does not launch.
    """
    known, part = facts.names("tools.names"), tools.part
    for entry, name in _unknown(tools, facts):
        # A lower cutoff would take `TeamCreate` for a slip of `TaskCreate`.
        at, meant, fix = tools.place(entry), closest(name, known, cutoff=0.85), None
        if meant and folded(meant) == folded(name) and part.document.text.startswith(name, at.start):
            approves = tools.field == "allowed-tools"
            fix = part.rewrite(Span(at.start, at.start + len(name)), meant, wakes_command=approves)
        advice = f"write `{meant}`" if meant else "remove it, or name an MCP tool as `mcp__SERVER__TOOL`"
        if not meant and name.isalpha() and name[0].isupper():
            advice = "remove it"
        if tools.field == "tools" and name.lower() in _EVERYTHING:
            advice = "leave `tools` out to give the subagent every tool"
        message = f"Claude Code has no tool `{shortened(name)}`, so {tools.effect}"
        yield part.problem(at, message, advice, "tools.names", by_absence=True, fix=fix)


def _unknown(tools: ToolList, facts: Facts) -> list[tuple[Entry, str]]:
    known, aliases = facts.names("tools.names"), facts.value("tools.aliases", {})
    named = [(entry, parsed.tool) for entry, parsed in tools.rules]
    unknown = [
        (entry, name)
        for entry, name in named
        if known
        and name not in known
        and name not in aliases
        and name not in UNLISTED_TOOLS
        and not name.startswith("mcp__")
        and "*" not in name
    ]
    if len(unknown) < len(named) or not unknown:
        return unknown
    # Out of place, a list with none of Claude Code's tools is some other agent's.
    if not tools.part.is_loaded and not any(closest(name, known, 0.9) for _, name in unknown):
        return []
    is_a_phrase = "," not in (tools.part.node.string_at(tools.field) or ",")
    return unknown[:1] if is_a_phrase and not closest(unknown[0][1], known) else unknown


@rule(
    "component-tool-malformed",
    "warning",
    on=tool_lists,
    bad=examples.skill("allowed-tools: Bash(git log *"),
    good=examples.skill("allowed-tools: Bash(git log *)"),
)
def malformed_tool(tools: ToolList, facts: Facts) -> Iterator[Problem]:
    """An entry in a list of tools is neither `Tool` nor `Tool(specifier)`, or the list is a map."""
    part, node = tools.part, tools.part.node.members[tools.field]
    fact = f"{part.schema}.field.{tools.field}.status"
    if node.members and not part.is_placeholder(node):
        message = f"`{tools.field}` is a map, which names no tool to Claude Code"
        yield part.problem(node.name_span, message, "list the tools, as in `Read, Grep`", fact)
    for entry in tools.entries if part.standing != "example" else ():
        if not entry.parsed and "(" in entry.written:
            message = f"`{shortened(entry.written, 50)}` is not `Tool(specifier)`, so {tools.effect}"
            advice = "put the name right before `(`, and end with `)`"
            yield part.problem(tools.place(entry), message, advice, fact)


@rule(
    "component-tool-ineffective",
    "warning",
    on=tool_lists,
    bad=examples.agent("tools: Read, AskUserQuestion"),
    good=examples.agent("tools: Read"),
)
def ineffective_tool(tools: ToolList, facts: Facts) -> Iterator[Problem]:
    """A real tool is listed in a way that does not do what it says.

    No subagent gets the tools that need the main conversation. A tool in both lists is removed. A
    plugin's own MCP tools carry the plugin's name.
    """
    denied = {entry.written for entry in _entries(tools.part, "disallowedTools")}
    judged = set()
    for entry, parsed in tools.rules:
        # One finding covers a server's tools, or a tool's specifiers.
        subject = parsed.tool.split("__")[1] if parsed.is_mcp else parsed.tool
        if subject not in judged:
            judged.add(subject)
            fault = _of_mcp(tools, parsed, subject) if parsed.is_mcp else _of_built_in(tools, parsed, facts)
            if not fault and tools.field == "tools" and parsed.tool in denied:
                message = f"`{parsed.tool}` is in `disallowedTools` too, so the subagent does not get it"
                fault = message, "keep it in one of the two lists", "agents.both_lists"
            if fault:
                yield tools.part.problem(tools.place(entry), *fault)


def _of_built_in(tools: ToolList, parsed: PermissionRule, facts: Facts) -> Fault | None:
    name, part = parsed.tool, tools.part
    if facts.value(status := f"tools.{name}.status") == "removed":
        replacement = facts.value(f"tools.{name}.replacement")
        advice = f"write `{replacement}`" if replacement else "remove it"
        return f"`{name}` was removed from Claude Code, so {tools.effect}", advice, status
    is_narrowed = not parsed.covers_every_call and name not in _SPAWNERS
    if tools.field == "disallowedTools" and is_narrowed and name in facts.names("tools.names"):
        message = f"a specifier does not narrow `disallowedTools`, so the subagent loses all of `{name}`"
        return message, "put the rule under `permissions.deny` in the settings", "agents.denied_whole"
    if tools.field != "tools" or part.standing == "example":
        return None
    field, _, value = facts.value(fact := f"agents.tool.{name}.needs", "").partition(": ")
    if field and part.node.string_at(field) != value and not _may_be_main_agent(tools):
        message = f"Claude Code takes `{name}` away from a subagent without `{field}: {value}`"
        return message, f"remove it, or set `{field}: {value}`", fact
    if name in facts.names(fact := "agents.withheld_tools") and not _may_be_main_agent(tools):
        message = f"Claude Code takes `{name}` away from every subagent, even when it is listed"
        return message, "remove it, and leave that step to the main conversation", fact
    return None


def _may_be_main_agent(tools: ToolList) -> bool:
    """With `--agent` or the `agent` setting, a definition drives the session itself and keeps every tool."""
    part = tools.part
    if "initialPrompt" in part.node.members or "--agent" in part.document.text:
        return True
    if any(parsed.tool in _SPAWNERS and parsed.specifier for _, parsed in tools.rules):
        return True
    main = part.project_settings.get("agent")
    return isinstance(main, str) and main.rpartition(":")[2] == part.node.string_at("name")


def _of_mcp(tools: ToolList, parsed: PermissionRule, server: str) -> Fault | None:
    plugin, tree = tools.part.plugin, tools.part.document.tree
    if server == "*" and tools.field == "tools":
        message = f"`{parsed.tool}` works only in `disallowedTools`, so it gives the subagent no tool"
        return message, "name each server, as in `mcp__SERVER__*`", "agents.mcp_patterns"
    if plugin is None or server not in mcp_server_names(plugin, tree):
        return None
    owner = plugin_name(plugin, tree)
    scoped = server_in_tool_names(server, owner)
    if not owner or any(scoped in entry.written for entry in tools.entries):
        return None
    message = f"the tools of this plugin's server `{server}` carry the plugin's name, so {tools.effect}"
    return message, f"write `{parsed.tool.replace(f'__{server}', f'__{scoped}', 1)}`", "mcp.plugin_tool_names"


@rule(
    "skill-tool-pattern",
    "warning",
    on=tool_lists,
    bad=examples.skill("allowed-tools: Bash(git:* log)"),
    good=examples.skill("allowed-tools: Bash(git log *)"),
)
def dead_pattern(tools: ToolList, facts: Facts) -> Iterator[Problem]:
    """A specifier in `allowed-tools` does not match the calls that it is written for.

    It is read as a permission rule, so those calls still ask for permission.
    """
    is_judged = tools.field == "allowed-tools" and tools.part.standing != "example"
    for entry, parsed in tools.rules if is_judged else ():
        if not parsed.covers_every_call and (
            fault := _of_specifier(parsed.tool, parsed.specifier or "", facts)
        ):
            message = f"`{shortened(entry.written)}` misses the calls that it is meant for: {fault.cause}"
            advice = fault.help or f"write `{parsed.tool}({shortened(fault.meant)})`"
            yield tools.part.problem(tools.place(entry), message, advice, fault.cited)


def _of_specifier(tool: str, specifier: str, facts: Facts) -> PatternFault | None:
    kind = specifier_kind(tool, facts)
    if consulted := facts.value(fact := "permission_rules.unconsulted", {}).get(tool):
        help = f"write `{consulted}({shortened(specifier)})`"
        return PatternFault(f"only `{consulted}` rules are consulted for a path", fact, help=help)
    if kind == "domain" and not specifier.startswith("domain:"):
        return PatternFault("it takes a host after `domain:`", "permission_rules.specifiers", "domain:HOST")
    if kind == "command":
        return command_fault(specifier)
    return path_fault(specifier) if kind == "path" else None
