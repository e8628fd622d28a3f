"""Keys, values and variables that Claude Code does not take from this kind of settings file."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.settings.entries import Entry, known_entries, project

_FILES = {
    "user": "`~/.claude/settings.json`",
    "project": "`.claude/settings.json`",
    "local": "`.claude/settings.local.json`",
    "managed": "managed settings",
}
_STILL_HONOURED = ("", "0", "false", "no", "off", "none")  # a repository may turn off what it may not turn on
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
    scope, document = entry.settings.scope, entry.settings.document
    if scope not in _FILES or any(_key_is_ignored(above) for above in entry.ancestors()):
        return
    if of_value := _scope_of_value(entry, facts):
        cited, read_from = of_value
        narrowed_in = entry.said("value_scopes_since", {}).get(entry.node.value)
        if scope not in read_from and not is_after_target(narrowed_in, document):
            value = document.text[entry.node.start : entry.node.end]
            yield _ignored(entry, entry.node, f"`{value}` for `{entry.label}`", read_from, cited)
    elif _key_is_ignored(entry):
        cited = f"settings.{entry.key}.scope"
        yield _ignored(entry, entry.node.name_span, entry.subject, entry.said("scope"), cited)
    turns_on = entry.key == "env.*" and str(entry.node.value).lower() not in _STILL_HONOURED
    if turns_on and not is_after_target(facts.value("env.ignored_since"), document):
        ignoring = facts.names(cited := f"env.{entry.name}.ignored_in")
        if scope in ignoring and (read_from := [file for file in _FILES if file not in ignoring]):
            yield _ignored(entry, entry.node.name_span, f"`{entry.name}`", read_from, cited)


def _key_is_ignored(entry: Entry) -> bool:
    read_from = entry.said("scope", [])
    is_settings_key = read_from and read_from != ["global-config"] and entry.said("status") != "removed"
    return bool(is_settings_key) and entry.settings.scope not in read_from


def _scope_of_value(entry: Entry, facts: Facts) -> tuple[str, list[str]] | None:
    """The fact that gives this value more files or fewer than its key has, and those files."""
    value = entry.node.value
    if not isinstance(value, str | bool):
        return None
    spelled = value if isinstance(value, str) else str(value).lower()
    if read_from := entry.said("value_scopes", {}).get(spelled):
        return f"settings.{entry.key}.value_scopes", read_from
    cited = f"constraints.setting.{entry.key.removesuffix('.mode')}.not_from_repository"
    return (cited, _OUTSIDE_REPOSITORY) if facts.value(cited) == value else None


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
