"""The specifiers in a skill's `allowed-tools`, which are permission rules."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.components import examples
from verifier.rules.components.tool_lists import ToolList, tool_lists
from verifier.rules.permission_patterns import PatternFault, command_fault, path_fault, specifier_kind
from verifier.rules.rule import Problem, rule
from verifier.text import shortened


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
        if not parsed.covers_every_call and (fault := _fault(parsed.tool, parsed.specifier or "", facts)):
            message = f"`{shortened(entry.written)}` misses the calls that it is meant for: {fault.cause}"
            advice = fault.help or f"write `{parsed.tool}({shortened(fault.meant)})`"
            yield tools.part.problem(tools.place(entry), message, advice, fault.cited)


def _fault(tool: str, specifier: str, facts: Facts) -> PatternFault | None:
    kind = specifier_kind(tool, facts)
    if consulted := facts.value(fact := "permission_rules.unconsulted", {}).get(tool):
        help = f"write `{consulted}({shortened(specifier)})`"
        return PatternFault(f"only `{consulted}` rules are consulted for a path", fact, help=help)
    if kind == "domain" and not specifier.startswith("domain:"):
        return PatternFault("it takes a host after `domain:`", "permission_rules.specifiers", "domain:HOST")
    if kind == "command":
        return command_fault(specifier)
    return path_fault(specifier) if kind == "path" else None
