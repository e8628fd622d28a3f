"""Settings keys in `jq` commands that edit a settings file."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.repo.tree import joined
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import member_names
from verifier.rules.settings.keys import advice_for_unknown
from verifier.rules.settings.recognise import settings_in
from verifier.text import closest, pattern

_ASSIGNMENT = pattern(
    r"jq (?:-\w+ ){0,4}'\.(?P<path>\w{1,60}(?:\.\w{1,60}){0,8}) ?[+|]?= ?[^'\n]{0,300}'"
    r"(?:\s|\\\n){1,40}\"?(?P<file>[\w~$./{}-]{1,200}\.json)\b"
)
_SETTINGS_FILES = (".claude/settings.json", ".claude/settings.local.json", "managed-settings.json")


class Assignment(Struct, frozen=True):
    path: str
    start: int


def assignments(document: Document) -> list[Assignment]:
    return [
        Assignment(found["path"], found.start("path"))
        for found in _ASSIGNMENT.finditer(document.text)
        if _is_settings(found["file"], document)
    ]


def _is_settings(path: str, document: Document) -> bool:
    if path.endswith(_SETTINGS_FILES):
        return True
    source = document.tree.source(joined("", path))
    return source is not None and bool(settings_in(Document(source, document.tree, document.facts)))


@rule(
    "setting-unknown-in-command",
    "warning",
    on=assignments,
    bad={"setup.md": "```sh\njq '.sandbox.network.denyExternal = true' .claude/settings.json\n```\n"},
    good={"setup.md": "```sh\njq '.sandbox.enabled = true' .claude/settings.json\n```\n"},
)
def unknown_in_command(assignment: Assignment, facts: Facts) -> Iterator[Problem]:
    """A `jq` command writes a key into a settings file that is not in the docs.

    Claude Code skips a key that it does not know, so whoever runs the command changes nothing.
    """
    parent, start = "", assignment.start
    for name in assignment.path.split("."):
        known, key = member_names(parent, facts), f"{parent}.{name}".lstrip(".")
        if not known:
            return
        if name not in known:
            yield Problem(
                Span(start, start + len(name)),
                f"`{key}` is not a setting in the docs, so this command changes nothing for Claude Code",
                advice_for_unknown(parent, name, closest(name, known), facts),
                f"settings.{parent}.members" if parent else "settings.keys",
                by_absence=True,
            )
            return
        parent, start = key, start + len(name) + 1
