"""The rows of the dashboard's tables."""

import datetime
import hashlib
from typing import Any

import msgspec
from msgspec import Struct

from verifier.claims.result import ClaimResult
from verifier.facts.model import Change
from verifier.findings import Finding
from verifier.service.standing import STATES, State, state_of, word_for
from verifier.text import shortened

SELF_REPORTED = "self-reported"
ANNOTATED = "annotated"


class ClaimRow(Struct, gc=False):
    id: str
    claim: ClaimResult
    source: str  # the repository's name in the store
    repository: str
    state: State
    rank: int  # worst first
    age: int  # -1 with no date

    @classmethod
    def of(cls, claim: ClaimResult, source: str, label: str) -> "ClaimRow":
        state, age = state_of(claim), -1 if claim.age_days is None else claim.age_days
        id = hashlib.sha256(f"{source}\0{claim.id}".encode()).hexdigest()[:16]
        return cls(id, claim, source, label, state, STATES.index(state), age)

    @property
    def page(self) -> str:
        return f"claims/{self.id}.html"

    @property
    def word(self) -> str:
        return word_for(self.claim)

    @property
    def kind(self) -> str:
        return SELF_REPORTED if self.claim.self_reported else ANNOTATED

    @property
    def owner(self) -> str:
        return self.claim.owner or ""

    @property
    def file(self) -> str:
        return f"{self.repository}/{self.claim.path}"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.claim.line}"

    @property
    def used(self) -> float:
        """Its age as a share of its limit."""
        return self.age / max(self.claim.max_age_days, 1)

    @property
    def words(self) -> str:
        return f"{self.claim.text} {self.claim.fact} {self.file} {self.owner}"


class FindingRow(Struct, gc=False):
    finding: Finding
    repository: str
    file: str
    rule: str
    severity: str

    @classmethod
    def of(cls, finding: Finding, label: str) -> "FindingRow":
        return cls(finding, label, f"{label}/{finding.path}", finding.rule, finding.severity)

    @property
    def words(self) -> str:
        return f"{self.finding.message} {self.file} {self.rule}"


class FactRow(Struct, gc=False):
    key: str
    value: str
    url: str
    changed: datetime.date | None

    @property
    def family(self) -> str:
        return self.key.partition(".")[0]

    @property
    def words(self) -> str:
        return f"{self.key} {self.value}"


class ChangeRow(Struct, gc=False):
    change: Change
    removed: str
    added: str
    claims: list[ClaimRow]  # those that it touched

    @property
    def family(self) -> str:
        return self.change.key.partition(".")[0]

    @property
    def sentence(self) -> str:
        moves = {"lost": self.removed, "gained": self.added}
        return f"`{self.change.key}` " + " and ".join(
            f"{verb} `{shortened(what, 300)}`" for verb, what in moves.items() if what
        )

    @property
    def touching(self) -> str:
        return "a claim" if self.claims else "no claim"

    @property
    def words(self) -> str:
        return f"{self.change.date} {self.change.key} {self.removed} {self.added}"


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
