"""Command patterns that do not match the commands that they are written for."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.permission_patterns import NEEDS_ARGUMENTS, command_fault, specifier_kind
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.permission_specifiers import is_content_field, specified
from verifier.rules.settings.permissions import Permission, rules
from verifier.text import shortened


def command_rules(document: Document) -> list[Permission]:
    facts = document.facts
    return [
        permission
        for permission in document.derived(specified)
        if (permission.rule.tool == "Bash" or specifier_kind(permission.rule.tool, facts) == "command")
        and not is_content_field(permission, facts)
    ]


@rule(
    "permission-command-pattern",
    "warning",
    on=command_rules,
    bad=rules(deny=["Bash(kubectl delete:* --all)"]),
    good=rules(deny=["Bash(kubectl delete * --all)"]),
)
def command_pattern(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A command rule's pattern does not match the commands that it is written for.

    The only wildcard is `*`, and `:*` counts only at the end. A compound command is split at `|`, `&&` and
    `;` before it is matched, so a pattern cannot span them. With no wildcard, a rule matches one exact text.
    """
    tool, command = permission.rule.tool, permission.rule.specifier or ""
    if fault := command_fault(command):
        message = f"{permission.quoted} misses the commands that it is meant for: {fault.cause}"
        help = fault.help or permission.advice(f"{tool}({fault.meant})")
        yield Problem(permission.node, message, help, fault.cited)
    else:
        yield from _too_narrow(permission, command, facts)


def _too_narrow(permission: Permission, command: str, facts: Facts) -> Iterator[Problem]:
    tool, program = permission.rule.tool, command.removesuffix(" *").removesuffix(":*")
    has_prefix_rule = any(f"{tool}({command}{end})" in permission.neighbours for end in (" *", ":*", "*"))
    if NEEDS_ARGUMENTS.match(command) and not has_prefix_rule:
        message = f"{permission.quoted} matches only `{command}` with nothing after it"
        yield Problem(permission.node, message, f"write `{tool}({command} *)`", "permission-exact-command")
    elif (
        permission.effect == "allow"
        and program != command
        and program in facts.names("permission_rules.exec_wrappers")
    ):
        message = f"`{shortened(program)}` runs other commands, so a prefix rule never approves it"
        yield Problem(
            permission.node, message, "allow each full command exactly", "permission_rules.exec_wrappers"
        )
