"""Read one file and run the rules on it. The result depends on neither the date nor the settings."""

import os

from msgspec import Struct

from verifier.claims.find import Claim, find_claims
from verifier.engine.own_rules import own_finding
from verifier.engine.suppression import Suppression, find_suppressions
from verifier.facts.model import Facts
from verifier.findings import Finding
from verifier.repo.document import JSON, MARKDOWN, PLAIN_TEXT, Document, suffix_of
from verifier.repo.roles import role_of
from verifier.repo.source import Source, Unreadable
from verifier.repo.tree import Tree

_CODE = (
    "sh bash zsh fish ps1 bat py js mjs cjs jsx ts mts cts tsx rb go rs java kt swift c h cpp cs php pl lua "
    "yml yaml toml ini cfg conf env nix tf sql html mdc claudeignore"
)
# A file of any other kind is checked only if it holds an annotation.
_KNOWN_KINDS = MARKDOWN | PLAIN_TEXT | JSON | frozenset(_CODE.split())


class Scanned(Struct, omit_defaults=True):
    findings: list[Finding] = []
    claims: list[Claim] = []
    suppressions: list[Suppression] = []
    was_checked: bool = True


class Scanner(Struct, frozen=True):
    tree: Tree
    facts: Facts
    target: str | None

    def scan(self, path: str) -> Scanned:
        from verifier.rules.registry import check_document

        try:
            document = Document(self.tree.read(path), self.tree, self.facts, self.target)
        except Unreadable as cause:
            return Scanned(self._unreadable(path, str(cause)), was_checked=False)
        if document.suffix and document.suffix not in _KNOWN_KINDS and "docs-claim" not in document.text:
            return Scanned(was_checked=False)
        return Scanned(list(check_document(document)), find_claims(document), find_suppressions(document))

    def why_unrecognised(self, path: str) -> str | None:
        """For a file that was asked for by name."""
        from verifier.rules.registry import recognises

        try:
            document = Document(self.tree.read(path), self.tree, self.facts, self.target)
        except Unreadable as cause:
            return str(cause)
        if find_claims(document):
            return None
        if document.is_exempt:
            return "it is another agent's file, a changelog, a copy of the docs or a report"
        if document.suffix in MARKDOWN | PLAIN_TEXT or document.role.kind != "other" or recognises(document):
            return None
        return "it holds no Claude Code config and no claim"

    def _unreadable(self, path: str, cause: str) -> list[Finding]:
        place = self.tree.root / path
        was_deleted = not os.path.lexists(place) and "\ufffd" not in path
        is_data_or_folder = suffix_of(path) not in _KNOWN_KINDS or self.tree.is_dir(path)
        if was_deleted or (is_data_or_folder and (os.access(place, os.R_OK) or place.is_symlink())):
            return []
        matters = suffix_of(path) in MARKDOWN or role_of(path, self.tree).kind != "other"
        return [
            own_finding(
                "file-unreadable",
                Source(path, ""),
                f"this file was not checked: {cause}",
                "mend it, or list it under `exclude` in verifier.toml",
                severity="warning" if matters else "note",
            )
        ]
