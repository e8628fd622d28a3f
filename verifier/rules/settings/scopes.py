"""Keys, values and variables that Claude Code does not take from this kind of settings file."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, known_entries, project

_FILES = {
    "user": "`~/.claude/settings.json`",
    "project": "`.claude/settings.json`",
    "local": "`.claude/settings.local.json`",
    "managed": "managed settings",
}
_STILL_HONOURED = ("", "0", "false", "none")  # a repository may turn off what it may not turn on
_OUTSIDE_REPOSITORY = ["user", "managed"]


@rule(
    "setting-ignored-in-scope",
    "error",
    on=known_entries,
    bad=project(permissions={"defaultMode": "auto"}),
    good=project(permissions={"defaultMode": "acceptEdits"}),
)
def ignored_in_scope(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting, or one of its values, is ignored in this file.

    A repository that someone clones must not be able to loosen their safeguards, so Claude Code reads some
    keys only from user or managed settings. It gives no warning. In a nested folder
    or an example this is a warning, since the file may be meant to be copied elsewhere.
    """
    scope = entry.settings.scope
    if scope in _FILES and not any(_key_is_ignored(above) for above in entry.ancestors()):
        if _key_is_ignored(entry):
            yield _ignored(
                entry, entry.node.name_span, entry.subject, entry.said("scope"), f"settings.{entry.key}.scope"
            )
        for cited, read_from in _scopes_of_value(entry, facts):
            if scope not in read_from:
                value = entry.settings.document.text[entry.node.start : entry.node.end]
                yield _ignored(entry, entry.node, f"`{value}` for `{entry.label}`", read_from, cited)
        cited = f"constraints.env.{entry.name}.scope"
        is_variable = entry.key == "env.*" and str(entry.node.value).lower() not in _STILL_HONOURED
        if is_variable and (read_from := facts.value(cited)) and scope not in read_from:
            yield _ignored(entry, entry.node.name_span, f"`{entry.name}`", read_from, cited)


def _key_is_ignored(entry: Entry) -> bool:
    read_from = entry.said("scope", [])
    is_settings_key = read_from and read_from != ["global-config"] and entry.said("status") != "removed"
    return bool(is_settings_key) and entry.settings.scope not in read_from


def _scopes_of_value(entry: Entry, facts: Facts) -> Iterator[tuple[str, list[str]]]:
    value = entry.node.value
    if not isinstance(value, str | bool) or _key_is_ignored(entry):
        return
    if read_from := entry.said("value_scopes", {}).get(value):
        yield f"settings.{entry.key}.value_scopes", read_from
        return
    cited = f"constraints.setting.{entry.key.removesuffix('.mode')}.not_from_repository"
    if facts.value(cited) == value:
        yield cited, _OUTSIDE_REPOSITORY


def _ignored(entry: Entry, at: Span | Node, subject: str, read_from: list[str], cited: str) -> Problem:
    settings = entry.settings
    is_sure = settings.is_loaded and not settings.document.role.base
    return Problem(
        at,
        f"Claude Code ignores {subject} in {settings.scope} settings",
        f"move it to {' or '.join(_FILES[scope] for scope in read_from if scope in _FILES)}",
        cited,
        severity=None if is_sure else "warning",
    )
