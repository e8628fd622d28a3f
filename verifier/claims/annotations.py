"""The `docs-claim` annotations of a document."""

from msgspec.structs import replace

from verifier.claims.comments import MARKER, Comment, find_comments
from verifier.claims.model import Annotation, InvalidClaim, Malformed
from verifier.claims.references import file_of, follow
from verifier.claims.syntax import Written, parse
from verifier.findings import Place, place
from verifier.repo.document import Document
from verifier.repo.exempt import is_own_output
from verifier.repo.source import Span
from verifier.text import shortened


def find_annotations(document: Document) -> list[Annotation | Malformed]:
    comments = () if is_own_output(document.text) else find_comments(document)
    return [_read(document, comment) for comment in comments]


def _read(document: Document, comment: Comment) -> Annotation | Malformed:
    where, values_from = place(document.source, comment.start, comment.offsets[len(comment.text)]), None
    try:
        if comment.marker != MARKER:
            raise InvalidClaim(f"`{comment.marker}` does not open an annotation", f"write `{MARKER}`")
        written = parse(comment.text)
        values_from = file_of(written.reference, document)
        return replace(_annotation(document, comment, written, where), values_from=values_from)
    except InvalidClaim as error:
        return Malformed(where, shortened(comment.text, 200), error.problem, error.help, values_from)


def _annotation(document: Document, comment: Comment, written: Written, where: Place) -> Annotation:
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
