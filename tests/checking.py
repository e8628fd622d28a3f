"""Check a few files against the bundled facts, as of the day those were taken."""

import tempfile
from functools import cache
from pathlib import Path

from verifier.engine.check import Options, check_paths
from verifier.facts.bundled import bundled
from verifier.facts.model import Snapshot

bundled_facts = cache(bundled)


def report_on(files, facts=None, **options):
    facts = facts or bundled_facts()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        options = {"today": facts.docs.date, "origin": facts.docs.origin, "relative_to": root} | options
        return check_paths([root], Snapshot(facts), Options(**options))


def findings_in(files, facts=None, **options):
    return report_on(files, facts, **options).findings


def alarms_in(files, facts=None, **options):
    """The rule of each error and warning."""
    return [finding.rule for finding in findings_in(files, facts, **options) if finding.severity != "note"]
