"""Permission rules that cannot be read, or whose tool Claude Code does not know."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.rules.permission_syntax import LONGEST_JUDGED, PermissionRule, parse_rule, split_rules
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.permissions import Permission, permissions, rules
from verifier.rules.tool_names import UNLISTED_TOOLS, in_tool_name, is_former_tool
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed, pattern, shortened

_MCP_LOOKALIKE = pattern(r"(?i)mcp(?:[_:.-]|$)")
_SERVER_THEN_GLOB = pattern(r"mcp__(?:(?!__)[^*])+__")
_MOST_SUGGESTIONS = 1000  # rules in one list; a near-miss search for each of many more would be slow


def _tools(facts: Facts) -> frozenset[str]:
    return facts.names("tools.names") | facts.names("permission_rules.subjects")


def _parts(text: str) -> list[str]:
    """The rules in a string that holds several. `A(x), B(y)` would else pass as A with the text `x), B(y`."""
    parts = [part for _, part in split_rules(text[:LONGEST_JUDGED])]
    is_list = len(parts) > 1 and all(part[0].isupper() or part.startswith("mcp__") for part in parts)
    return parts if is_list and all(map(parse_rule, parts)) else []


@rule(
    "permission-malformed",
    "error",
    on=permissions,
    bad=rules(deny=["Bash(git push *"]),
    good=rules(deny=["Bash(git push *)"]),
)
def malformed(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A permission rule is not of the form `Tool` or `Tool(specifier)`.

    Claude Code skips it and keeps the rest of the file. Each string holds one rule, with no space around
    the tool's name and nothing after the closing parenthesis.
    """
    text = permission.text
    parts = _parts(text) if ")" in text[:-1] or "(" not in text else []
    if parse_rule(text) and not parts:
        return
    tidied = "(".join(part.strip() for part in text.split("(", 1))
    is_untidy = not parts and parse_rule(tidied) is not None
    yield Problem(
        permission.node,
        f"{permission.quoted} is not one well-formed rule, so it {permission.does_nothing}",
        permission.advice(tidied) if is_untidy else _mending(tidied, parts, _tools(facts)),
        "permission-rule-form",
        fix=permission.fix(tidied) if is_untidy else None,
    )


def _mending(text: str, parts: list[str], tools: frozenset[str]) -> str:
    if parts and all(part in tools or "(" in part or "__" in part for part in parts):
        return f"write one string for each rule: {listed(map(shortened, parts))}"
    if text.count("(") > text.count(")") and parse_rule(f"{text})"):
        return f"close the parenthesis: `{shortened(text)})`"
    # The transcript's label for a tool has its words apart, and may have them in the other order.
    if named := tools & {"".join(parts), "".join(reversed(parts))}:
        return f"write the tool's canonical name, {listed(sorted(named), 'or')}"
    if text[:1].islower() and "(" not in text:
        return f"name the tool: `Bash({shortened(text)})`, if this is a command"
    return "write `Tool` or `Tool(specifier)`"


