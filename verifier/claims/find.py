"""The claims that a document makes. What is found here never depends on the date, so it can be cached."""

from verifier.claims.model import Claim
from verifier.repo.document import Document
from verifier.text import pattern

__all__ = ["Claim", "find_claims"]

# Each starts with a literal, which the regex engine can skip to.
_YEAR = pattern(r"20[2-9]\d")
_VERSION = pattern(r"\.\d{1,3}\.\d")
_NEAR_LINES = 3


def find_claims(document: Document) -> list[Claim]:
    """The readers are imported only for a file that could hold what they read."""
    claims: list[Claim] = []
    if "-claim" in document.lowered:
        from verifier.claims.annotations import find_annotations

        claims += find_annotations(document)
    if candidates := _lines_that_could_be_stamps(document):
        from verifier.claims.stamps.find import find_stamps

        claims += find_stamps(document, candidates, [claim.place for claim in claims])
    return sorted(claims, key=lambda claim: (claim.place.line, claim.place.column))


def _lines_that_could_be_stamps(document: Document) -> list[int]:
    text = document.text
    if "claude" not in document.lowered and "claude" not in document.path.lower() and "CC " not in text:
        return []
    offsets = [found.start() for anchor in (_YEAR, _VERSION) for found in anchor.finditer(text)]
    return sorted({document.source.position(offset)[0] - 1 for offset in offsets})
