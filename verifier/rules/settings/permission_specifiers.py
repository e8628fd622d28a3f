"""Specifiers that the tool of a permission rule never matches."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.tree import joined
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import LONGEST_JUDGED
from verifier.rules.settings.permissions import Permission, permissions, rules, specifier_kind
from verifier.rules.settings.places import SYSTEM_FOLDER, host_in
from verifier.text import pattern, shortened

_PARAMETER = pattern(r"\s*([a-z_]\w*)\s*:\s*(.+)")
_HOME = pattern(r"\$HOME/|\$\{HOME\}/")
_PROJECT = pattern(r"\$CLAUDE_PROJECT_DIR/|\$\{CLAUDE_PROJECT_DIR\}/")
_DRIVE = pattern(r"([A-Za-z]):[\\/]")
_ALTERNATIVES = pattern(r"\{[^{},]{0,200},[^{}]{0,200}\}|\|")
_REGEX = pattern(r"^\^|\.[*+]\\\.|\\\.\w{1,20}\$$")
_INSIDE_CLAUDE_HOME = pattern(
    r"/(?:\*|skills|agents|commands|hooks|rules|plans|plugins|projects|settings|CLAUDE|\.cred)"
)


def specified(document: Document) -> list[Permission]:
    """The rules with a specifier that narrows them."""
    return [
        permission
        for permission in document.derived(permissions)
        if not permission.rule.covers_every_call and not _is_several(permission)
    ]


def _is_several(permission: Permission) -> bool:
    specifier = permission.rule.specifier or ""
    return 0 <= specifier.find(")") < specifier.find("(")


def _parameter(permission: Permission) -> str | None:
    """The name in `Tool(name:value)`. `name:*` is more often a command and its trailing wildcard."""
    found = _PARAMETER.match(permission.rule.specifier or "")
    return (
        found[1]
        if found and (found[2] != "*" or permission.rule.tool not in ("Bash", "PowerShell"))
        else None
    )


def is_content_field(permission: Permission, facts: Facts) -> bool:
    field = facts.value("permission_rules.content_fields", {}).get(permission.rule.tool)
    return field is not None and field == _parameter(permission)


def _is_parameter_rule(permission: Permission) -> bool:
    return permission.effect != "allow" and _parameter(permission) is not None


@rule(
    "permission-never-consulted",
    "error",
    on=specified,
    bad=rules(deny=["Write(/migrations/**)"]),
    good=rules(deny=["Edit(/migrations/**)"]),
)
def never_consulted(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A permission rule is accepted and never consulted.

    File paths are checked against `Edit(path)` and `Read(path)` rules only, so `Write(path)` protects
    nothing. Nor can a rule match a tool's main field by name, or an allow rule match any parameter.
    """
    tool, specifier = permission.rule.tool, permission.rule.specifier or ""
    consulted = facts.value("permission_rules.unconsulted", {}).get(tool)
    if is_content_field(permission, facts):
        content = specifier.partition(":")[2].strip()
        if specifier_kind(tool, facts) == "domain":
            content = f"domain:{host_in(content) or 'HOST'}"
        message = permission.dead_since(f"no rule can match `{_parameter(permission)}` by name")
        help = permission.advice(f"{consulted or tool}({content})")
        yield Problem(permission.node, message, help, "permission_rules.content_fields")
    elif consulted and not _is_parameter_rule(permission):
        meant = f"{consulted}({specifier})"
        yield Problem(
            permission.node,
            permission.dead_since(f"only `{consulted}` rules are consulted for a path"),
            permission.advice(meant),
            "permission_rules.unconsulted",
            severity="warning" if meant in permission.neighbours else None,
            fix=permission.fix(meant),
        )
    elif permission.effect == "allow" and _parameter(permission) in facts.names(f"hooks.tool_input.{tool}"):
        message = permission.dead_since("only deny and ask rules can match a parameter")
        help = "use the tool's own specifier, or deny the values that you do not want"
        yield Problem(permission.node, message, help, "permission-parameters")


