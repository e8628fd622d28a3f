"""The report as JUnit XML: a test for each finding and each sound claim."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verifier.report import wording
from verifier.report.model import Report
from verifier.report.wording import printable


def render(report: Report) -> str:
    suite = Element("testsuite", name="verifier")
    failing = ("error", "warning") if report.strict else ("error",)
    for finding in report.findings:
        case = _case(suite, finding.path, finding.line, f"{finding.rule} at {finding.line}:{finding.column}")
        kind = "failure" if finding.severity in failing else "skipped"
        result = SubElement(case, kind, message=printable(f"{finding.severity}: {finding.message}"))
        result.text = wording.without_commands(wording.full_text(finding))
    flagged = {(finding.path, finding.line) for finding in report.findings}
    for claim in report.claims:
        if (claim.path, claim.line) not in flagged:
            _case(
                suite,
                claim.path,
                claim.line,
                f"claim at {claim.line} ({wording.claim_state(claim)}): {claim.text}",
            )
    docs = SubElement(suite, "testcase", classname="verifier", name="the docs are current and readable")
    if report.unverified:
        SubElement(docs, "error", message=printable("could not verify: " + "; ".join(report.unverified)))
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    SubElement(suite, "system-out").text = f"{wording.docs_line(report)}\n{wording.checked_line(report)}"
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, path: str, line: int, name: str) -> Element:
    path = printable(path)
    return SubElement(suite, "testcase", classname=path, name=printable(name), file=path, line=str(line))
