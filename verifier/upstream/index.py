"""Which pages the site has: its `llms.txt`, flat or nested, and the links between pages."""

from collections.abc import Callable, Iterator

from verifier.environment import DEFAULT_DOCS_URL
from verifier.text import pattern
from verifier.upstream.copy import slug_of

_MOST_INDEXES = 50
_ENTRY = pattern(r"(?m)^[ \t]{0,12}[-*] \[([^\n]{0,300}?)\]\(([^()\s]{1,500})\)")
_LINK = pattern(r'(?:\]\(|href=")([^()\s"]{1,500})')
_PAGE = pattern(r"/en(?:/[\w-][\w.-]*)+")
# An index under a language code other than `en` lists translations.
_INDEX = pattern(r"/_llms/(?!(?!en)[a-z]{2}(?:-[A-Za-z]{2,4})?[./])(?:[\w-]+/)*[\w-]+\.(?:md|txt)")


def listed_pages(base: str, get: Callable[[str], str]) -> dict[str, str]:
    """The title of each English page, by slug."""
    titles: dict[str, str] = {}
    indexes = ["/llms.txt"]
    for index in indexes:
        for title, url in _ENTRY.findall(get(base + index)):
            path = _path(url, base)
            if slug := slug_at(url, base):
                titles.setdefault(slug, title)
            elif _INDEX.fullmatch(path) and path not in indexes and len(indexes) < _MOST_INDEXES:
                indexes.append(path)
    return titles


def linked_pages(text: str, base: str) -> Iterator[str]:
    return filter(None, (slug_at(url, base) for url in _LINK.findall(text)))


def slug_at(url: str, base: str) -> str | None:
    path = _path(url, base).removesuffix("/")
    return slug_of(path) if _PAGE.fullmatch(path) else None


def _path(url: str, base: str) -> str:
    """Below the docs' root. A mirror's pages still link to the real site; those are read from `base`."""
    url = url.partition("#")[0].partition("?")[0]
    root = next((root for root in (base, DEFAULT_DOCS_URL, "/docs") if url.startswith(f"{root}/")), "")
    return url.removeprefix(root)
