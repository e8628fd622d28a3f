"""Name the mistake in a matcher. Each mistake is found once here, and reported by its own rule."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Fix, Severity
from verifier.repo.nodes import Node
from verifier.rules.hooks import edits
from verifier.rules.hooks.matcher import Matcher
from verifier.rules.hooks.subjects import Group
from verifier.rules.rule import Problem

Kind = Literal[
    "permission rule", "expression", "invalid", "unchecked", "always fires", "wrong case", "never fires",
    "unknown tool", "mcp", "ignored", "unknown value", "file pattern", "other name",
]  # fmt: skip


class Mistake(Struct, frozen=True):
    kind: Kind
    problem: Problem


Mistakes = Iterator[Mistake]


class Case(Struct, frozen=True):
    """One group's matcher under examination."""

    group: Group
    node: Node
    matcher: Matcher
    facts: Facts

    @property
    def subject(self) -> str | None:
        """What its event gives it to match; None where the docs do not say."""
        subject: str | None = self.facts.value(f"hooks.matcher.{self.group.event}.on")
        return subject

    def mistake(
        self,
        kind: Kind,
        message: str,
        help: str,
        fact: str = "matcher-syntax",
        *,
        severity: Severity | None = None,
        by_absence: bool = False,
        fix: Fix | None = None,
    ) -> Mistake:
        return Mistake(
            kind, Problem(self.node, message, help, fact, severity=severity, by_absence=by_absence, fix=fix)
        )

    def becomes(self, text: str) -> Fix | None:
        return edits.waking(self.group.config, edits.rewritten(self.group.config, self.node, text))

    def with_parts(self, replacements: dict[str, str]) -> str:
        """The matcher, with some of its names or alternatives replaced."""
        return "|".join(dict.fromkeys(replacements.get(part, part) for part in self.matcher.parts))
