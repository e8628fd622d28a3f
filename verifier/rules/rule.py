"""What a rule is: one small function, with its id, severity, explanation and examples beside it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Fix, Severity
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Source, Span
from verifier.text import version_key

Subject = TypeVar("Subject")
Files = dict[str, str]


class Problem(Struct, frozen=True):
    at: Span | Node  # what to underline
    message: str  # what is wrong, and what Claude Code will really do
    help: str  # what to write instead
    fact: str = ""  # the fact or citation whose link and quote are the evidence
    url: str = ""  # the evidence where neither holds it
    quote: str = ""
    severity: Severity | None = None  # where it is less sure than its rule
    by_absence: bool = False  # rests on a name missing from the docs, which old facts cannot prove
    fix: Fix | None = None
    source: Source | None = None  # where it stands in another file, such as a hook's script


class Rule(Struct, frozen=True, eq=False):
    id: str
    severity: Severity
    explanation: str  # the function's docstring; its first line is the summary
    subjects: Callable[[Document], Sequence[Any]]
    check: Callable[[Any, Facts], Iterable[Problem]]
    bad: Files  # a repository that it flags
    good: Files  # the same repository, mended
    target: str | None = None  # the `--target` that the examples need


class Explained(Struct, frozen=True):
    """What `explain` shows of a rule, or of a finding that the claims or the engine raise."""

    id: str
    severity: Severity
    explanation: str
    bad: dict[str, str] = {}
    good: dict[str, str] = {}

    @property
    def summary(self) -> str:
        return " ".join(self.explanation.partition("\n\n")[0].split())


Check = Callable[[Subject, Facts], Iterable[Problem]]
Gate = tuple[Callable[[Document], object], tuple[str, ...]]
"""A cheap test of a document, and the rule modules that are imported and run only when it passes."""


def rule(
    id: str,
    severity: Severity,
    *,
    on: Callable[[Document], Sequence[Subject]],
    bad: Files,
    good: Files,
    target: str | None = None,
) -> Callable[[Check[Subject]], Rule]:
    """`on` lists the parts of a document to judge. It runs once a document, however many rules share it."""
    return lambda check: Rule(id, severity, check.__doc__ or "", on, check, bad, good, target)


def is_after_target(version: str | None, document: Document) -> bool:
    """Whether a release came after the one given as `--target`. False where either is unknown."""
    return bool(version and document.target and version_key(version) > version_key(document.target))
