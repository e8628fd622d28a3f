import json

import pytest

from tests.checking import report_on
from verifier.report.masking import masked
from verifier.service.clone import without_secrets
from verifier.service.repositories import repository

SECRET = "hunter2hunter2hunter2"


def settings_with(text):
    return {".claude/settings.local.json": json.dumps({"permissions": {"allow": [f"bash({text})"]}})}


@pytest.mark.parametrize(
    "text",
    [
        f"curl https://me:{SECRET}@example.com/",
        f"git push https://{SECRET}@example.com/",
        f"curl https://example.com/?a=1&token={SECRET}&b=2",
        f"curl -u me:{SECRET} example.com",
        f'curl -H "Authorization: Bearer {SECRET}"',
        f'curl -H "X-Api-Key: {SECRET}"',
        f'curl -d {{"password": "{SECRET}"}}',
        f"PGPASSWORD={SECRET} psql",
        f"deploy --api-key {SECRET}",
        f"echo sk-ant-{SECRET}",
        f"curl https://hooks.slack.com/services/T0/B0/{SECRET}",
    ],
)
def test_a_credential_is_masked_and_columns_hold(text):
    report = report_on(settings_with(text))
    assert SECRET in repr(report)
    assert "hunter2" not in repr(masked(report))
    assert len(masked(report).findings[0].excerpt) == len(report.findings[0].excerpt)


@pytest.mark.parametrize(
    "text", ["API_KEY=$MY_LONG_VARIABLE run", "MAX_OUTPUT_TOKENS=32000 run", "echo author: somebody-else"]
)
def test_what_is_no_credential_stays(text):
    report = report_on(settings_with(text))
    assert masked(report).findings[0].excerpt == report.findings[0].excerpt


def test_no_secret_reaches_the_dashboard_or_an_alert(repo, site, webhook, verifier):
    hooks = {"hooks": {f"Stop token={SECRET}": []}, "env": {"ANTHROPIC_API_KEY": SECRET[::-1]}}
    root = repo({"one/.claude/settings.local.json": json.dumps(hooks)})
    assert SECRET in verifier("run", "one")[1]
    verifier("dashboard", "pages")
    published = "".join(page.read_text() for page in (root / "pages").rglob("*.*")) + str(webhook.alerts)
    assert "ANTHROPIC_API_KEY" in (root / "pages/findings.html").read_text()
    assert "token=***" in str(webhook.alerts)
    assert SECRET not in published
    assert SECRET[::-1] not in published


def test_a_short_user_name_does_not_garble_what_git_says():
    remote = repository("https://u:pw@example.com/r.git")
    assert without_secrets("u:pw not found", remote) == "***:*** not found"
