"""Where the changelog first speaks of a name, and whether that entry introduces it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verifier.facts.releases import Release
from verifier.text import pattern

_WORD = pattern(r"(?<![\w./~-])(?:--|/)?[A-Za-z][\w-]*(?:\.[A-Za-z]\w*)*")
_ORDINARY_WORD = pattern(r"[A-Z]?[a-z]+")
_TOPICS = {"permissions": "permission mode", "output_styles": "output style", "env": "variable"}
_ANNOUNCES = pattern(r"(?:(?!SDK)[\w ]{1,20}: )?(?:Add(?:ed)?|Introduc(?:ed|ing)|New|\w+ can now)\b")
_OTHER_NAMES = r"(?:,? (?:and |/ |or )?\(?`[^`]+`\)?)*+"
_SMALL_WORD = r"an?|the|new|optional|conditional|managed|bundled|support for|hook|\(?and|/"
_LISTED_NAME = r"[A-Z_]{8,}|\(?`[^`]+`\)?,?"
_KIND = r"(?:flag|setting|command|env var|environment variable)s?,?"
# What may stand between "Added" and the name: a few small words, and the other names of a list.
_LEADS_TO_NAME = pattern(rf"(?: (?:{_SMALL_WORD}|{_LISTED_NAME}|{_KIND})(?= ))*+ \(?[`\"]?(?:\$\{{)?")
_NAMES_ITS_KIND = pattern(
    rf"(?::[^`]*)?`?{_OTHER_NAMES} (?:\w+ )?(?:field|frontmatter|option|propert|setting|config|hook|tool\b)"
)
# The entry adds something to the name: a value, an argument, or one more place in which it works.
_EXTENDS_IT = pattern(
    rf"`?{_OTHER_NAMES}(?: \w+)? (?:support|now|configuration for)\b"
    r"|:? [a-z\"-][^`]*`(?<!\]`)|` (?:is|to [A-Z])"
)
# "Added a limit on searches, tunable via `NAME`": the switch of a new feature is as new as the feature.
_SWITCHES_IT = pattern(r'\b(?:via|with|[Ss]et(?:ting)?|[Uu]se)(?: the)?(?: new)? \(?`(type: ")?$')
_SPEAKS_OF_OLD = pattern(r"\b(?:when|warning|hint|tip|notice|error|if)\b")


class Name(NamedTuple):
    family: str
    text: str
    shared: bool  # another family has the same name

    @property
    def ambiguous(self) -> bool:
        return self.shared or bool(_ORDINARY_WORD.fullmatch(self.text))

    @property
    def spellings(self) -> set[str]:
        """The changelog often leaves out a nested key's parents, and writes `http` as HTTP."""
        if self.family == "hooks" and self.text.isalpha() and self.text.islower():
            return {self.text, self.text.upper()}
        last = self.text.rpartition(".")[2]
        return {self.text} if _ORDINARY_WORD.fullmatch(last) else {self.text, last}


class Mention(NamedTuple):
    version: str
    entry: str
    introduces: bool


def first_mentions(releases: list[Release], names: Iterable[Name]) -> dict[Name, Mention]:
    """For each name, an entry of the oldest release that has it: one that introduces it, if any does."""
    waiting: dict[str, set[Name]] = {}
    for name in names:
        for word in name.spellings:
            waiting.setdefault(word, set()).add(name)
    found: dict[Name, Mention] = {}
    for release in reversed(releases):
        mentions = [pair for entry in release.entries for pair in _mentions(release.version, entry, waiting)]
        for name, mention in sorted(mentions, key=lambda pair: not pair[1].introduces):
            found.setdefault(name, mention)
            for word in name.spellings & waiting.keys():
                waiting[word].discard(name)
    return found


def _mentions(version: str, entry: str, waiting: dict[str, set[Name]]) -> Iterator[tuple[Name, Mention]]:
    for word in waiting.keys() & _WORD.findall(entry):
        for name in waiting[word]:
            if not name.ambiguous or _is_meant(entry, word, name.family):
                yield name, Mention(version, entry, _introduces(entry, word, name))


def _is_meant(entry: str, word: str, family: str) -> bool:
    """Whether an ordinary word is used as a name of the family."""
    topic = _TOPICS.get(family, family.removesuffix("s"))
    marked = (f"`{word}`", f"`{word}:", f'"{word}"', f"{word} {topic}")
    return topic in entry.lower() and any(form in entry for form in marked)


def _introduces(entry: str, word: str, name: Name) -> bool:
    if not (announced := _ANNOUNCES.match(entry)):
        return False
    start = next(found.start() for found in _WORD.finditer(entry) if found[0] == word)
    before, after = entry[announced.end() : start], entry[start + len(word) :]
    if _LEADS_TO_NAME.fullmatch(before):
        in_code = before.endswith(("`", '"', "{"))
        if _EXTENDS_IT.match(after if in_code else f"`{after}"):
            return False
        return not name.ambiguous or bool((in_code or not word.islower()) and _NAMES_ITS_KIND.match(after))
    switch = _SWITCHES_IT.search(before)
    if not switch or name.ambiguous or _SPEAKS_OF_OLD.search(before) or after.startswith("*"):
        return False
    return bool(switch[1]) or (name.family in ("env", "settings") and "can now" not in announced[0])