@rule(
    "permission-wrong-specifier",
    "error",
    on=specified,
    bad=rules(allow=["WebFetch(https://example.com/*)"]),
    good=rules(allow=["WebFetch(domain:example.com)"]),
)
def wrong_specifier(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A permission rule has a specifier that its tool does not take.

    `WebFetch` takes `domain:` and a host name. `WebSearch`, MCP tools and most others are allowed or denied
    as a whole. The names of subagents are case-sensitive.
    """
    tool, specifier = permission.rule.tool, permission.rule.specifier or ""
    kind, parameter = specifier_kind(tool, facts), _parameter(permission)
    if is_content_field(permission, facts) or parameter in facts.names(f"hooks.tool_input.{tool}"):
        return
    takes_parameters = not permission.rule.is_mcp or facts.value("permission_rules.mcp_parameters", True)
    if kind == "domain":
        yield from _wrong_domain(permission, specifier)
    elif (kind == "none" or permission.rule.is_mcp) and not (
        _is_parameter_rule(permission) and takes_parameters
    ):
        message = permission.dead_since(f"`{shortened(tool)}` takes no specifier")
        help = f"write `{shortened(tool)}`, which covers every call"
        yield Problem(permission.node, message, help, "permission-no-specifier")
    elif tool == "Agent":
        for name in facts.names("agents.builtin") - {specifier}:
            if name.lower() == specifier.lower():
                message = f"the built-in subagent is `{name}`, so {permission.quoted} does not match it"
                yield Problem(
                    permission.node, message, f"write `Agent({name})`", "agents.builtin", severity="warning"
                )


def _wrong_domain(permission: Permission, specifier: str) -> Iterator[Problem]:
    written = specifier.removeprefix("domain:")
    if written != specifier and not any(mark in written for mark in "/,|"):
        return
    host = host_in(written)
    meant = f"{permission.rule.tool}(domain:{host or 'HOST'})"
    # Dropping a path would make the rule cover more than was written.
    is_same_reach = host is not None and written.rstrip("/*").endswith(host)
    yield Problem(
        permission.node,
        permission.dead_since(f"`{permission.rule.tool}` takes `domain:` and one host name"),
        permission.advice(meant),
        "permission-domains",
        fix=permission.fix(meant) if is_same_reach else None,
    )


def path_rules(document: Document) -> list[Permission]:
    facts = document.facts
    return [
        permission
        for permission in document.derived(specified)
        if specifier_kind(permission.rule.tool, facts) == "path"
        and permission.rule.tool not in facts.value("permission_rules.unconsulted", {})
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
    path, settings = permission.rule.specifier or "", permission.settings
    base = "`~/.claude`" if settings.scope == "user" else "the project"
    if (system := SYSTEM_FOLDER.match(path)) and not _is_in_project(permission, system[0]):
        meant, cause = f"/{path}", f"one slash starts at {base}, not at the root of the file system"
    elif found := _HOME.match(path) or _PROJECT.match(path):
        meant, cause = (
            ("~/" if "HOME" in found[0] else "/") + path[found.end() :],
            "variables are not expanded",
        )
    elif drive := _DRIVE.match(path):
        rest = path[drive.end() :].replace("\\", "/")
        meant, cause = f"//{drive[1].lower()}/{rest}", "Windows paths are matched in POSIX form"
    elif (
        settings.scope == "user"
        and path[0] == "/"
        and path[:2] != "//"
        and not _INSIDE_CLAUDE_HOME.match(path)
    ):
        meant, cause = f".{path}", f"in user settings one slash starts at {base}, not at the project"
    else:
        return
    is_guess = meant.startswith(".")
    meant = f"{permission.rule.tool}({meant})"
    fix = None if is_guess else permission.fix(meant)
    message = f"{permission.quoted} misses its files: {cause}"
    yield Problem(permission.node, message, permission.advice(meant), "permission-anchors", fix=fix)


def _is_in_project(permission: Permission, folder: str) -> bool:
    """A project may well have a `tmp` or `var` of its own, which git often ignores."""
    document = permission.settings.document
    base = document.role.base or ""
    ignored = document.tree.source(joined(base, ".gitignore"))
    is_ignored = ignored and any(line.strip("/* ") == folder[1:] for line in ignored.lines)
    return bool(is_ignored) or document.tree.exists(joined(base, folder[1:]))


@rule(
    "permission-path-pattern",
    "warning",
    on=path_rules,
    bad=rules(deny=["Read(*.{pem,key})"]),
    good=rules(deny=["Read(*.pem)", "Read(*.key)"]),
)
def path_pattern(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A path rule uses syntax that gitignore patterns do not have.

    Braces, `|`, regular expressions and the `:*` of Bash rules are all taken literally.
    """
    path = (permission.rule.specifier or "")[:LONGEST_JUDGED]
    if _ALTERNATIVES.search(path):
        lacks, help = "alternatives", "write one rule for each"
    elif _REGEX.search(path):
        lacks, help = "regex syntax", "write a glob, such as `*.ts` or `src/**`"
    elif path.endswith(":*") and not _is_parameter_of_tool(permission, facts):
        lacks, help = (
            "`:*`",
            f"write `{permission.rule.tool}({shortened(path[:-2].rstrip('/'))}/**)` for a folder",
        )
    else:
        return
    message = permission.dead_since(f"path rules are gitignore patterns, which have no {lacks}")
    yield Problem(permission.node, message, help, "permission-gitignore")


def _is_parameter_of_tool(permission: Permission, facts: Facts) -> bool:
    return _parameter(permission) in facts.names(f"hooks.tool_input.{permission.rule.tool}")
