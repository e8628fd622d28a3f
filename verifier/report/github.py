"""The report as GitHub Actions annotations. A step shows only ten of each kind, so the worst come first."""

from verifier.findings import Finding
from verifier.report import wording
from verifier.report.model import Report

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(report: Report) -> str:
    lines = [
        wording.docs_line(report),
        *(f"::notice title=could not verify::{_data(wording.printable(why))}" for why in report.unverified),
        *map(_annotation, wording.worst_first(report.findings)),
        f"{wording.checked_line(report)}: {wording.outcome(report)}",
    ]
    return "\n".join(lines) + "\n"


def _annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
    if finding.end_line == finding.line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    return (
        f"::{_COMMANDS[finding.severity]} {listed},title={finding.rule}::{_data(wording.full_text(finding))}"
    )


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(wording.printable(text)).replace(":", "%3A").replace(",", "%2C")
