"""Where the changelog first speaks of a name, and whether that entry introduces it."""

import re
from collections.abc import Mapping

from msgspec import Struct

from verifier.facts.releases import Release
from verifier.text import pattern

_WORD = pattern(r"(?<![\w./~-])(?:--|/)?[A-Za-z][\w-]*(?:\.[A-Za-z]\w*)*")
_ORDINARY_WORD = pattern(r"[A-Z]?[a-z]+")
_ANNOUNCES = pattern(r"(?:[\w ]{1,20}: )?(?:Add(?:ed)?|Introduc(?:ed|ing)|New)\b")
_KINDS = {
    "env": r"env(?:ironment)? var",
    "settings": r"setting|config|option|polic",
    "cli": r"flag|option|argument",
    "commands": r"command|skill",
    "tools": r"tool\b",
    "hooks": r"hook",
    "permissions": r"mode",
}
_FIELD = r"field|frontmatter|option|propert"
_TOPICS = {
    "hooks": "hook",
    "settings": "setting",
    "tools": "tool",
    "permissions": "permission mode",
    "skills": "skill",
    "agents": "agent",
    "plugins": "plugin",
    "marketplace": "marketplace",
    "mcp": "mcp",
}
# What may stand between "Added" and the name: other names of the same list, and a few small words.
_LEADS_TO_NAME = pattern(
    r"(?: (?:an?|the|new|optional|conditional|managed|support for|and|`[^`]+`,?|\(`[^`]+`\)|/))* [`*]*"
)
_SETS_IT = pattern(r"(?:\b(?:via|with|set|[Ss]et|use|Use|[Rr]un)(?: the)?(?: new)? |\()`?$")
_IS_EXTENDED = pattern(r"`? (?:support|to |now |[a-z-]+`|<|\[?--|\"|: ?[\"\w])|: ?[\"\w]")


class Introduction(Struct, frozen=True):
    version: str
    entry: str


def first_mentions(releases: list[Release], families: Mapping[str, str]) -> dict[str, Introduction]:
    """For each name, an entry of the oldest release that has it: one that introduces it, if any does."""
    by_word: dict[str, list[str]] = {}
    for name in families:
        for word in {name, name.rpartition(".")[2]}:
            if word == name or not _ORDINARY_WORD.fullmatch(word):
                by_word.setdefault(word, []).append(name)
    found: dict[str, Introduction] = {}
    for release in reversed(releases):
        for entry in release.entries:
            for word in by_word.keys() & _WORD.findall(entry):
                for name in by_word[word]:
                    earlier = found.get(name)
                    if earlier and (
                        earlier.version != release.version or introduces(earlier, name, families[name])
                    ):
                        continue
                    if not _ORDINARY_WORD.fullmatch(name) or _means(entry, name, families[name]):
                        found[name] = Introduction(release.version, entry)
    return found


def _means(entry: str, word: str, family: str) -> bool:
    """Whether an ordinary word is used as a name of the family."""
    topic = _TOPICS.get(family, family)
    return topic in entry.lower() and (
        f"`{word}`" in entry or f"`{word}:" in entry or f"{word} {topic}" in entry
    )


def introduces(mention: Introduction, name: str, family: str) -> bool:
    entry = mention.entry
    announced = _ANNOUNCES.match(entry)
    spellings = "|".join(map(re.escape, (name, name.rpartition(".")[2])))
    found = announced and re.search(rf"(?<![\w./-])(?:{spellings})(?![\w-]|\.\w)", entry)
    if not announced or not found:
        return False
    after = entry[found.end() :]
    if _LEADS_TO_NAME.fullmatch(entry, announced.end(), found.start()):
        if _ORDINARY_WORD.fullmatch(name):
            return bool(re.match(rf"`? (?:\w+ )?(?:{_KINDS.get(family, _FIELD)}|{_FIELD})", after))
        return not _IS_EXTENDED.match(after) or (
            family in ("hooks", "commands", "cli", "env") and after.startswith("` to ")
        )
    # "Added a limit on searches, tunable via `NAME`": the switch of a new feature is as new as it.
    return (
        family in ("env", "settings")
        and not _ORDINARY_WORD.fullmatch(name)
        and bool(_SETS_IT.search(entry, 0, found.start()))
    )
