"""The baseline: findings that a repository already knows of, and that do not fail the gate."""

import hashlib
from collections import Counter
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from verifier.errors import UsageError
from verifier.findings import Finding
from verifier.repo.editing import write_file
from verifier.repo.source import Unreadable
from verifier.repo.tree import Tree

FORMAT = 1


class Known(Struct, frozen=True, order=True):
    """One line of the file. A claim that later goes stale is another rule's finding, so it is not known."""

    path: str
    rule: str
    fingerprint: str  # of the text at fault, which may be a secret and so is not copied
    format: int


class _Header(Struct):
    format: int


def known(finding: Finding) -> Known:
    rule, path, text = finding.identity
    return Known(path, rule, hashlib.sha256(text.encode()).hexdigest()[:16], FORMAT)


def read_baseline(tree: Tree, path: str) -> Counter[Known]:
    if not tree.exists(path):
        return Counter()
    try:
        lines = tree.read(path).lines
    except Unreadable as cause:
        raise UsageError(f"the baseline {path} cannot be read: {cause}") from None
    return Counter(_entry(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line.strip())


def _entry(line: str, where: str) -> Known:
    try:
        if (found := msgspec.json.decode(line, type=_Header).format) > FORMAT:
            raise UsageError(
                f"{where} has baseline format {found}, from a newer verifier: upgrade to read it"
            )
        return msgspec.json.decode(line, type=Known)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "a merge conflict" if line.startswith(("<<<<", "====", ">>>>")) else error
        raise UsageError(f"{where} is not a baseline entry: {cause}; mend or delete the line") from None


def write_baseline(tree: Tree, path: str, entries: Counter[Known]) -> None:
    write_file(tree, path, msgspec.json.Encoder().encode_lines(sorted(entries.elements())))


def not_yet_known(findings: Iterable[Finding], baseline: Counter[Known]) -> list[Finding]:
    """Each entry excuses one finding, so a second copy of a known mistake is new."""
    left, new = baseline.copy(), []
    for finding in findings:
        if baseline and left[entry := known(finding)] > 0:
            left[entry] -= 1
        else:
            new.append(finding)
    return new
