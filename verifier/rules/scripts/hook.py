"""A script together with what is known of its use as a hook: the subject of these rules."""

import re
from functools import cached_property

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.repo.exempt import OTHER_AGENTS
from verifier.repo.source import Source, Span
from verifier.rules.hooks.subjects import Handler
from verifier.rules.rule import Problem
from verifier.rules.scripts.model import Script, Write
from verifier.text import listed, pattern

OTHER_AGENT = pattern(rf"(?<![a-z])(?:{OTHER_AGENTS}|droid)(?![a-z])")


class Hook(Struct, eq=False, dict=True, kw_only=True):
    document: Document
    source: Source
    span: Span  # where the script stands in `source`
    script: Script
    events: tuple[str, ...] = ()  # it is wrong only if it is wrong for each; empty where they are not known
    handlers: tuple[Handler, ...] = ()  # those that run it; none where its own words give the events
    provided: frozenset[str] = frozenset()  # variables that its command or settings set
    is_inline: bool = False  # the command itself, in which the script's offsets do not hold
    is_whole: bool = True  # false for an excerpt
    has_arguments: bool = True

    @property
    def facts(self) -> Facts:
        return self.document.facts

    @cached_property
    def text(self) -> str:
        return self.source.text[self.span.start : self.span.end]

    @cached_property
    def names_other_agent(self) -> bool:
        """It may serve that agent too, with other fields and variables."""
        return OTHER_AGENT.search(self.text.lower()) is not None

    @property
    def prints_a_path(self) -> bool:
        """Its events take stdout as a worktree's path, and not as JSON."""
        return self.all_have("output_fields", "worktreePath")

    @property
    def named(self) -> str:
        """Its events, for a message."""
        return listed(self.events, "or", most=3)

    @cached_property
    def objects(self) -> list[tuple[Write, dict[str, object]]]:
        """The JSON objects that it prints."""
        printed = (write for write in self.script.writes if write.stream == "stdout")
        return [(write, write.value) for write in printed if isinstance(write.value, dict)]

    def each(self, fact: str) -> list[object]:
        """The value of `hooks.event.EVENT.fact` for each of its events."""
        return [self.facts.value(f"hooks.event.{event}.{fact}") for event in self.events]

    def union(self, fact: str, events: frozenset[str] | tuple[str, ...] = ()) -> frozenset[str]:
        """The members of `hooks.event.EVENT.fact` for any event that it may be run for."""
        events = events or self.events or self.facts.names("hooks.events")
        return frozenset().union(*(self.facts.names(f"hooks.event.{event}.{fact}") for event in events))

    def all_have(self, fact: str, name: str) -> bool:
        """Whether its events are known, and `hooks.event.EVENT.fact` holds `name` for each."""
        return bool(self.events) and all(name in self.union(fact, (event,)) for event in self.events)

    def sets(self, field: str) -> bool:
        """Whether a handler that runs it turns `field` on."""
        return any(handler.sets(field) for handler in self.handlers)

    def problem(
        self,
        at: Span,
        word: str,
        message: str,
        help: str,
        fact: str,
        severity: Severity | None = None,
        by_absence: bool = False,
    ) -> Problem:
        """A problem at `word` of the statement `at`. It is no error unless a handler runs the script."""
        severity = severity or (None if self.handlers else "warning")
        place = self._locate(self.span if self.is_inline else at, word)
        return Problem(
            place, message, help, fact, severity=severity, by_absence=by_absence, source=self.source
        )

    def _locate(self, at: Span, word: str) -> Span:
        """A value may have been built before the statement that prints it."""
        text = self.source.text
        if word:
            whole_word = re.compile(
                rf"(?<!\w){re.escape(word)}(?!\w)" if word.isidentifier() else re.escape(word)
            )
            if inside := whole_word.search(text, at.start, at.end):
                return Span(*inside.span())
            for found in reversed([*whole_word.finditer(text, self.span.start, at.start)]):
                line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
                if not line.lstrip().startswith(("#", "//", "*")):
                    return Span(*found.span())
        line_end = text.find("\n", at.start, at.end)
        return Span(at.start, at.end if line_end < 0 else line_end)
