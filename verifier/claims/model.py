"""A claim as it stands in a file. Nothing here depends on the date, so it can be cached."""

from typing import Literal

from msgspec import Struct

from verifier.findings import Place
from verifier.repo.source import Span

Verb = Literal["is", "has", "lacks", "says"]


class Statement(Struct, frozen=True):
    """What an annotation asserts, with `@below` and `@file` replaced by the values that they stand for."""

    subject: str  # a fact key; for `says`, a page with an optional `#anchor`
    verb: Verb
    values: tuple[str, ...]  # for `says`, the one quote

    @property
    def written(self) -> str:
        values = (f'"{value}"' if self.verb == "says" or "," in value else value for value in self.values)
        return f"{self.subject} {self.verb} {', '.join(values)}"

    @property
    def canonical(self) -> str:
        """The same however the claim is ordered or wrapped, and wherever it stands. Receipts bind to it."""
        return Statement(self.subject, self.verb, tuple(sorted(set(self.values)))).written


class Annotation(Struct, frozen=True, tag=True, kw_only=True):
    place: Place
    text: str  # as written, without its date and options
    statement: Statement
    verified: str | None
    version: str | None
    max_age_days: int | None
    owner: str | None
    slot: Span  # its `verified` clause; when it has none, the empty span where one belongs
    values_from: str | None = None  # the path of its `@file`


class Malformed(Struct, frozen=True, tag=True):
    """An annotation that cannot be read."""

    place: Place
    text: str
    problem: str
    help: str
    values_from: str | None = None


class Stamp(Struct, frozen=True, tag=True, kw_only=True):
    """A date or version that someone wrote in their own words."""

    place: Place
    text: str
    dates: tuple[str, ...]  # YYYY-MM-DD or YYYY-MM, perhaps impossible; two for 03/04/2026, in order
    version: str | None
    is_citation: bool  # such as "accessed on", which vouches for nothing
    section: tuple[int, int]  # the first and last line that it vouches for
    names: tuple[str, ...]  # the names in that section


Claim = Annotation | Malformed | Stamp


class InvalidClaim(Exception):
    def __init__(self, problem: str, help: str) -> None:
        super().__init__(problem)
        self.problem, self.help = problem, help
