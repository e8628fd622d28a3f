"""The claims that a document makes. What is found here never depends on the date, so it can be cached."""

from verifier.claims.model import Claim
from verifier.repo.document import PLAIN_TEXT, Document
from verifier.repo.source import Source
from verifier.text import pattern, searchable

__all__ = ["Claim", "find_claims"]

# Each starts with a literal, which the regex engine can skip to.
_YEAR = pattern(r"20[2-9]\d")
_VERSION = pattern(r"\.\d{1,3}\.\d")
# Each cue of stamps/words.py holds one of these.
_CUE_STEMS = (
    "verif", "checked", "confirmed", "tested", "validated", "reviewed", "audited", "reproduced", "observed",
    "measured", "captured", "probed", "sync", "reconciled", "compared", "accessed", "fetched", "retrieved",
    "consulted", "viewed", "visited", "scraped", "as of", "as_of", "as-of", "asof", "as at", "updated",
    "revised", "refreshed", "last", "current", "accurate", "to date", "to-date", "written", "(read", "built",
    "pinned against", "reflects", "taken", "known", "docs (", "docs,", "documentation (", "documentation,",
    "went ",
)  # fmt: skip
_MINIFIED = 3000  # characters in a line of code that nobody wrote or reads
_ABOVE, _BELOW, _TALLEST_TABLE = 300, 100, 20_000  # characters


def find_claims(document: Document) -> list[Claim]:
    """The readers are imported only for a file that could hold what they read."""
    claims: list[Claim] = []
    lowered = document.searchable_lowered
    if "docs-claim" in lowered or "doc-claim" in lowered:
        from verifier.claims.annotations import find_annotations

        claims += find_annotations(document)
    source = _without(claims, document.source) if claims else document.source
    may_name_product = "claude" in lowered or "claude" in source.path.lower() or "CC " in document.searchable
    if may_name_product:
        source = _without_minified(source, document)
        if candidates := _lines_that_could_be_stamps(source):
            from verifier.claims.stamps.find import find_stamps

            claims += find_stamps(document, source, candidates)
    return sorted(claims, key=lambda claim: (claim.place.line, claim.place.column))


def _without(annotations: list[Claim], source: Source) -> Source:
    """An annotation's own date is no stamp."""
    parts, position = [], 0
    for where in (annotation.place for annotation in annotations):
        start = max(source.line_starts[where.line - 1] + where.column - 1, position)
        end = max(source.line_starts[where.end_line - 1] + where.end_column - 1, position)
        blanked = "\n".join(" " * len(line) for line in source.text[start:end].split("\n"))
        parts += [source.text[position:start], blanked]
        position = end
    return Source(source.path, "".join([*parts, source.text[position:]]))


def _without_minified(source: Source, document: Document) -> Source:
    """A program without the lines that a bundler made."""
    is_program = not (document.is_markdown or document.is_json or document.suffix in PLAIN_TEXT)
    if not is_program or max(map(len, source.lines)) <= _MINIFIED:
        return source
    return Source(source.path, "\n".join(" " * len(x) if len(x) > _MINIFIED else x for x in source.lines))


def _lines_that_could_be_stamps(source: Source) -> list[int]:
    text = source.text
    offsets = [found.start() for anchor in (_YEAR, _VERSION) for found in anchor.finditer(text)]
    starts, end = [], 0
    for offset in sorted(offsets):
        if offset >= end:
            start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) + 1 or len(text)
            starts += [start] if _has_cue_near(text, start, end) else []
    return [source.position(start)[0] - 1 for start in starts]


def _has_cue_near(text: str, start: int, end: int) -> bool:
    """A cue can be wrapped onto another line, or stand above a list or in a table's first row."""
    near = text[max(start - _ABOVE, 0) : end + _BELOW].lower()
    if "|" in text[start:end]:
        top = text.rfind("\n\n", max(start - _TALLEST_TABLE, 0), start)
        near += text[max(top - _BELOW, 0) : top + _ABOVE].lower()
    return any(map(searchable(near).__contains__, _CUE_STEMS))
