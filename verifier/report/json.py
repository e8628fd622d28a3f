"""The report as JSON, schema 1."""

import msgspec

from verifier.findings import Finding
from verifier.report.model import Report
from verifier.text import pattern

_RAW_CONTROL = pattern("[\x7f-\x9f]")


def as_data(report: Report) -> dict[str, object]:
    return {
        "schema": 1,
        "docs": report.docs,
        "findings": [_finding(finding) for finding in report.findings],
        "claims": report.claims,
        "unverified": report.unverified,
        "summary": {
            "files": report.files,
            "errors": report.count("error"),
            "warnings": report.count("warning"),
            "notes": report.count("note"),
            "claims": sum(not claim.self_reported for claim in report.claims),
            "self_reported_stamps": sum(claim.self_reported for claim in report.claims),
            "suppressed": report.suppressed,
            "baselined": report.baselined,
            "in_unchanged_files": report.in_unchanged_files,
        },
    }


def _finding(finding: Finding) -> dict[str, object]:
    fields = msgspec.structs.asdict(finding)
    del fields["by_absence"]
    return fields | {"fixable": fields.pop("fix") is not None}


def render(report: Report) -> str:
    return dumped(as_data(report))


def dumped(data: object) -> str:
    """JSON may hold 8-bit terminal codes and a CI runner's `##[command]` as they are; these do not."""
    text = msgspec.json.format(msgspec.json.encode(data)).decode().replace("##[", "##\\u005b")
    return _RAW_CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", text) + "\n"
