"""Evaluate a matcher as Claude Code does: match-all, a list of exact names, or a JavaScript regex."""

import string
from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.rules import observed
from verifier.rules.hooks import patterns

Kind = Literal["all", "list", "regex", "invalid", "unchecked"]

_CLASSES = {"letters": string.ascii_letters, "digits": string.digits, "spaces": " "}
_LONGEST = 4000


class Matcher(Struct, frozen=True):
    text: str
    kind: Kind  # `unchecked` is vast, or a regex that may never finish: the engine cannot be interrupted
    parts: tuple[str, ...] = ()  # a list's names, or a regex's alternatives
    error: str = ""

    def fires_on(self, names: Iterable[str], aliases: Mapping[str, str] = {}) -> list[str]:
        """Those of `names` that it matches, by their own name or an old one. `aliases` maps old to new."""
        if self.kind == "all":
            return list(names)
        if self.kind == "list":
            wanted = {aliases.get(part, part) for part in self.parts}
            return [name for name in names if name in wanted]
        if self.kind != "regex":
            return []
        from regress import Regex

        find = Regex(self.text).find
        by_old_name = {new for old, new in aliases.items() if find(old) is not None}
        return [name for name in names if name in by_old_name or find(name) is not None]

    def alone(self, part: str) -> "Matcher":
        """One of its parts, still read in the way that the whole is."""
        return Matcher(part, self.kind, (part,))


def read_matcher(text: str, event: str | None, facts: Facts) -> Matcher:
    if text in ("", "*"):
        return Matcher(text, "all")
    if len(text) > _LONGEST:
        return Matcher(text, "unchecked")
    classes = (
        facts.value(f"hooks.matcher.{event}.exact_characters")
        or facts.value("hooks.matcher.exact_characters")
        or observed.EXACT_CHARACTERS
    )
    if not text.strip("".join(_CLASSES.get(name, name) for name in classes)):
        names = text
        for separator in facts.names("hooks.matcher.separators"):
            names = names.replace(separator, "|")
        return Matcher(text, "list", tuple(filter(None, map(str.strip, names.split("|")))))
    return _regex(text)


def _regex(text: str) -> Matcher:
    from regress import Regex, RegressError

    parts = tuple(patterns.branches(text))
    try:
        Regex(text)
    except RegressError as error:
        is_limit = "too " in str(error).lower()  # of this engine, not of the language
        return Matcher(text, "unchecked" if is_limit else "invalid", parts, str(error).lower())
    return Matcher(text, "unchecked" if patterns.may_run_long(text) else "regex", parts)
