"""Path rules that miss the files that they are written for."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.permission_patterns import anchor_fault, path_fault, specifier_kind
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.permission_specifiers import (
    consulted_instead,
    is_content_field,
    names_parameter,
    specified,
)
from verifier.rules.settings.permissions import Permission, rules
from verifier.text import pattern

_INSIDE_CLAUDE_HOME = pattern(
    r"/(?:\*|skills|agents|commands|hooks|rules|plans|plugins|projects|settings|CLAUDE|\.cred)"
)


def path_rules(document: Document) -> list[Permission]:
    facts = document.facts
    return [
        permission
        for permission in document.derived(specified)
        if specifier_kind(permission.rule.tool, facts) == "path"
        and not consulted_instead(permission.rule.tool, facts)
        and not is_content_field(permission, facts)
    ]


@rule(
    "permission-path-anchor",
    "warning",
    on=path_rules,
    bad=rules(deny=["Read(/etc/ssl/private/**)"]),
    good=rules(deny=["Read(//etc/ssl/private/**)"]),
)
def path_anchor(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A path rule starts somewhere else than it seems to.

    One slash means the project, or `~/.claude` in user settings. An absolute path takes two, and the home
    folder `~/`. Variables and drive letters are not understood.
    """
    tool, path = permission.rule.tool, permission.rule.specifier or ""
    is_users = permission.settings.scope == "user"
    missed = f"{permission.quoted} misses its files"
    if fault := anchor_fault(
        path, permission.settings.document, "`~/.claude`" if is_users else "the project"
    ):
        meant = f"{tool}({fault.meant})"
        help, fix = permission.advice(meant), permission.fix(meant)
        yield Problem(permission.node, f"{missed}: {fault.cause}", help, fault.cited, fix=fix)
    elif is_users and path[0] == "/" and path[:2] != "//" and not _INSIDE_CLAUDE_HOME.match(path):
        message = f"{missed}: in user settings one slash starts at `~/.claude`, not at the project"
        yield Problem(permission.node, message, permission.advice(f"{tool}(.{path})"), "permission-anchors")


@rule(
    "permission-path-pattern",
    "warning",
    on=path_rules,
    bad=rules(deny=["Read(*.{pem,key})"]),
    good=rules(deny=["Read(*.pem)", "Read(*.key)"]),
)
def path_pattern(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A path rule uses syntax that gitignore patterns do not have.

    Braces, `|`, commas, backslashes, regular expressions and the `:*` of Bash rules are all taken literally.
    """
    if not names_parameter(permission, facts) and (fault := path_fault(permission.rule.specifier or "")):
        yield Problem(permission.node, permission.dead_since(fault.cause), fault.help, fault.cited)
