"""Names that a page speaks of as real, outside the family's own table."""

import re

from verifier.text import pattern
from verifier.upstream.pages import Page

_DENIED_BEFORE = pattern(
    r"(?:[Tt]here is no|[Tt]here's no|has no|no such|does(?:n't| not) (?:read|have|support)(?: an?)?) $"
)
_DENIED_AFTER = pattern(
    r"[^`]{0,20}`?(?: \w+){0,2} (?:does(?:n't| not) exist|is(?:n't| not) (?:a |an |read|recognized))"
)


def affirmed(page: Page, mention: re.Pattern[str]) -> set[str]:
    """The first group of each match, unless the words around it deny that it exists."""
    names: set[str] = set()
    for found in mention.finditer(page.text):
        if found[1] not in names and not _denied(page.text, found.start(), found.end(1)):
            names.add(found[1])
    return names


def _denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIED_BEFORE.search(text, max(start - 24, 0), start) or _DENIED_AFTER.match(text, end))
