"""Hide what looks like a credential before a report is stored, published or sent."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from verifier.claims.result import ClaimResult
from verifier.findings import Finding
from verifier.report.model import Report
from verifier.text import pattern

# In each, the group is the secret. A value that opens with `$` only names a variable.
_SHAPES = (
    pattern(r"://(?:[^\s/:@]{0,100}:)?([^\s/@$\"'][^\s/@\"']{0,500})@"),
    pattern(r"(?:-u|--user)[ =][\\\"']{0,2}[^\s:]{1,100}:([^\s\\\"'`$][^\s\\\"'`]*)"),
    pattern(r"(?:Bearer|Basic) ([\w.~+/=-]{12,})"),
    pattern(
        r"(?i)(?:key|token|secret|passw|auth(?!ors?\b)|credential|cookie|signature)[\w-]{0,40}"
        r"[\\\"']{0,2} {0,8}[:=] {0,8}[\\\"']{0,2}(?:(?:bearer|basic|token) )?([^\s\\\"'`$&][^\s\\\"'`&]{7,})"
    ),
    pattern(r"--(?:[a-z]{1,20}-)?(?:key|token|secret|password)[\\\"', ]{1,6}([^\s\\\"'`$-][^\s\\\"'`]{7,})"),
    pattern(r"\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)([\w.-]{16,})"),
    pattern(r"(?:slack\.com/services|/api/webhooks)/([\w/-]{12,})"),
)


def masked(report: Report) -> Report:
    return replace(
        report, findings=list(map(_finding, report.findings)), claims=list(map(_claim, report.claims))
    )


def _finding(finding: Finding) -> Finding:
    mask = _mask_for(finding.excerpt, finding.message, finding.help, *finding.details)
    return replace(
        finding,
        excerpt=mask(finding.excerpt),
        message=mask(finding.message),
        help=mask(finding.help),
        details=list(map(mask, finding.details)),
        fix=finding.fix and replace(finding.fix, edits=[]),  # they repeat the line
    )


def _claim(claim: ClaimResult) -> ClaimResult:
    mask = _mask_for(claim.excerpt, claim.text)
    return replace(claim, excerpt=mask(claim.excerpt), text=mask(claim.text), reason=mask(claim.reason))


def _mask_for(*texts: str) -> Callable[[str], str]:
    """A message may quote a value without the name that gives it away, so the texts are read together."""
    together = "\n".join(texts)
    secrets = {secret for shape in _SHAPES for secret in shape.findall(together)}

    def mask(text: str) -> str:
        for secret in sorted(secrets, key=len, reverse=True):
            text = blanked(text, secret, "*" * len(secret))  # as long as before, so that columns hold
        return text

    return mask


def blanked(text: str, secret: str, blank: str) -> str:
    """A short secret is blanked only where it stands alone, or a password `u` would eat every word."""
    if len(secret) >= 8:
        return text.replace(secret, blank)
    return re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", blank, text)
