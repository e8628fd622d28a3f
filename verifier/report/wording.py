"""The sentences that every format opens and closes with, and text made safe to print."""

from collections import Counter

from verifier.claims.result import ClaimResult
from verifier.findings import SEVERITIES, Finding
from verifier.report.model import Report
from verifier.text import counted, pattern

# Control codes, and the marks that reverse the direction of text or that XML forbids.
_UNPRINTABLE = pattern("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WORKFLOW_COMMAND = pattern(r"(?m)^((?: |\x1b\[\d+m)*):(?=:)")


def printable(text: str) -> str:
    """One line that can neither steer a terminal nor hold a CI runner's `##[command]`. Lengths are kept."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\t", " ").replace("\n", " ")).replace("##[", "##⟦")


def without_commands(lines: str) -> str:
    """GitHub's runner obeys any line of a log that starts with `::`."""
    return _WORKFLOW_COMMAND.sub(r"\1: ", lines) if "::" in lines else lines


def docs_line(report: Report) -> str:
    docs = report.docs
    age = (report.today - docs.date).days
    when = (
        "fetched just now"
        if docs.source == "live"
        else f"{counted(age, 'day')} old"
        if age > 0
        else "under a day old"
    )
    version = f", Claude Code {docs.cli_version}" if docs.cli_version else ""
    return printable(f"Using the {docs.source} docs of {docs.date} ({when}{version})")


def checked_line(report: Report) -> str:
    stamps = sum(claim.self_reported for claim in report.claims)
    parts = [counted(report.files, "file"), counted(len(report.claims) - stamps, "claim")]
    parts += [counted(stamps, "self-reported stamp")] if stamps else []
    return f"Checked {', '.join(parts[:-1])} and {parts[-1]}"


def outcome(report: Report) -> str:
    counts = [counted(count, severity) for severity in SEVERITIES if (count := report.count(severity))]
    return ", ".join(counts) or "no findings"


def left_out(report: Report) -> str:
    counts = {
        "suppressed": report.suppressed,
        "in the baseline": report.baselined,
        "in unchanged files": report.in_unchanged_files,
    }
    return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)


def claim_state(claim: ClaimResult) -> str:
    """Such as `holds, fresh` or `self-reported, stale`."""
    parts = ["self-reported"] if claim.self_reported else []
    parts += [] if claim.self_reported and claim.verdict == "unknown" else [claim.verdict]
    return ", ".join([*parts, claim.freshness])


def claim_age(claim: ClaimResult) -> str:
    return "no date" if claim.age_days is None else counted(claim.age_days, "day")


def claim_tally(report: Report) -> list[tuple[str, int]]:
    return Counter(map(claim_state, report.claims)).most_common()


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def full_text(finding: Finding) -> str:
    """The message with its details, help and evidence, as plain lines."""
    quote, url = finding.evidence.quote, finding.evidence.url
    docs = f'docs: "{quote}" {url}' if quote else f"docs: {url}" if url else ""
    lines = [finding.message, *finding.details, f"help: {finding.help}", docs]
    return "\n".join(printable(line) for line in lines if line)
