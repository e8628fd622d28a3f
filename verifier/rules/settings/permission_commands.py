"""Command patterns that do not match the commands that they are written for."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import LONGEST_JUDGED
from verifier.rules.settings.permission_specifiers import is_content_field, specified
from verifier.rules.settings.permissions import Permission, rules, specifier_kind
from verifier.text import pattern, shortened

_COLON_STAR_INSIDE = pattern(r"([\w./ -]{1,200}):\*(?=.)")
# Their tasks, images and remote paths do have colons: `npm run test:* --watch`.
_USES_COLONS = pattern(
    r"\b(?:run|yarn|pnpm|bun|nx|turbo|rake|rails|artisan|console|composer|mvnw?|gradlew?|task|mise|make|just"
    r"|heroku|scp|rsync|rclone|docker|podman|chown|show|curl|wget)\b \S|^\S*(?:mvnw?|gradlew?) "
)
_QUOTED = pattern(r"'[^']*+'|\"[^\"]*+\"|\\.")
_SEPARATOR = pattern(r"&&|\|\|?|;")
_LIST = pattern(r"\*, ?[a-z]")
_REGEX = pattern(r"^\^|\\[sbwd][+*]|\(\w{1,40}(?:\|\w{1,40}){1,20}\)")
# Nobody runs these bare, so a rule for exactly that text was meant as a prefix.
_NEEDS_ARGUMENTS = pattern(
    r"(?:sudo|rm(?: -[rRf]{1,2})?|curl|wget|ssh|scp|chmod|chown|dd|mv|cp|mkdir|kill"
    r"|git|gh|npm|npx|pip|docker|kubectl|terraform|aws|gcloud|cargo)$"
)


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
    unquoted = _QUOTED.sub("", command[:LONGEST_JUDGED])
    colon = _COLON_STAR_INSIDE.match(command)
    if _REGEX.search(unquoted):
        cause, help, cited = (
            "it is a glob, not a regex",
            "write one rule for each command, with `*`",
            "wildcards",
        )
    elif _LIST.search(unquoted):
        cause, help, cited = (
            "a comma does not separate commands",
            "write one rule for each command",
            "wildcards",
        )
    elif colon and not _USES_COLONS.search(colon[1]):
        meant = f"{tool}({colon[1]} {command[colon.end() - 1 :]})"
        cause, help, cited = "`:*` is a wildcard only at the end", permission.advice(meant), "colon-star"
    elif "*" in unquoted and (separator := _SEPARATOR.search(unquoted)):
        cause = f"commands are split at `{separator[0]}` and matched one by one"
        help, cited = "write a rule for the part that matters", "compound"
    else:
        yield from _too_narrow(permission, command, facts)
        return
    message = f"{permission.quoted} misses the commands that it is meant for: {cause}"
    yield Problem(permission.node, message, help, f"permission-{cited}")


def _too_narrow(permission: Permission, command: str, facts: Facts) -> Iterator[Problem]:
    tool, program = permission.rule.tool, command.removesuffix(" *").removesuffix(":*")
    has_prefix_rule = any(f"{tool}({command}{end})" in permission.neighbours for end in (" *", ":*", "*"))
    if _NEEDS_ARGUMENTS.match(command) and not has_prefix_rule:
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
