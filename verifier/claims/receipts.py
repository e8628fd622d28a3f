"""Receipts: the record, kept in the repository, that a claim was seen to hold in freshly fetched docs."""

from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from verifier.claims.model import Annotation
from verifier.errors import UsageError
from verifier.repo.editing import write_file
from verifier.repo.source import Unreadable
from verifier.repo.tree import Tree

FORMAT = 1
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")

Proof = tuple[str, str | None, str | None]
"""What an annotation and its receipt must agree on: the claim, the date and the version."""


class Seen(Struct, frozen=True, omit_defaults=True):
    url: str
    quote: str = ""
    value: Any = None


class Receipt(Struct, frozen=True, kw_only=True):
    """No path and no line, so a claim can move. Each has its own format, so any merge of lines is valid."""

    claim: str
    verified: str
    version: str | None
    origin: str
    evidence: Seen
    format: int

    @property
    def proof(self) -> Proof:
        return self.claim, self.verified, self.version

    @property
    def dated(self) -> str:
        """As an annotation has it: `2026-08-02 v2.1.220`."""
        return f"{self.verified} v{self.version}" if self.version else self.verified


class _Header(Struct):
    format: int


def proof_needed(annotation: Annotation) -> Proof:
    return annotation.statement.canonical, annotation.verified, annotation.version


@cache
def origin_of(url: str) -> str:
    """A docs address without credentials. Local copies are one origin, whichever port serves them."""
    try:
        parts = urlsplit(url.rstrip("/"))
        host = parts.hostname or ""
    except ValueError:
        return url
    if host in ("localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdigit()):
        return f"http://127.0.0.1{parts.path}"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}"


def read_receipts(tree: Tree, path: str) -> list[Receipt]:
    if not tree.exists(path):
        return []
    try:
        lines = tree.read(path).lines
    except Unreadable as error:
        raise UsageError(f"{path} cannot be read: {error}") from None
    return [_decode(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line.strip()]


def _decode(line: str, where: str) -> Receipt:
    if line.startswith(_CONFLICT_MARKS):
        raise UsageError(f"{where} is a merge conflict: delete the markers and keep the lines of both sides")
    line = line.lstrip("\ufeff")
    try:
        if (found := msgspec.json.decode(line, type=_Header).format) > FORMAT:
            raise UsageError(f"{where} has receipt format {found}, from a newer verifier: upgrade to read it")
        return msgspec.json.decode(line, type=Receipt)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{where} is not a receipt ({error}): restore the line, or delete it") from None


def write_receipts(tree: Tree, path: str, receipts: Iterable[Receipt]) -> None:
    """Sorted, and of two that prove the same only the last. The file keeps its kind of line end."""
    unique = {(receipt.proof, receipt.origin): receipt for receipt in receipts}
    before = tree.read_bytes(path) if tree.exists(path) else b""
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    data = b"".join(sorted(msgspec.json.encode(receipt) + newline for receipt in unique.values()))
    if data != before:
        write_file(tree, path, data)
