"""The report as SARIF 2.1.0, within what GitHub code scanning accepts."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from urllib.parse import quote

from verifier import __version__
from verifier.findings import Finding
from verifier.report import wording
from verifier.report.json import dumped
from verifier.report.model import Report
from verifier.rules.rule import Explained
from verifier.text import shortened

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024


def render(report: Report, rules: Mapping[str, Explained]) -> str:
    seen: Counter[tuple[str, str, str]] = Counter()
    results = []
    for finding in wording.worst_first(report.findings)[:MOST_RESULTS]:
        seen[finding.identity] += 1
        results.append(_result(finding, seen[finding.identity]))
    notices = [{"level": "warning", "message": _message(wording.printable(why))} for why in report.unverified]
    used = sorted({finding.rule for finding in report.findings})
    run = {
        "tool": {
            "driver": {"name": "verifier", "version": __version__, "rules": [_rule(rules[id]) for id in used]}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": results,
        "properties": {"docs": report.docs},
    }
    return dumped({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Explained) -> dict[str, object]:
    return {
        "id": rule.id,
        "shortDescription": {"text": shortened(rule.summary, _LONGEST_DESCRIPTION)},
        "fullDescription": {"text": shortened(rule.explanation, _LONGEST_DESCRIPTION)},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, occurrence: int) -> dict[str, object]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    digest = hashlib.sha256("\0".join(finding.identity).encode()).hexdigest()[:16]
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(wording.full_text(finding)),
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": quote(finding.path)}, "region": region}}
        ],
        "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{occurrence}"},
    }


def _message(text: str) -> dict[str, str]:
    """`[text](target)` in a SARIF message is a link."""
    return {"text": text.replace("](", "] (")}
