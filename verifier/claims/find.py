"""The claims that a document makes. What is found here never depends on the date, so it can be cached."""

from msgspec import Struct

from verifier.repo.document import Document


class Claim(Struct, frozen=True):
    line: int


def find_claims(document: Document) -> list[Claim]:
    return []
