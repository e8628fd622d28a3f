"""The tools that a skill or subagent is given or denied."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.plugins import mcp_server_names, plugin_name
from verifier.repo.source import Span
from verifier.rules.components import examples
from verifier.rules.components.definitions import definitions
from verifier.rules.components.part import Part, folded, span_of, strings_in
from verifier.rules.permission_syntax import PermissionRule, parse_rule, split_rules
from verifier.rules.rule import Problem, rule
from verifier.text import closest, pattern, shortened

_FIELDS = {"agents": ("tools", "disallowedTools"), "skills": ("allowed-tools", "disallowed-tools")}
_NOT_IN_TOOL_NAMES = pattern(r"[^A-Za-z0-9_-]")
_SPAWNERS = ("Agent", "Task")
_EVERYTHING = frozenset({"all", "inherit", "any", "default"})


class ToolList(Struct, frozen=True):
    part: Part
    field: str
    entries: list[tuple[str, PermissionRule | None]]  # as written, and as parsed

    @property
    def denies(self) -> bool:
        return self.field.startswith("dis")

    @property
    def rules(self) -> list[PermissionRule]:
        return [parsed for _, parsed in self.entries if parsed]

    @property
    def effect(self) -> str:
        """What an entry that names no tool leaves undone."""
        if self.denies:
            return "it takes nothing away"
        return "the subagent does not get it" if self.field == "tools" else "it approves nothing"

    def place(self, written: str) -> Span:
        document = self.part.document
        for node in strings_in(self.part.node.get(self.field)):
            for offset, text in split_rules(node.value):
                if text.strip("[]\"'") == written:
                    return span_of(written, node, document, offset)
        return self.part.node.members[self.field].name_span


def tool_lists(document: Document) -> list[ToolList]:
    return [
        ToolList(part, field, [(text, parse_rule(text)) for text in _entries(part, field)])
        for part in document.derived(definitions)
        for field in _FIELDS.get(part.schema, ())
        if field in part.node.members
    ]


def _entries(part: Part, field: str) -> Iterator[str]:
    for node in strings_in(part.node.get(field)):
        if part.standing != "example" or not part.is_placeholder(node):
            yield from filter(None, (text.strip("[]\"'") for _, text in split_rules(node.value)))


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
    aliases = facts.value("tools.aliases", {})
    unknown = [
        parsed
        for parsed in tools.rules
        if known
        and parsed.tool not in known
        and parsed.tool not in aliases
        and not parsed.is_mcp
        and "*" not in parsed.tool
    ]
    is_prose = " " in (part.node.string_at(tools.field) or "") and "," not in (
        part.node.string_at(tools.field) or ""
    )
    # Out of place, a list with none of Claude Code's tools is some other agent's.
    if unknown and not part.is_loaded and not any(closest(each.tool, known, 0.9) for each in tools.rules):
        return
    for parsed in unknown[:1] if is_prose and len(unknown) == len(tools.rules) else unknown:
        name, at = shortened(parsed.tool), tools.place(str(parsed))
        meant = closest(name, known)
        is_respelling = (
            meant and folded(meant) == folded(name) and part.document.text.startswith(name, at.start)
        )
        fix = None
        if meant and is_respelling:
            fix = part.rewrite(
                Span(at.start, at.start + len(name)), meant, wakes_command=tools.field == "allowed-tools"
            )
        advice = f"write `{meant}`" if meant else "remove it, or name an MCP tool as `mcp__SERVER__TOOL`"
        if tools.field == "tools" and name.lower() in _EVERYTHING:
            advice = "leave `tools` out to give the subagent every tool"
        message = f"Claude Code has no tool `{name}`, so {tools.effect}"
        yield part.problem(at, message, advice, "tools.names", by_absence=True, fix=fix)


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
    for written, parsed in tools.entries if part.standing != "example" else ():
        if not parsed and "(" in written:
            message = f"`{shortened(written, 50)}` is not of the form `Tool(specifier)`, so {tools.effect}"
            advice = "put the name right before `(`, and end with `)`"
            yield part.problem(tools.place(written), message, advice, fact)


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
    said = set()
    for parsed in tools.rules:
        fault = _fault_of_mcp(tools, parsed) if parsed.is_mcp else _fault_of_built_in(tools, parsed, facts)
        if fault and fault[0] not in said:
            said.add(fault[0])
            yield tools.part.problem(tools.place(str(parsed)), *fault)


def _fault_of_built_in(tools: ToolList, parsed: PermissionRule, facts: Facts) -> tuple[str, str, str] | None:
    name, part = parsed.tool, tools.part
    if facts.value(status := f"tools.{name}.status") == "removed":
        replacement = facts.value(f"tools.{name}.replacement")
        advice = f"write `{replacement}`" if replacement else "remove it"
        return f"`{name}` was removed from Claude Code, so {tools.effect}", advice, status
    if tools.field == "disallowedTools" and not parsed.covers_every_call and name not in _SPAWNERS:
        message = f"a specifier does not narrow `disallowedTools`, so the subagent loses all of `{name}`"
        return message, "put the rule under `permissions.deny` in the settings", "agents.denied_whole"
    if tools.field != "tools" or part.standing == "example":
        return None
    field, _, value = facts.value(fact := f"agents.tool.{name}.needs", "").partition(": ")
    if field and part.node.string_at(field) != value and not _may_be_main_agent(tools):
        message = f"Claude Code takes `{name}` away from a subagent without `{field}: {value}`"
        return message, f"remove it, or set `{field}: {value}`", fact
    if name in facts.names("agents.withheld_tools") and not _may_be_main_agent(tools):
        message = f"Claude Code takes `{name}` away from every subagent, even when it is listed"
        return message, "remove it, and leave that step to the main conversation", "agents.withheld_tools"
    if "disallowedTools" in part.node.members and name in _entries(part, "disallowedTools"):
        message = f"`{name}` is in `disallowedTools` too, so the subagent does not get it"
        return message, "keep it in one of the two lists", "agents.both_lists"
    return None


def _may_be_main_agent(tools: ToolList) -> bool:
    """With `--agent` or the `agent` setting, a definition drives the session itself and keeps every tool."""
    part = tools.part
    if "initialPrompt" in part.node.members or "--agent" in part.document.text:
        return True
    if any(parsed.tool in _SPAWNERS and parsed.specifier for parsed in tools.rules):
        return True
    main = part.project_settings.get("agent")
    return isinstance(main, str) and main.rpartition(":")[2] == part.node.string_at("name")


def _fault_of_mcp(tools: ToolList, parsed: PermissionRule) -> tuple[str, str, str] | None:
    server, plugin, tree = parsed.tool.split("__")[1], tools.part.plugin, tools.part.document.tree
    if server == "*" and tools.field == "tools":
        message = f"`{parsed.tool}` works only in `disallowedTools`, so it gives the subagent no tool"
        return message, "name each server, as in `mcp__SERVER__*`", "agents.mcp_patterns"
    if (
        plugin is not None
        and server in mcp_server_names(plugin, tree)
        and (owner := plugin_name(plugin, tree))
    ):
        scoped = _NOT_IN_TOOL_NAMES.sub("_", f"plugin_{owner}_{server}")
        if not any(scoped in written for written, _ in tools.entries):
            message = (
                f"the tools of this plugin's server `{server}` carry the plugin's name, so {tools.effect}"
            )
            return (
                message,
                f"write `{parsed.tool.replace(f'__{server}', f'__{scoped}', 1)}`",
                "mcp.plugin_tool_names",
            )
    return None
