"""Entries of the sandbox's lists that match nothing, or less than they seem to."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.tree import joined
from verifier.rules.permission_patterns import SYSTEM_FOLDER
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, holder, known_entries, project, rewriting
from verifier.rules.settings.hosts import host_in
from verifier.text import pattern, shortened

_PROGRAM = pattern(r"[\w.+-]+$")
_WRAPPED = pattern(r"Bash\((.+)\)$")
_BARE_IPV6 = pattern(r"(?:[0-9a-fA-F]{0,4}:){2,8}[0-9a-fA-F]{0,5}")
_LEADING_VARIABLE = pattern(r"\$\{?([A-Z_]+)")
_MASK_ONLY = ("extract", "decode", "maskClaims", "maskDuplicates", "onExtractNoMatch", "injectHosts")


def sandbox_items(document: Document) -> list[Entry]:
    return [
        entry
        for entry in document.derived(known_entries)
        if entry.key.startswith("sandbox.") and not entry.name
    ]


def _form(entry: Entry) -> str:
    """The key of the fact that says what the entries of its list are."""
    return f"constraints.setting.{entry.key.removesuffix('.*')}.entries"


def excluded_commands(document: Document) -> list[Entry]:
    """Less the bare names that have a wildcard entry beside them."""
    found = [
        entry
        for entry in document.derived(sandbox_items)
        if entry.text and document.facts.value(_form(entry)) == "command pattern"
    ]
    written = {(holder(entry), entry.text) for entry in found}
    return [
        entry
        for entry in found
        if not any((holder(entry), f"{entry.text}{wildcard}") in written for wildcard in (" *", ":*", "*"))
    ]


@rule(
    "sandbox-exclusion-too-narrow",
    "warning",
    on=excluded_commands,
    bad=project(sandbox={"enabled": True, "excludedCommands": ["docker"]}),
    good=project(sandbox={"enabled": True, "excludedCommands": ["docker *"]}),
)
def exclusion_too_narrow(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """An entry of `sandbox.excludedCommands` does not match the calls that it is meant for.

    Entries are written like the inside of a `Bash(...)` rule, so a bare name matches only the command with
    no arguments, and every real call stays in the sandbox.
    """
    text = entry.text or ""
    if wrapped := _WRAPPED.match(text):
        meant, effect = wrapped[1], "is a permission rule, not a command, so it excludes nothing"
    elif _PROGRAM.match(text):
        meant = f"{text} *"
        effect = "matches only the command with no arguments, so other calls stay sandboxed"
    else:
        return
    fix = rewriting(entry.node, meant, wakes_command=True)
    yield Problem(
        entry.node, f"`{shortened(text)}` {effect}", f"write `{shortened(meant)}`", _form(entry), fix=fix
    )


@rule(
    "sandbox-entry-ineffective",
    "warning",
    on=sandbox_items,
    bad=project(sandbox={"enabled": True, "network": {"allowedDomains": ["https://example.com/api"]}}),
    good=project(sandbox={"enabled": True, "network": {"allowedDomains": ["example.com"]}}),
)
def entry_ineffective(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """An entry in one of the sandbox's lists has no effect.

    Domain lists take hosts, not URLs, and IPv6 addresses in brackets. Paths take no variables, and `/src` is
    absolute here, unlike in a permission rule. A `deny` credential ignores mask fields. On Linux and WSL2, a
    write path with a wildcard is skipped; that is a note, since it works on macOS.
    """
    text = entry.text or ""
    if facts.value(_form(entry)) == "domain" and "/" in text and (host := host_in(text)):
        message = f"`{shortened(text)}` is not a host name, so it matches no connection"
        yield Problem(entry.node, message, f"write `{host}`", _form(entry))
    elif facts.value(_form(entry)) == "domain" and _BARE_IPV6.fullmatch(text):
        message = f"without brackets `{text}` may be read as an address and a port, or be dropped"
        yield Problem(entry.node, message, "write `[ADDRESS]` or `[ADDRESS]:PORT`", "sandbox-ipv6")
    if entry.key == "sandbox.network.allowMachLookup.*" and "*" in text[:-1]:
        message = f"`*` is a wildcard only at the end here, so `{shortened(text)}` matches no service"
        help = "name the service, or end its prefix with `*`"
        yield Problem(entry.node, message, help, "settings.sandbox.network.allowMachLookup.type")
    if entry.key.startswith("sandbox.filesystem.") and (variable := _LEADING_VARIABLE.match(text)):
        message = f"variables are not among the path prefixes, so `{shortened(text)}` is taken as relative"
        help = f"start with `{'~' if variable[1] == 'HOME' else '.'}/`, or write the absolute path"
        yield Problem(entry.node, message, help, "sandbox-prefixes")
    elif entry.key.endswith("Write.*") and any(mark in text.removesuffix("/**") for mark in "*?["):
        message = "on Linux and WSL2, Claude Code skips a write path that has a wildcard"
        yield Problem(
            entry.node, message, "list the paths one by one", "sandbox-write-wildcards", severity="note"
        )
    if entry.key.startswith("sandbox.filesystem.") and _means_the_project(entry, text):
        message = f"here one slash is the file system's root, so `{shortened(text)}` is outside the project"
        yield Problem(entry.node, message, f"write `.{shortened(text)}`", "sandbox-path-prefixes")
    if entry.key.startswith("sandbox.credentials.") and entry.node.string_at("mode") == "deny":
        for name in _MASK_ONLY:
            if member := entry.node.get(name):
                message = f"`{name}` is ignored on an entry whose mode is `deny`"
                yield Problem(member.name_span, message, "remove it, or use `mask`", "sandbox-mask-fields")


def _means_the_project(entry: Entry, path: str) -> bool:
    document, inside = entry.settings.document, path[1:].removesuffix("/**").rstrip("/")
    is_rooted = path.startswith("/") and not path.startswith("//") and not SYSTEM_FOLDER.match(path)
    is_projects = entry.settings.is_loaded and entry.settings.scope in ("project", "local")
    return (
        is_rooted
        and is_projects
        and bool(inside)
        and document.tree.exists(joined(document.role.base or "", inside))
    )
