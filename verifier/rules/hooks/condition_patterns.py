"""The pattern of a handler's `if`, judged as that of a permission rule is."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.hooks.conditions import Condition, conditions, sound_rule
from verifier.rules.hooks.examples import project, when
from verifier.rules.hooks.wording import code
from verifier.rules.permission_patterns import (
    NEEDS_ARGUMENTS,
    PatternFault,
    anchor_fault,
    command_fault,
    path_fault,
    specifier_kind,
)
from verifier.rules.permission_syntax import PermissionRule
from verifier.rules.rule import Problem, rule


def _pattern_fault(tool: str, specifier: str, document: Document) -> PatternFault | None:
    facts, cited = document.facts, "permission_rules.content_fields"
    name, _, value = specifier.partition(":")
    if value.strip("* ") and name == facts.value(cited, {}).get(tool):
        return PatternFault(f"no rule can match `{name}` by name", cited, help=f"leave out `{name}:`")
    if name in facts.names(f"hooks.tool_input.{tool}"):
        return None
    kind = specifier_kind(tool, facts)
    if kind == "path":
        return anchor_fault(specifier, document) or path_fault(specifier)
    if kind == "command" and NEEDS_ARGUMENTS.match(specifier):
        cause = f"it matches only `{specifier}` with nothing after it"
        return PatternFault(cause, "permission-exact-command", f"{specifier} *")
    if kind == "command":
        return command_fault(specifier)
    if kind == "domain" and name != "domain":
        return PatternFault(f"`{tool}` takes `domain:` and a host name", "permission-domains", "domain:HOST")
    if kind == "none" and not value:
        return PatternFault(f"`{tool}` takes no specifier", "permission-no-specifier", help=f"write `{tool}`")
    return None


@rule(
    "hook-if-pattern",
    "warning",
    on=conditions,
    bad=project("PreToolUse", "Bash", when("Bash(git:* push)")),
    good=project("PreToolUse", "Bash", when("Bash(git * push)")),
)
def if_pattern(condition: Condition, facts: Facts) -> Iterator[Problem]:
    """The pattern of an `if` misses the commands or files that it is written for.

    It is read as in a permission rule: `:*` counts only at the end, a compound command is matched part by
    part, an absolute path takes two slashes, and variables are not expanded.
    """
    parsed = sound_rule(condition, facts)
    if not parsed or parsed.covers_every_call:
        return
    if fault := _pattern_fault(parsed.tool, parsed.specifier or "", condition.handler.config.document):
        help = fault.help or f"write {code(str(PermissionRule(parsed.tool, fault.meant)))}"
        yield Problem(
            condition.node, f"this `if` misses what it is meant for: {fault.cause}", help, fault.cited
        )
