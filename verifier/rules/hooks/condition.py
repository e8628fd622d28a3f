"""Read a handler's `if` as Claude Code does, which is not quite as it reads a permission rule."""

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.rules import observed
from verifier.rules.hooks.wording import code
from verifier.rules.permission_syntax import PermissionRule, parse_rule, split_rules
from verifier.rules.tool_names import UNLISTED_TOOLS, tool_aliases
from verifier.rules.wording import did_you_mean
from verifier.text import closest, pattern

_LONGEST = 20_000  # characters that patterns are tried on
_CONNECTIVES = frozenset({"or", "OR", "and", "AND", "&&", "&", ";"})
_BRACES = pattern(r"(?<!\$)\{([^{},]*(?:,[^{},]*)+)\}")
_FILE_REGEX = pattern(r"\.[*+]\\\.|^\^|\$$|^\\\.")
_COMMAND_REGEX = pattern(r"^\^|^\.\*|^[\w -]*[a-z]\.[*+]|\\s[*+]")
_BETWEEN_GLOBS = pattern(r"\||, ?(?=\*)| (?=\*\.)")
_TIGHT_BAR = pattern(r"(?<=[^\s|\\])\|(?=[^\s|])")


class Fault(Struct, frozen=True):
    """Why a condition matches nothing."""

    reason: str
    help: str
    instead: tuple[str, ...] = ()  # the conditions that were meant, one for each handler
    severity: Severity = "error"
    by_absence: bool = False


def evaluates_if(event: str | None, facts: Facts) -> bool:
    """True too where the docs have not yet said, as for a new event."""
    events, subject = facts.names("hooks.field.if.events"), facts.value(f"hooks.matcher.{event}.on")
    return not events or event in events or subject in (None, "tool name")


def joined_rules(text: str) -> list[str]:
    """The rules of a condition that joins several; empty for one that does not."""
    if len(text) > _LONGEST:
        return []
    parts = [part for _, part in split_rules(text) if part not in _CONNECTIVES]
    are_rules = all(
        (rule := parse_rule(part.lstrip("!"))) and (rule.tool[0].isupper() or rule.is_mcp) for part in parts
    )
    return parts if len(parts) > 1 and are_rules else []


def condition_fault(text: str, facts: Facts) -> Fault | None:
    """Of a condition that joins no rules."""
    rule = parse_rule(text)
    if rule is not None:
        return _tool_fault(rule, facts) or _specifier_fault(rule, facts)
    tool, opening, rest = text.strip().partition("(")
    tidied = parse_rule(tool.rstrip() + opening + rest)
    if tidied and (opening or tidied.tool in facts.names("tools.names")):
        return Fault(
            "spaces around the tool name count as part of it", f"write {code(str(tidied))}", (str(tidied),)
        )
    if text.startswith("!"):
        return Fault("a rule cannot be negated", "test for the exception in the command itself")
    return Fault("it is not a permission rule", "write one rule, such as `Bash(git *)` or `Edit(*.ts)`")


def _tool_fault(rule: PermissionRule, facts: Facts) -> Fault | None:
    tools = facts.names("tools.names")
    if rule.is_mcp and ("*" in rule.tool or not rule.tool.removeprefix("mcp__").partition("__")[2]):
        help = "name one tool in full, or drop `if` and match the server with `mcp__SERVER__.*`"
        return Fault(f"it takes no whole server and no wildcard for MCP tools ({observed.SEEN})", help)
    if not rule.tool.replace("-", "_").isidentifier():
        return Fault(
            "it must open with the exact name of a tool", "write a rule such as `Bash(git *)` or `Edit(*.ts)`"
        )
    if rule.is_mcp or not tools or rule.tool in tools | UNLISTED_TOOLS or rule.tool in tool_aliases(facts):
        return None
    if respelled := closest(rule.tool, tools, cutoff=1):
        meant = str(PermissionRule(respelled, rule.specifier))
        return Fault("tool names are case-sensitive", f"write {code(meant)}", (meant,))
    near = closest(rule.tool, tools)
    help = did_you_mean(near, "name a tool; `verifier facts tools.names` lists them")
    return Fault(f"the docs list no tool called {code(rule.tool)}", help, severity="warning", by_absence=True)


def _specifier_fault(rule: PermissionRule, facts: Facts) -> Fault | None:
    specifier, tool = (rule.specifier or "")[:_LONGEST], tool_aliases(facts).get(rule.tool, rule.tool)
    if rule.covers_every_call:
        return None
    if rule.is_mcp or (tool in observed.IF_IGNORES_SPECIFIER and ":" not in specifier):
        reason = f"it does not look into the arguments of {code(rule.tool)} ({observed.SEEN})"
        return Fault(
            reason, f"write {code(rule.tool)}, and test the input in the command", severity="warning"
        )
    is_path, is_command = tool in observed.FILE_TOOLS, tool == "Bash"
    if (is_path and _FILE_REGEX.search(specifier)) or (is_command and _COMMAND_REGEX.search(specifier)):
        example = f"{tool}(*.ts)" if is_path else "Bash(git *)"
        reason = "its pattern takes `*` wildcards, and is no regular expression"
        return Fault(
            reason, f"write a pattern such as `{example}`", severity="error" if is_path else "warning"
        )
    choices = []
    if is_path and (braces := _BRACES.search(specifier[:1000])):
        choices = [specifier.replace(braces[0], each.strip(), 1) for each in braces[1].split(",")]
    elif is_path or (is_command and not {'"', "'"} & set(specifier)):
        choices = (_BETWEEN_GLOBS if is_path else _TIGHT_BAR).split(specifier)
    if len(choices) < 2:
        return None
    instead = (
        ()
        if "(" in specifier or specifier != rule.specifier
        else tuple(str(PermissionRule(rule.tool, each.strip())) for each in choices)
    )
    reason = f"its pattern takes no list of alternatives ({observed.SEEN})"
    return Fault(reason, "give each alternative its own handler", instead, "error" if is_path else "warning")