@rule(
    "permission-unknown-tool",
    "warning",
    on=permissions,
    bad=rules(deny=["Fetch(domain:example.com)"]),
    good=rules(deny=["WebFetch(domain:example.com)"]),
)
def unknown_tool(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A permission rule names no tool that Claude Code has.

    Names are case-sensitive, and an MCP tool is `mcp__server__tool`. A wrong case is an error. Any other
    name is a warning, since the docs may not list every tool. A former tool whose rule can go with
    no change in what is allowed is only a note.
    """
    tool, specifier = permission.rule.tool, permission.rule.specifier
    if facts.value(cited := f"tools.{tool}.status") == "removed" and not permission.settings.document.target:
        message = permission.dead_since(f"`{tool}` was removed")
        yield Problem(
            permission.node, message, "remove it", cited, severity=_former_severity(permission, facts)
        )
    if (
        permission.rule.is_mcp
        and parse_rule(permission.text)
        and "*" not in tool
        and in_tool_name(tool) != tool
    ):
        message = permission.dead_since("in an MCP tool's name, `_` stands for each `:` or `.`")
        yield Problem(permission.node, message, permission.advice(in_tool_name(tool)), "mcp-name-characters")
    tools = _tools(facts)
    if (
        not facts.names("tools.names")
        or tool in tools | UNLISTED_TOOLS
        or "*" in tool
        or permission.rule.is_mcp
    ):
        return
    if not parse_rule(permission.text) or _parts(permission.text) or _has_better_finding(permission, facts):
        return
    near = closest(tool, tools, 0.82) if len(permission.neighbours) < _MOST_SUGGESTIONS else None
    message = f"`{shortened(tool)}` is not a tool in the docs, so this rule {permission.does_nothing}"
    if near and near.lower() == tool.lower():
        meant = str(PermissionRule(near, specifier))
        message = permission.dead_since("tool names are case-sensitive")
        help, fix = permission.advice(meant), permission.fix(meant)
        yield Problem(permission.node, message, help, "tools.names", severity="error", fix=fix)
    else:
        is_former = tool[0].isupper() and is_former_tool(tool, facts)
        severity = _former_severity(permission, facts) if is_former else None
        help = _advice(tool, near, facts)
        yield Problem(permission.node, message, help, "tools.names", severity=severity, by_absence=True)


def _former_severity(permission: Permission, facts: Facts) -> Severity | None:
    """A tool that is gone needs no approval, and no restriction where its successor has the same one."""
    successor = facts.value("permission_rules.unconsulted", {}).get(permission.rule.tool)
    is_spare = permission.effect == "allow" or successor in permission.neighbours
    return "note" if is_spare and permission.rule.covers_every_call else None


def _has_better_finding(permission: Permission, facts: Facts) -> bool:
    unconsulted = facts.value("permission_rules.unconsulted", {})
    return permission.rule.tool in unconsulted and not permission.rule.covers_every_call


def _advice(tool: str, near: str | None, facts: Facts) -> str:
    if _MCP_LOOKALIKE.match(tool):
        return "write `mcp__server` or `mcp__server__tool`, with two underscores each time"
    if successor := facts.value("permission_rules.unconsulted", {}).get(tool):
        return f"remove it: `{successor}` rules cover what it did"
    as_command = f"write `Bash({shortened(tool)} *)`, if this is a command"
    return did_you_mean(near, as_command if tool[0].islower() else "remove it")


@rule(
    "permission-tool-pattern",
    "error",
    on=permissions,
    bad=rules(allow=["mcp__tickets*"]),
    good=rules(allow=["mcp__tickets__*"]),
)
def tool_pattern(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A wildcard in a rule's tool name cannot match, or is not accepted there.

    An allow rule takes `*` only after a literal `mcp__server__`. In every list `*` is a glob, so the `.*`
    of a hook matcher asks for a real dot.
    """
    tool = permission.rule.tool
    if "*" not in tool or not parse_rule(permission.text):
        return
    is_skipped = permission.effect == "allow" and not _SERVER_THEN_GLOB.match(tool)
    if ".*" in tool and not is_skipped:
        meant = str(PermissionRule(tool.replace(".*", "*"), permission.rule.specifier))
        message = permission.dead_since("permission rules take globs, not regexes")
        yield Problem(
            permission.node, message, permission.advice(meant), "permission-globs", fix=permission.fix(meant)
        )
    elif is_skipped:
        server = tool.removeprefix("mcp__").partition("*")[0].rstrip("_.") if permission.rule.is_mcp else ""
        yield Problem(
            permission.node,
            f"an allow rule takes `*` only after `mcp__server__`, so Claude Code skips {permission.quoted}",
            f"write `mcp__{shortened(server)}__*`" if server else "name each tool or MCP server",
            "permission-allow-globs",
        )
