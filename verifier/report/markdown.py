"""The report as Markdown, for a step summary or a pull request."""

from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from verifier.findings import Finding
from verifier.report import wording
from verifier.report.model import Report
from verifier.text import pattern

_CODE_SPAN = pattern(r"`([^`]+)`")
# Forges turn these into mentions and links, escaped or not. Only a code span is inert.
_ACTIVE_WORD = pattern(r"((?<!\S)\S*?(?:@\w|[#!%]\d|://|www\.)\S*)")
_PUNCTUATION = pattern(r"[\\`*_\[\]<>&|~$#!]")


def render(report: Report, most_bytes: int | None = None) -> str:
    lines, size = [], 0
    for line in _lines(report):
        size += len(line.encode()) + 1
        if most_bytes and size > most_bytes - 100:
            lines.append("\nThe rest did not fit here; run `verifier check` to see it.")
            break
        lines.append(line)
    return "\n".join(lines) + "\n"


def _lines(report: Report) -> Iterator[str]:
    yield f"## verifier: {wording.outcome(report)}\n"
    aside = f" Left out: {left_out}." if (left_out := wording.left_out(report)) else ""
    yield f"{_text(wording.docs_line(report))}. {wording.checked_line(report)}.{aside}"
    for reason in report.unverified:
        yield f"\n> **Could not verify:** {_text(reason)}"
    if report.findings:
        yield "\n### Findings\n"
        yield from map(_finding, wording.worst_first(report.findings))
    if report.claims:
        yield "\n### Claims\n\n| Where | State | Age | Claim |\n|---|---|--:|---|"
    for claim in report.claims:
        where, text = (_code(cell).replace("|", "\\|") for cell in (f"{claim.path}:{claim.line}", claim.text))
        yield f"| {where} | {wording.claim_state(claim)} | {wording.claim_age(claim)} | {text} |"


def _finding(finding: Finding) -> str:
    where = _code(f"{finding.path}:{finding.line}:{finding.column}")
    lines = [f"**{finding.severity}** {where} {_text(finding.message)} (`{finding.rule}`)"]
    lines += [f"Note: {_text(detail)}" for detail in finding.details]
    lines.append(f"Help: {_text(finding.help)}")
    if finding.evidence.url:
        link = f"[Docs]({quote(finding.evidence.url, safe=':/#%')})"
        lines.append(f"{link}: “{_text(finding.evidence.quote)}”" if finding.evidence.quote else link)
    return "- " + "\n  - ".join(lines)


def _code(text: str) -> str:
    return "`" + wording.printable(text).replace("`", "'") + "`"


def _text(text: str) -> str:
    """Untrusted text in which only code spans are markup."""
    parts = _CODE_SPAN.split(wording.printable(text))
    pieces = [
        (piece, bool(outer % 2 or inner % 2))
        for outer, part in enumerate(parts)
        for inner, piece in enumerate([part] if outer % 2 else _ACTIVE_WORD.split(part))
        if piece
    ]
    # Two code spans side by side would read as the start of a longer one.
    return "".join(
        _PUNCTUATION.sub(r"\\\g<0>", "".join(piece for piece, _ in run))
        if not is_code
        else _code("".join(piece for piece, _ in run))
        for is_code, run in groupby(pieces, key=lambda piece: piece[1])
    )
