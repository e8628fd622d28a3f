"""Work out the mechanical repairs in memory, so that `--diff` shows exactly what `--fix` writes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verifier.engine.check import check_selection
from verifier.engine.options import Options
from verifier.engine.select import Selection, select
from verifier.errors import UsageError
from verifier.facts.model import Snapshot
from verifier.findings import Fix
from verifier.repo.editing import edited, write_file
from verifier.repo.git import changed_since
from verifier.repo.source import Edit
from verifier.repo.tree import Tree

# One repair can uncover another, or overlap it and have to wait.
_PASSES = 8


class Repair(Struct, frozen=True):
    tree: Tree
    path: str
    before: bytes
    after: bytes

    def write(self) -> None:
        if self.tree.read_bytes(self.path) != self.before:
            raise UsageError(f"{self.path} changed while it was being checked; run the command again")
        write_file(self.tree, self.path, self.after)


def plan_repairs(paths: Sequence[Path], snapshot: Snapshot, options: Options, unsafe: bool) -> list[Repair]:
    options = replace(options, use_cache=False)
    return [
        repair for selection in select(paths) for repair in _repairs(selection, snapshot, options, unsafe)
    ]


def _repairs(selection: Selection, snapshot: Snapshot, options: Options, unsafe: bool) -> Iterable[Repair]:
    root = selection.tree.root
    allowed = set(selection.files)
    if options.changed_since:
        allowed &= changed_since(root, options.changed_since)
    before: dict[str, bytes] = {}
    after: dict[str, bytes] = {}
    for _ in range(_PASSES):
        tree = Tree(root, dict(after))
        fixes: dict[str, list[Fix]] = defaultdict(list)
        for finding in check_selection(replace(selection, tree=tree), snapshot, options).findings:
            if finding.fix and finding.path in allowed and (unsafe or not finding.fix.wakes_command):
                fixes[finding.path].append(finding.fix)
        for path, in_file in fixes.items():
            before.setdefault(path, data := tree.read_bytes(path))
            after[path] = edited(data, tree.read(path), _compatible(in_file))
        if not fixes:
            break
    return [
        Repair(selection.tree, path, before[path], data)
        for path, data in after.items()
        if data != before[path]
    ]


def _compatible(fixes: list[Fix]) -> list[Edit]:
    """The edits of as many whole fixes as do not touch each other."""
    edits: list[Edit] = []
    reached = -1
    for fix in sorted(
        (fix for fix in fixes if fix.edits), key=lambda fix: min(edit.start for edit in fix.edits)
    ):
        if all(edit.start > reached for edit in fix.edits):
            edits += fix.edits
            reached = max(edit.end for edit in fix.edits)
    return edits
