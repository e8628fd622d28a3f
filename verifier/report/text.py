"""The report for a person at a terminal."""

import unicodedata
from collections.abc import Iterator

from click import style

from verifier.claims.result import ClaimResult
from verifier.findings import Finding
from verifier.report import wording
from verifier.report.model import Report
from verifier.report.wording import printable
from verifier.text import counted, shortened

LISTED_CLAIMS = 20
_WIDEST_EXCERPT = 100
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def render(report: Report, width: int | None = None) -> str:
    """With a `width`, sentences are wrapped to it. Without one each stays on a line, for grep and logs."""
    sections = [
        [style(wording.docs_line(report), dim=True)],
        *(list(_finding(finding, width)) for finding in report.findings),
        list(_claims(report, width)),
        list(_closing(report, width)),
    ]
    return wording.without_commands("\n\n".join("\n".join(lines) for lines in sections if lines) + "\n")


def _wrapped(text: str, indent: int, width: int | None) -> str:
    text = printable(text)
    if width is None or indent + len(text) <= width:
        return text
    from textwrap import wrap

    lines = wrap(text, max(width - indent, 30), break_long_words=False, break_on_hyphens=False)
    return ("\n" + " " * indent).join(lines)


def _finding(finding: Finding, width: int | None) -> Iterator[str]:
    colour, label = _COLOURS[finding.severity], f"{finding.severity}[{finding.rule}]"
    message = _wrapped(f"{label}: {finding.message}", 2, width).removeprefix(label)
    yield style(label, fg=colour, bold=True) + style(message, bold=True)
    gutter = " " * len(str(finding.line))
    yield f"{gutter}{_frame('-->')} {printable(finding.path)}:{finding.line}:{finding.column}"
    if finding.excerpt.strip() and finding.column <= len(finding.excerpt) + 1:
        before, marked, after = _excerpt(finding, (width or _WIDEST_EXCERPT + 10) - len(gutter) - 5)
        underline = " " * _cells(before) + style("^" * max(_cells(marked), 1), fg=colour, bold=True)
        yield _frame(f"{gutter} |")
        yield f"{_frame(f'{finding.line} |')} {before}{marked}{after}"
        yield f"{_frame(f'{gutter} |')} {underline}"
    yield from _footnotes(finding, gutter, width)


def _footnotes(finding: Finding, gutter: str, width: int | None) -> Iterator[str]:
    indent = len(gutter) + len(" = help: ")

    def note(label: str, text: str) -> str:
        return f"{gutter} {_frame('=')} {style(label + ':', bold=True)} {text}"

    for detail in finding.details:
        yield f"{gutter} {_frame('-')} {_wrapped(detail, len(gutter) + 3, width)}"
    quote, link = finding.evidence.quote, style(printable(finding.evidence.url), dim=True)
    if quote:
        yield note("docs", _wrapped(f'"{quote}"', indent, width))
    if finding.evidence.url:
        yield " " * indent + link if quote else note("docs", link)
    yield note("help", _wrapped(finding.help, indent, width))


def _excerpt(finding: Finding, room: int) -> tuple[str, str, str]:
    """The source line in three parts, cut down around the marked one where it would not fit."""
    line = printable(finding.excerpt)
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    before, marked, after = line[:start].lstrip(), line[start:end], line[end:].rstrip()
    if len(marked) > room - 10:
        marked, after = marked[: max(room - 11, 10)] + "…", ""
    spare = max(room - len(marked), 4)
    if len(before) > (kept := max(spare // 2, spare - len(after))):
        before = "…" + before[len(before) - kept + 1 :]
    if len(after) > (kept := spare - len(before)):
        after = after[: kept - 1] + "…"
    return before, marked, after


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


def _frame(text: str) -> str:
    return style(text, fg="blue", bold=True)


def _claims(report: Report, width: int | None) -> Iterator[str]:
    if not report.claims:
        return
    yield style("Claims", bold=True)
    if len(report.claims) > LISTED_CLAIMS:
        yield from (f"  {count:>5,}  {state}" for state, count in wording.claim_tally(report))
        yield style("  `--format markdown` lists each one", dim=True)
        return
    rows = [
        (wording.claim_state(c), wording.claim_age(c), printable(f"{c.path}:{c.line}")) for c in report.claims
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    room = max((width or 200) - sum(widths) - 8, 20)
    for claim, (state, age, where) in zip(report.claims, rows, strict=True):
        text = style(shortened(printable(claim.text), room), dim=True)
        coloured = style(state.ljust(widths[0]), fg=_claim_colour(claim))
        yield f"  {coloured}  {age:>{widths[1]}}  {where:{widths[2]}}  {text}"


def _claim_colour(claim: ClaimResult) -> str | None:
    if claim.verdict in ("contradicted", "changed") or claim.freshness in ("stale", "unproven"):
        return "red"
    if claim.freshness != "fresh":
        return "yellow"
    return "green" if claim.verdict == "holds" else None


def _closing(report: Report, width: int | None) -> Iterator[str]:
    for reason in report.unverified:
        yield style("could not verify: ", fg="yellow", bold=True) + _wrapped(reason, 18, width)
    colour = "red" if report.errors else "yellow" if report.warnings or report.unverified else "green"
    aside = f" ({left_out})" if (left_out := wording.left_out(report)) else ""
    yield f"{wording.checked_line(report)}: {style(wording.outcome(report), fg=colour, bold=True)}{aside}"
    waking = [finding.fix.wakes_command for finding in report.findings if finding.fix]
    if safe := waking.count(False):
        yield f"`verifier check --fix` repairs {counted(safe, 'finding')}; `--diff` shows how"
    if unsafe := waking.count(True):
        yield f"`verifier check --fix --unsafe-fixes` repairs {counted(unsafe, 'finding')} in dormant config"
