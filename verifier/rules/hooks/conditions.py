"""A handler's `if`: one rule, on a tool event, that agrees with its matcher."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules import observed
from verifier.rules.hooks import edits
from verifier.rules.hooks.condition import Fault, condition_fault, evaluates_if, joined_rules
from verifier.rules.hooks.examples import command, project, when
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.hooks.subjects import Group, Handler, groups, handlers, handlers_of
from verifier.rules.hooks.wording import code, is_placeholder
from verifier.rules.permission_syntax import PermissionRule, parse_rule
from verifier.rules.rule import Problem, rule
from verifier.rules.tool_names import is_former_tool, tool_aliases
from verifier.text import listed


class Condition(Struct, frozen=True):
    handler: Handler
    node: Node
    text: str
    is_evaluated: bool
    joined: list[str] = []  # the rules, where it has several
    fault: Fault | None = None  # where it has one, which matches nothing


def _condition(handler: Handler, facts: Facts) -> Condition | None:
    """An empty `if` counts as none."""
    node = handler.node.get("if")
    if node is None or not node.string or is_placeholder(handler.config, node.string):
        return None
    if not evaluates_if(handler.event, facts):
        return Condition(handler, node, node.string, is_evaluated=False)
    joined = joined_rules(node.string)
    fault = None if joined else condition_fault(node.string, facts)
    return Condition(handler, node, node.string, True, joined, fault)


def conditions(document: Document) -> list[Condition]:
    return list(filter(None, (_condition(each, document.facts) for each in document.derived(handlers))))


def sound_rule(condition: Condition | None, facts: Facts) -> PermissionRule | None:
    """Its rule under the tool's current name, unless another finding is about it."""
    if not condition or not condition.is_evaluated or condition.joined or condition.fault:
        return None
    parsed = parse_rule(condition.text)
    return parsed and PermissionRule(tool_aliases(facts).get(parsed.tool, parsed.tool), parsed.specifier)


@rule(
    "hook-if-event",
    "error",
    on=conditions,
    bad=project("Stop", None, when("Edit(*.py)")),
    good=project("Stop", None),
)
def if_event(condition: Condition, facts: Facts) -> Iterator[Problem]:
    """A handler has an `if` on an event that is not about a tool call.

    There is no call to test, so the handler never runs, whatever the condition says.
    """
    if not condition.is_evaluated:
        message = f"`{condition.handler.event}` has no tool call for `if` to test, so this handler never runs"
        help = "remove `if`, and make the test in the command"
        yield Problem(condition.node, message, help, "hooks.field.if.events")


@rule(
    "hook-if-several-rules",
    "error",
    on=conditions,
    bad=project("PreToolUse", "Bash", when("Bash(git *)|Bash(gh *)")),
    good=project("PreToolUse", "Bash", when("Bash(git *)"), when("Bash(gh *)")),
)
def if_several_rules(condition: Condition, facts: Facts) -> Iterator[Problem]:
    """An `if` joins several rules.

    It holds exactly one. With `|`, `,`, `&&` or `or`, the whole text is read as a single rule, which matches
    none of the calls that were meant.
    """
    if rules := condition.joined:
        is_either = not any(f" {word} " in condition.text for word in ("&&", "and", "AND"))
        is_either = is_either and not any(rule.startswith("!") for rule in rules)
        handler = condition.handler
        yield Problem(
            condition.node,
            "`if` holds exactly one rule, so this matches none of the calls that it names",
            f"give {listed(rules)} a handler each"
            if is_either
            else "keep one rule, and test the rest in the command",
            "hook-if-one-rule",
            fix=edits.waking(handler.config, edits.one_handler_each(handler, rules)) if is_either else None,
        )


