"""Check paths against a snapshot, and gather the report."""

import datetime
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verifier.claims.find import find_claims
from verifier.claims.judge import judge_claims
from verifier.engine.select import Selection, select
from verifier.facts.model import Snapshot
from verifier.findings import Finding
from verifier.repo.document import Document
from verifier.repo.source import Unreadable
from verifier.report.model import Report
from verifier.rules.registry import check_document


class Options(Struct, frozen=True, kw_only=True):
    today: datetime.date
    origin: str  # the docs address whose receipts count
    target: str | None = None
    relative_to: Path | None = None  # paths in the report start here; by default in the working folder


def check_paths(paths: Sequence[Path], snapshot: Snapshot, options: Options) -> Report:
    report = Report(docs=snapshot.facts.docs, today=options.today)
    for selection in select(paths):
        _check(selection, snapshot, options, report)
    return report


def _check(selection: Selection, snapshot: Snapshot, options: Options, report: Report) -> None:
    tree = selection.tree
    findings: list[Finding] = []
    claims = []
    for path in selection.files:
        try:
            document = Document(tree.read(path), tree, snapshot.facts, options.target)
        except Unreadable:
            continue
        findings += check_document(document)
        claims += find_claims(document)
    results, more = judge_claims(
        claims,
        findings,
        tree=tree,
        settings=selection.settings,
        snapshot=snapshot,
        origin=options.origin,
        today=options.today,
    )

    def shown(path: str) -> str:
        return os.path.relpath(tree.root / path, options.relative_to)

    report.files += len(selection.files)
    report.findings += sorted(
        (replace(f, path=shown(f.path)) for f in findings + more), key=lambda f: (f.path, f.line)
    )
    report.claims += [replace(claim, path=shown(claim.path)) for claim in results]
