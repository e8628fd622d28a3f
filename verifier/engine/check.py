"""Check paths against a snapshot, and gather the report."""

import datetime
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from verifier.claims.judge import judge_claims
from verifier.claims.result import ClaimResult
from verifier.engine.baseline import not_yet_known, read_baseline
from verifier.engine.batch import scan_all
from verifier.engine.options import Options
from verifier.engine.scan import Scanner
from verifier.engine.select import Selection, select
from verifier.engine.suppression import Suppressor
from verifier.facts.model import MAX_AGE_DAYS, Facts, Snapshot
from verifier.findings import Finding
from verifier.repo.document import MARKDOWN, suffix_of
from verifier.repo.git import changed_since
from verifier.repo.tree import Tree
from verifier.report.model import Report, merged
from verifier.settings import Settings, settings_file
from verifier.text import storable

__all__ = ["Options", "check_paths", "check_selection"]

Placed = TypeVar("Placed", Finding, ClaimResult)


def check_paths(paths: Sequence[Path], snapshot: Snapshot, options: Options) -> Report:
    return merged([_for_the_gate(selection, snapshot, options) for selection in select(paths)])


def _for_the_gate(selection: Selection, snapshot: Snapshot, options: Options) -> Report:
    tree = selection.tree
    changed = changed_since(tree.root, options.changed_since) if options.changed_since else None
    report = check_selection(selection, snapshot, options)
    if options.use_baseline:
        new = not_yet_known(report.findings, read_baseline(tree, selection.settings.baseline))
        report.findings, report.baselined = new, len(report.findings) - len(new)
    if changed is not None:
        report.narrow_to(changed)
    start = options.relative_to
    return report.moved(lambda path: storable(Path(os.path.relpath(tree.root / path, start)).as_posix()))


def check_selection(selection: Selection, snapshot: Snapshot, options: Options) -> Report:
    """One repository, with paths relative to its root and before any baseline."""
    tree, settings, facts = selection.tree, selection.settings, snapshot.facts
    _refuse_unknown_rules(settings, tree)
    if options.max_age_days is not None:
        settings = replace(settings, max_age=options.max_age_days)
    scanner = Scanner(tree, facts, options.target or settings.target)
    scans = scan_all(selection.files, scanner, use_cache=options.use_cache, workers=options.workers)
    suppressor = Suppressor((each for scan in scans for each in scan.suppressions), settings.suppress)
    facts_are_old = facts.age_days(options.today) > MAX_AGE_DAYS

    def weighed(found: Iterable[Finding]) -> list[Finding]:
        return _at_their_level(filter(suppressor.allows, _once_each(found, tree)), settings, facts_are_old)

    findings = weighed(finding for scan in scans for finding in scan.findings)
    findings = [finding for finding in findings if finding.path not in selection.fixtures]
    claims, about_claims = judge_claims(
        [claim for scan in scans for claim in scan.claims],
        findings,
        tree=tree,
        settings=settings,
        snapshot=snapshot,
        origin=options.origin,
        today=options.today,
    )
    findings += weighed(about_claims)
    findings += weighed(_unused_suppressions(suppressor, selection))
    return Report(
        docs=facts.docs,
        today=options.today,
        findings=sorted(
            findings, key=lambda each: (each.path, each.line, each.column, each.rule, each.message)
        ),
        claims=_once_each(claims, tree),
        files=sum(scan.was_checked for scan in scans),
        unverified=[*doubts(facts, options.today), *_unchecked(selection, scanner, findings)],
        suppressed=suppressor.count,
        strict=options.strict or settings.strict,
    )


def doubts(facts: Facts, today: datetime.date) -> list[str]:
    reasons = [f"the {family} facts could not be read: {why}" for family, why in facts.unreadable.items()]
    if (age := facts.age_days(today)) > MAX_AGE_DAYS:
        reasons.append(
            f"the facts are {age} days old, over the limit of {MAX_AGE_DAYS}; `verifier fetch` renews them"
        )
    return reasons


def _unchecked(selection: Selection, scanner: Scanner, findings: list[Finding]) -> list[str]:
    """A file that was named, or a guide or config that could not be read, must not look like a pass."""
    unread = {each.path for each in findings if each.rule == "file-unreadable" and each.severity != "note"}
    wanted = selection.named | {path for path in unread if not os.path.islink(selection.tree.root / path)}
    causes = ((path, scanner.why_unrecognised(path)) for path in selection.files if path in wanted)
    return [f"{path} was not checked: {why}" for path, why in causes if why]


def _refuse_unknown_rules(settings: Settings, tree: Tree) -> None:
    tables = [settings.rules, *(override.rules for override in settings.overrides)]
    if ids := [*(id for table in tables for id in table), *(entry.rule for entry in settings.suppress)]:
        from verifier.engine.catalogue import require_rules

        require_rules(ids, f"{settings_file(tree)}: ")


def _at_their_level(findings: Iterable[Finding], settings: Settings, facts_are_old: bool) -> list[Finding]:
    kept = []
    for finding in findings:
        level = settings.level(finding.rule, finding.path) or finding.severity
        if level == "error" and finding.by_absence and facts_are_old:
            level = "warning"
        if level != "off":
            kept.append(replace(finding, severity=level))
    return kept


def _unused_suppressions(suppressor: Suppressor, selection: Selection) -> list[Finding]:
    if not selection.is_whole:
        # A script's findings come from the config that names it, which may not have been checked.
        return [each for each in suppressor.unused_comments() if suffix_of(each.path) in MARKDOWN]
    name = settings_file(selection.tree) if selection.settings.suppress else None
    return suppressor.unused_comments() + (
        suppressor.unused_entries(selection.tree.read(name)) if name else []
    )


def _once_each(found: Iterable[Placed], tree: Tree) -> list[Placed]:
    """Two hooks can share a script, and a link such as CLAUDE.md can be another file again."""
    first: dict[object, Placed] = {}
    real: dict[str, str | None] = {}
    for each in found:
        if each.path not in real:
            real[each.path] = tree.real(each.path) or each.path
        what = (each.column, each.rule, each.message) if isinstance(each, Finding) else each.text
        earlier = first.setdefault(key := (real[each.path], each.line, what), each)
        if earlier.path != each.path and os.path.islink(tree.root / earlier.path):
            first[key] = each
    return list(first.values())
