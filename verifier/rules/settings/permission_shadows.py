"""Rules that can never decide, because an earlier list covers every call that they match."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.tree import joined
from verifier.rules.permission_patterns import specifier_kind
from verifier.rules.permission_syntax import matches_wildcards
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.permission_specifiers import consulted_instead
from verifier.rules.settings.permissions import Permission, permissions, permissions_of, rules
from verifier.rules.settings.recognise import RULE_LISTS, Settings, settings_in

_MOST_GLOBS = 50  # of each kind: unlike prefixes, these are tried one by one


def _covers_command(glob: str, command: str, owner: Permission) -> bool:
    """A `*` in `command` is taken as a character that only a `*` matches, so all it stands for is covered."""
    return matches_wildcards(glob, command)


def _covers_path(glob: str, path: str, owner: Permission) -> bool:
    if "**" in path or "?" in glob or "[" in glob:
        return False
    wanted, parts = glob.removeprefix("**/").split("/"), path.split("/")
    at_any_depth = glob.startswith("**/") or "/" not in (owner.rule.specifier or "")
    if at_any_depth and not path.startswith(("/", "~", "..")):
        parts = parts[-len(wanted) :]
    elif at_any_depth or (parts[0] in ("", "~", "..") and parts[0] != wanted[0]):
        return False
    return len(parts) == len(wanted) and all(map(matches_wildcards, wanted, parts))


_PATTERN_TESTS: dict[str | None, Callable[[str, str, Permission], bool]] = {
    "command": _covers_command,
    "path": _covers_path,
}


class _Coverage:
    """The rules of the lists read so far, indexed so that a lookup does not grow with their number."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._whole: dict[str, Permission] = {}  # by tool, or by MCP server
        self._globs: list[Permission] = []
        self._exact: dict[tuple[str, str], Permission] = {}
        self._prefixes: dict[tuple[str, str], Permission] = {}
        self._prefix_lengths: dict[str, set[int]] = defaultdict(set)
        self._patterns: dict[str, list[tuple[str, Permission]]] = defaultdict(list)
        self._negated: set[str] = set()  # tools with a `!path` exception, which may reopen anything

    def add(self, permission: Permission) -> None:
        tool = permission.rule.tool
        if not permission.rule.covers_every_call:
            text, prefix = self._reach(permission)
            self._exact.setdefault((tool, text), permission)
            if text.startswith("!"):
                self._negated.add(tool)
            if prefix is not None:
                self._prefixes.setdefault((tool, prefix), permission)
                self._prefix_lengths[tool].add(len(prefix))
            elif len(self._patterns[tool]) < _MOST_GLOBS and (
                "*" in text or self._kind(permission) == "path"
            ):
                self._patterns[tool].append((text, permission))
        elif "*" not in tool:
            self._whole.setdefault(tool, permission)
        elif len(self._globs) < _MOST_GLOBS:
            self._globs.append(permission)

    def covering(self, permission: Permission) -> Permission | None:
        tool = permission.rule.tool
        server = "__".join(tool.split("__")[:2]) if permission.rule.is_mcp else tool
        globs = (glob for glob in self._globs if matches_wildcards(glob.rule.tool, tool))
        if whole := self._whole.get(tool) or self._whole.get(server) or next(globs, None):
            return whole
        if permission.rule.covers_every_call:
            return None
        # What may not be read may not be edited either.
        unreadable = self._covering_specifier("Read", permission) if tool == "Edit" else None
        if unreadable and unreadable.effect == "deny":
            return unreadable
        return self._covering_specifier(tool, permission)

    def _covering_specifier(self, tool: str, permission: Permission) -> Permission | None:
        if tool in self._negated:
            return None
        text, _ = self._reach(permission)
        # `ls *` covers a bare `ls` too.
        padded = f"{text} " if self._kind(permission) == "command" and "*" not in text else text
        prefixed = (self._prefixes.get((tool, padded[:length])) for length in self._prefix_lengths[tool])
        covers = _PATTERN_TESTS.get(self._kind(permission))
        matched = (owner for glob, owner in self._patterns[tool] if covers and covers(glob, text, owner))
        return self._exact.get((tool, text)) or next(filter(None, chain(prefixed, matched)), None)

    def _kind(self, permission: Permission) -> str | None:
        return specifier_kind(permission.rule.tool, self._facts)

    def _reach(self, permission: Permission) -> tuple[str, str | None]:
        """The specifier in a normal form, and the prefix where it covers all that starts so."""
        text, kind = permission.rule.specifier or "", self._kind(permission)
        if kind == "command":
            text = f"{text[:-2]} *" if text.endswith(":*") else text
            return text, text[:-1] if text.endswith("*") and "*" not in text[:-1] else None
        if kind == "path":
            text = text.removeprefix("./")
            return text, text[:-2] if text.endswith("/**") and "*" not in text[:-2] else None
        if kind == "domain":
            backwards = text.removeprefix("domain:").lower()[::-1]
            is_suffix = backwards == "*" or (backwards.endswith(".*") and "*" not in backwards[:-1])
            return backwards, backwards[:-1] if is_suffix else None
        return text, None


def _shared_with(settings: Settings) -> list[Permission]:
    """The project's rules, for a local file: they apply beside it."""
    document = settings.document
    if not settings.is_loaded or settings.scope != "local":
        return []
    source = document.tree.source(joined(document.path, "../settings.json"))
    return permissions(Document(source, document.tree, document.facts)) if source else []


@rule(
    "permission-shadowed",
    "warning",
    on=settings_in,
    bad=rules(allow=["Bash(helm list *)"], deny=["Bash(helm *)"]),
    good=rules(allow=["Bash(helm list *)"], deny=["Bash(helm uninstall *)"]),
)
def shadowed(settings: Settings, facts: Facts) -> Iterator[Problem]:
    """A permission rule never applies, because a deny or ask rule covers all that it matches.

    Deny rules are evaluated first, then ask, then allow, and a more specific rule does not win. So a broad
    deny rule cannot have exceptions. A local file's rules are compared with the project's too.
    """
    own, shared, earlier = permissions_of(settings), _shared_with(settings), _Coverage(facts)
    for effect in RULE_LISTS:
        for permission in (each for each in own if each.effect == effect):
            if winner := earlier.covering(permission):
                where = "" if winner.settings is settings else " in `settings.json`"
                cause = f"the {winner.effect} rule {winner.quoted}{where} comes first"
                yield Problem(
                    permission.node,
                    f"{permission.quoted} never applies: {cause}",
                    f"remove it, or narrow the {winner.effect} rule",
                    "permission-order",
                )
        for permission in (each for each in (*own, *shared) if each.effect == effect != "allow"):
            if permission.rule.covers_every_call or not consulted_instead(permission.rule.tool, facts):
                earlier.add(permission)


@rule(
    "permission-undeniable",
    "warning",
    on=permissions,
    bad=rules(deny=["EndConversation"]),
    good=rules(deny=["WebSearch"]),
)
def undeniable(permission: Permission, facts: Facts) -> Iterator[Problem]:
    """A deny or ask rule names a tool that such rules do not affect.

    Claude Code ignores the rule for as long as Claude has any other tool.
    """
    if permission.effect != "allow" and permission.rule.tool in facts.names("permission_rules.undeniable"):
        message = f"{permission.quoted} {permission.does_nothing} while Claude has any other tool"
        yield Problem(permission.node, message, "remove it", "permission_rules.undeniable")
