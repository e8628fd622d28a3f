"""A finding: one thing that is wrong, where it stands, and what to do about it."""

from typing import Literal

from msgspec import Struct

from verifier.facts.model import Fact
from verifier.repo.source import Edit, Source

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
_LONGEST_EXCERPT = 2000


class Evidence(Struct, frozen=True):
    url: str = ""
    quote: str = ""

    @classmethod
    def of(cls, fact: Fact | None) -> "Evidence":
        return cls(fact.url, fact.quote) if fact else cls()


class Fix(Struct, frozen=True):
    edits: list[Edit]
    wakes_command: bool = False  # a command that never ran would start to, so the user must ask for it


class Finding(Struct, frozen=True, kw_only=True, omit_defaults=True):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    help: str
    evidence: Evidence
    excerpt: str  # the source line
    fact: str = ""  # the key of the fact that it rests on
    details: list[str] = []  # further lines, such as a reading list
    by_absence: bool = False  # rests on a name missing from the docs, which old facts cannot prove
    fix: Fix | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when its line moves or is indented anew: the rule, the file and the text."""
        end = self.end_column - 1 if self.end_line == self.line else None
        marked = self.excerpt[self.column - 1 : end]
        around = self.excerpt.strip().rstrip(",") if len(self.excerpt) < _LONGEST_EXCERPT else ""
        return self.rule, self.path, " ".join(f"{marked} in {around}".split())


class Place(Struct, frozen=True):
    """The fields of a finding that say where: `Finding(**asdict(place), ...)`."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: str


def place(source: Source, start: int, end: int) -> Place:
    line, column = source.position(start)
    excerpt = source.lines[line - 1][:_LONGEST_EXCERPT]
    return Place(source.path, line, column, *source.position(min(max(end, start), len(source.text))), excerpt)
