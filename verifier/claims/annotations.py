"""The `docs-claim` annotations of a document."""

from msgspec.structs import replace

from verifier.claims.comments import MARKER, Comment, find_comments
from verifier.claims.model import Annotation, InvalidClaim, Malformed
from verifier.claims.references import follow
from verifier.claims.syntax import parse
from verifier.findings import Place, place
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.text import shortened


def find_annotations(document: Document) -> list[Annotation | Malformed]:
    found: list[Annotation | Malformed] = []
    for comment in find_comments(document):
        where = place(document.source, comment.start, comment.offsets[len(comment.text)])
        try:
            found.append(_annotation(document, comment, where))
        except InvalidClaim as error:
            found.append(Malformed(where, shortened(comment.text, 200), error.problem, error.help))
    return found


def _annotation(document: Document, comment: Comment, where: Place) -> Annotation:
    if comment.marker != MARKER:
        raise InvalidClaim(f"`{comment.marker}` does not open an annotation", f"write `{MARKER}`")
    written = parse(comment.text)
    statement = written.statement
    if written.reference:
        values = follow(written.reference, document, comment.offsets[len(comment.text)])
        statement = replace(statement, values=values)
    return Annotation(
        place=where,
        text=written.text,
        statement=statement,
        verified=written.verified,
        version=written.version,
        max_age_days=written.max_age_days,
        owner=written.owner,
        slot=Span(comment.offsets[written.slot.start], comment.offsets[written.slot.end]),
    )
