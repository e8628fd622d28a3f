"""Findings about the check itself."""

from msgspec.structs import asdict

from verifier.findings import Evidence, Finding, Severity, place
from verifier.repo.source import Source, Span

OWN_RULES: dict[str, tuple[Severity, str]] = {
    "file-unreadable": (
        "warning",
        """A file could not be read, so nothing in it was checked.

        It is too large, not UTF-8 text, not permitted, or a link that leads nowhere or out of the
        repository. For a file that is neither Markdown nor config this is only a note.
        """,
    ),
    "suppression-unused": (
        "warning",
        """A suppression silences nothing.

        The finding was mended, the rule's id is misspelt, or the comment is not on or right above the
        line. Left in place, it would hide the next real finding there.
        """,
    ),
}
_START = Span(0, 0)


def own_finding(
    rule: str, source: Source, message: str, help: str, at: Span = _START, severity: Severity = "warning"
) -> Finding:
    where = asdict(place(source, at.start, at.end))
    return Finding(**where, rule=rule, severity=severity, message=message, help=help, evidence=Evidence())
