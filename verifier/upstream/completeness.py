"""Find pages that arrived whole as a response, but hold only the start of their text.

Docs are trimmed, split and retitled all the time, and links do break, so no one sign is enough.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from verifier.text import pattern
from verifier.upstream.copy import IF_REAL, PLATFORM_SLUGS, Copy, slug_of
from verifier.upstream.pages import Page, anchor

_MOST_CUT_CLEANLY = 0.25  # of a page's end, in an edit that touches nothing else
_MISSING_PER_HEADING = 3
_SECTION_LINK = pattern(r"\]\(([^()\s#]{0,200})#([A-Za-z][\w-]{0,200})\)")


def reject_truncated(copy: Copy, earlier: Mapping[str, str]) -> None:
    """`earlier` is each page's last good text."""
    signs = _Signs(list(copy.pages.values()))
    for slug, page in list(copy.pages.items()):
        if why := signs.of_a_cut(page, earlier.get(slug, "")):
            copy.reject(slug, f"it looks cut short, as {why}; {IF_REAL}")


class _Signs:
    def __init__(self, pages: list[Page]) -> None:
        self._pages = pages
        self._lines_end = sum(page.text.endswith("\n") for page in pages) * 2 > len(pages)
        self._linked: dict[str, set[str]] = defaultdict(set)
        for page in pages:
            for url, section in _SECTION_LINK.findall(page.text):
                self._linked[slug_of(url) or page.slug].add(section)

    def of_a_cut(self, page: Page, earlier: str) -> str | None:
        is_abrupt = self._lines_end and not page.text.endswith("\n") and page.slug not in PLATFORM_SLUGS
        lost = len(earlier[len(page.text) :].strip()) if earlier.startswith(page.text) else 0
        if lost > (0 if is_abrupt else len(earlier) * _MOST_CUT_CLEANLY):
            return f"it is the first {len(page.text) / len(earlier):.0%} of its last version"
        if _ends_in_open_fence(page):
            return "it ends inside a code block"
        linked = self._linked[page.slug]
        is_abrupt = is_abrupt or _ends_in_lead_in(page)
        most_missing = 0 if is_abrupt else _MISSING_PER_HEADING * page.text.count("# ")
        if len(linked) > most_missing:
            # A section that stands on another page has moved, and only the links are behind.
            missing = linked - (_anchors([page]) if is_abrupt else self._anchors_anywhere)
            if len(missing) > max(most_missing, len(linked) / 2):
                return f"{len(missing)} of the {len(linked)} sections that links point at are not there"
        return None

    @cached_property
    def _anchors_anywhere(self) -> set[str]:
        return _anchors(self._pages)


def _ends_in_open_fence(page: Page) -> bool:
    last = page.blocks[-1] if page.blocks else None
    return bool(last and last.info and not page.text.rstrip().endswith(("```", "~~~", ">")))


def _ends_in_lead_in(page: Page) -> bool:
    last_line = page.text.rstrip().rpartition("\n")[2]
    return last_line.startswith("##") or last_line.rstrip("*").endswith(":")


def _anchors(pages: Iterable[Page]) -> set[str]:
    return {anchor(block.text) for page in pages for block in page.blocks if block.kind == "heading"}
