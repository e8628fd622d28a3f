"""Specifiers that the tool of a permission rule never matches."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.permission_patterns import specifier_kind
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.hosts import host_in
from verifier.rules.settings.permissions import Permission, permissions, rules
from verifier.text import pattern, shortened

_PARAMETER = pattern(r"\s*([a-z_]\w*)\s*:\s*(.+)")
_NEXT_PARAMETER = pattern(r"[,&|] ?[a-z_]{1,40} ?:")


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
    if not found or (found[2] == "*" and permission.rule.tool in ("Bash", "PowerShell")):
        return None
    return found[1]


def is_content_field(permission: Permission, facts: Facts) -> bool:
    field = facts.value("permission_rules.content_fields", {}).get(permission.rule.tool)
    return field is not None and field == _parameter(permission)


def names_parameter(permission: Permission, facts: Facts) -> bool:
    return _parameter(permission) in facts.names(f"hooks.tool_input.{permission.rule.tool}")


def consulted_instead(tool: str, facts: Facts) -> str | None:
    """The tool whose path rules decide for `tool`, where its own are never consulted."""
    unconsulted: dict[str, str] = facts.value("permission_rules.unconsulted", {})
    # The docs leave some tools that only read out of that list, and say elsewhere that `Read` covers them.
    is_left_out = "Read" in unconsulted.values() and tool not in unconsulted.values()
    return unconsulted.get(tool) or (
        "Read" if is_left_out and specifier_kind(tool, facts) == "path" else None
    )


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
    consulted = consulted_instead(tool, facts)
    if is_content_field(permission, facts):
        content = specifier.partition(":")[2].strip()
        if specifier_kind(tool, facts) == "domain":
            content = f"domain:{host_in(content) or 'HOST'}"
        message = permission.dead_since(f"no rule can match `{_parameter(permission)}` by name")
        help = permission.advice(f"{consulted or tool}({content})")
        yield Problem(permission.node, message, help, "permission_rules.content_fields")
    elif consulted and not _is_parameter_rule(permission):
        meant = f"{consulted}({specifier})"
        is_stated = tool in facts.value("permission_rules.unconsulted")
        yield Problem(
            permission.node,
            permission.dead_since(f"only `{consulted}` rules are consulted for a path"),
            permission.advice(meant),
            "permission_rules.unconsulted",
            severity=None if is_stated and meant not in permission.neighbours else "warning",
            fix=permission.fix(meant),
        )
    elif permission.effect == "allow" and names_parameter(permission, facts):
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
    as a whole. A rule names one parameter at most. The names of subagents are case-sensitive.
    """
    tool, specifier = permission.rule.tool, permission.rule.specifier or ""
    kind = specifier_kind(tool, facts)
    if is_content_field(permission, facts):
        return
    if names_parameter(permission, facts):
        yield from _several_parameters(permission, specifier)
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


def _several_parameters(permission: Permission, specifier: str) -> Iterator[Problem]:
    if permission.effect != "allow" and _NEXT_PARAMETER.search(specifier):
        message = permission.dead_since("a rule names one parameter")
        help = "write one rule for each"
        yield Problem(permission.node, message, help, "permission-one-parameter", severity="warning")


def _wrong_domain(permission: Permission, specifier: str) -> Iterator[Problem]:
    written = specifier.removeprefix("domain:")
    if written and written != specifier and not any(mark in written for mark in "/,|"):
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
