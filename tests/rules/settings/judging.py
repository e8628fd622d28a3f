"""What the tests of the settings rules share."""

import json

from tests.checking import findings_in
from verifier.rules.registry import all_rules

SETTINGS = ".claude/settings.json"
OWN_RULES = {
    rule.id for rule in all_rules().values() if rule.check.__module__.startswith("verifier.rules.settings.")
}


def found(files, facts=None, **options):
    """The findings of the settings rules. A value that is no text is written as JSON."""
    texts = {
        path: content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        for path, content in files.items()
    }
    return [finding for finding in findings_in(texts, facts, **options) if finding.rule in OWN_RULES]


def rules_for(settings, path=SETTINGS, **options):
    return [finding.rule for finding in found({path: settings}, **options)]


def fixed(text, path=SETTINGS):
    """`text` after every fix, and whether any of them has to be asked for."""
    fixes = [finding.fix for finding in found({path: text}) if finding.fix]
    for edit in sorted((edit for fix in fixes for edit in fix.edits), key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text, any(fix.wakes_command for fix in fixes)
