"""Every value in a document's settings, with the key under which the facts describe it."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.json_nodes import ELIDED
from verifier.repo.nodes import Node
from verifier.repo.source import Edit, Span
from verifier.rules.observed import is_comment_key
from verifier.rules.permission_syntax import LONGEST_JUDGED
from verifier.rules.rule import Files
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.text import pattern, shortened

# Harmless wherever they are unknown, and written for people or editors.
_FOR_READERS = frozenset({"$schema", "description", "note", "notes", ELIDED, "..."})
_PLACEHOLDER = pattern(r"<[\w |/.-]{1,80}>|\{\{|<%|\.\.\.|…|^\[[\w |-]+\]$|^(?i:your[-_ ]|x{3})|^__\w+__$")
_EXAMPLE_PLACEHOLDER = pattern(r"^(?:string|boolean|number|[\w\"-]+(?: ?[|/] ?[\w\"-]+)+|\$\{?\w+\}?)$")
_ONLY_RESTRICTS = frozenset({"permissions.deny", "permissions.ask"})


class Entry(Struct, frozen=True, eq=False):
    settings: Settings
    key: str  # as in the facts: dotted, with `*` for a map's entry or an array's item
    node: Node
    parent: "Entry | None" = None
    name: str = ""  # as written; empty for an array's item
    is_known: bool = True

    @property
    def label(self) -> str:
        """The key as the file has it."""
        above = self.parent.label if self.parent else self.settings.under
        return shortened(".".join(filter(None, (above, self.name))))

    @property
    def subject(self) -> str:
        return f"`{self.label}`" if self.name else f"an item of `{self.label}`"

    @property
    def text(self) -> str | None:
        """Its value, if that is a string and no placeholder."""
        return None if is_placeholder(self.node, self.settings) else self.node.string

    def said(self, attribute: str, default: Any = None) -> Any:
        """What the docs say of it."""
        return self.settings.document.facts.value(self.cited(attribute), default)

    def cited(self, attribute: str) -> str:
        """The key of the fact that holds an attribute."""
        key = f"settings.{self.key}.{attribute}"
        return (
            key
            if key in self.settings.document.facts.facts
            else f"constraints.setting.{self.key}.{attribute}"
        )

    def ancestors(self) -> Iterator["Entry"]:
        entry = self.parent
        while entry:
            yield entry
            entry = entry.parent


def entries(document: Document) -> list[Entry]:
    """What is inside `hooks` has rules of its own, and nothing is known of what is inside an unknown key."""
    return [
        entry
        for settings in document.derived(settings_in)
        for entry in _members(settings, settings.root, settings.under, None)
    ]


def known_entries(document: Document) -> list[Entry]:
    return [entry for entry in document.derived(entries) if entry.is_known]


def member_names(key: str, facts: Facts) -> frozenset[str]:
    """What an object may hold; empty for a free-form map, or where the docs do not say."""
    if key:
        return facts.names(f"settings.{key}.members")
    names = (*facts.names("settings.keys"), *facts.value("settings.aliases", {}))
    return frozenset(name.partition(".")[0] for name in names)


def _members(settings: Settings, node: Node, key: str, parent: Entry | None) -> Iterator[Entry]:
    facts = settings.document.facts
    names, aliases = member_names(key, facts), facts.value("settings.aliases", {})
    for name, member in node.members.items():
        is_aside = is_comment_key(name) or (name in _FOR_READERS and name not in names)
        if is_aside or (not key and (name == "hooks" or name in facts.names("hooks.events"))):
            continue
        own = f"{key}.{name if names else '*'}".lstrip(".")
        entry = Entry(settings, aliases.get(own, own), member, parent, name, not names or name in names)
        yield entry
        if entry.is_known:
            yield from _inside(entry)


def _inside(entry: Entry) -> Iterator[Entry]:
    node, expected = entry.node, entry.said("type")
    if expected and node.type_name not in expected:
        return
    if node.members and (entry.said("members") or entry.said("*.type") or entry.key == "env"):
        yield from _members(entry.settings, node, entry.key, entry)
    for item in node.items:
        element = Entry(entry.settings, f"{entry.key}.*", item, entry)
        yield element
        if entry.said("members"):
            yield from _members(entry.settings, item, entry.key, element)


def is_placeholder(node: Node, settings: Settings) -> bool:
    text = (node.string or "")[:LONGEST_JUDGED]
    if settings.is_expanded and "$" in text:
        return True
    return bool(_PLACEHOLDER.search(text) or (settings.is_example and _EXAMPLE_PLACEHOLDER.match(text)))


def rewriting(place: Node | Span, value: object, *, wakes_command: bool) -> Fix:
    return Fix([Edit(place.start, place.end, json.dumps(value, ensure_ascii=False))], wakes_command)


def renaming(entry: Entry, name: str, siblings: Node) -> Fix | None:
    """A key that starts to count can run or allow anything, unless all that it does is restrict."""
    if name in siblings.members:
        return None
    key = f"{entry.key.rpartition('.')[0]}.{name}"
    return rewriting(entry.node.name_span, name, wakes_command=key not in _ONLY_RESTRICTS)


def holder(entry: Entry) -> Node:
    """The object or array that it stands in."""
    return entry.parent.node if entry.parent else entry.settings.root


def project(**settings: object) -> Files:
    """A repository with these project settings, for a rule's examples."""
    return {".claude/settings.json": json.dumps(settings, indent=2) + "\n"}
