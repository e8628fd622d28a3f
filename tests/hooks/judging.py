"""The findings of the hook rules alone."""

import json

from tests.checking import findings_in
from tests.corpus import SHARED


def hook_findings(files, facts=None, **options):
    found = findings_in(files, facts, **options)
    return [finding for finding in found if finding.rule.startswith(("hook-", "hooks-", "matcher-"))]


def hook_alarms(files, facts=None, **options):
    return [finding.rule for finding in hook_findings(files, facts, **options) if finding.severity != "note"]


def client(name):
    """What the real client did; no rows where there is no corpus."""
    path = SHARED / "client" / f"{name}.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else {"rows": []}