@rule(
    "hook-if-never-matches",
    "error",
    on=conditions,
    bad=project("PostToolUse", "Edit", when("Edit(*.{ts,tsx})")),
    good=project("PostToolUse", "Edit", when("Edit(*.ts)"), when("Edit(*.tsx)")),
)
def if_never_matches(condition: Condition, facts: Facts) -> Iterator[Problem]:
    """An `if` is not a rule that a call can match.

    It is `Tool` or `Tool(pattern)`, with the tool's exact name. The pattern has `*` wildcards, but no
    regular expressions, braces or alternatives, and an MCP tool must be named in full.
    """
    if fault := condition.fault:
        handler = condition.handler
        # A former tool's handler beside others costs nothing.
        is_former = fault.by_absence and is_former_tool(condition.text.partition("(")[0], facts)
        is_spare = is_former and len(handlers_of(handler.group)) > 1
        yield Problem(
            condition.node,
            f"this `if` never matches what it names: {fault.reason}",
            fault.help,
            "tools.names" if fault.by_absence else "hook-if-syntax",
            severity="note" if is_spare else fault.severity,
            by_absence=fault.by_absence,
            fix=edits.waking(handler.config, edits.one_handler_each(handler, fault.instead)),
        )


@rule(
    "hook-if-outside-matcher",
    "error",
    on=conditions,
    bad=project("PostToolUse", "Write", when("Edit(*.ts)")),
    good=project("PostToolUse", "Write", when("Write(*.ts)")),
)
def if_outside_matcher(condition: Condition, facts: Facts) -> Iterator[Problem]:
    """An `if` names a tool that the group's matcher leaves out.

    A call must pass both. Unlike in a permission rule, `Edit(…)` here does not cover `Write`.
    """
    handler, parsed = condition.handler, sound_rule(condition, facts)
    matcher = read_matcher(handler.matcher or "", handler.event, facts)
    if parsed is None or matcher.fires_on([parsed.tool], tool_aliases(facts)):
        return
    # A matcher that matches nothing has a finding of its own.
    matched = matcher.fires_on(sorted(facts.names("tools.names")), tool_aliases(facts))
    is_alive = matched or (
        matcher.kind in ("list", "regex") and "mcp__" in matcher.text and not parsed.is_mcp
    )
    if is_alive and not (parsed.tool == "Bash" and observed.RUNS_BASH_COMMANDS in matched):
        message = (
            f"the matcher {code(matcher.text)} leaves out {code(parsed.tool)}, so this handler never runs"
        )
        help = f"add {code(parsed.tool)} to the matcher, or name the matcher's tool in `if`"
        yield Problem(condition.node, message, help, "hook-if-one-tool")


@rule(
    "hook-if-misses-tool",
    "warning",
    on=groups,
    bad=project("PostToolUse", "Edit|Write", when("Edit(*.ts)")),
    good=project(
        "PostToolUse", "Edit|Write", when("Edit(*.ts)"), when("Write(*.ts)"), command(command="make")
    ),
)
def if_misses_tool(group: Group, facts: Facts) -> Iterator[Problem]:
    """The matcher lists a tool that no handler's `if` lets through.

    An `if` covers one tool. Under `Edit|Write`, `Edit(*.ts)` runs for changed files but not for new ones.
    """
    found = [_condition(handler, facts) for handler in handlers_of(group)]
    rules = [sound_rule(condition, facts) for condition in found]
    if not any(rules) or any(
        condition and not parsed for condition, parsed in zip(found, rules, strict=True)
    ):
        return
    matcher = read_matcher(group.node.string_at("matcher") or "", group.event, facts)
    matched = matcher.fires_on(sorted(facts.names("tools.names")), tool_aliases(facts))
    named = {parsed.tool for parsed in rules if parsed}
    missed = [tool for tool in matched if tool in matcher.text and tool not in named]
    for condition, parsed in zip(found, rules, strict=True):
        if not condition or not parsed or parsed.tool not in matched:
            continue
        # Beside a handler with no `if`, only the pair that permission rules treat as one is a likely slip.
        is_file_pair = parsed.tool in ("Edit", "Write")
        twins = [tool for tool in missed if is_file_pair and tool in ("Edit", "Write")]
        if absent := twins or (missed if all(found) else []):
            copies = [str(PermissionRule(tool, parsed.specifier)) for tool in twins]
            repair = edits.one_handler_each(condition.handler, [condition.text, *copies]) if copies else []
            yield Problem(
                condition.node,
                f"this `if` covers only {code(parsed.tool)}, so the handler does not run "
                f"for {listed(absent, 'or')} ({observed.SEEN})",
                f"add a handler with {listed(copies)}"
                if copies
                else f"add a handler for {listed(absent)}, or narrow the matcher",
                "hook-if-one-tool",
                fix=edits.waking(group.config, repair),
            )
