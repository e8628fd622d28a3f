"""What a link into the docs may point at. Read from each page's text, since parsing them all is slow."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from verifier import markdown
from verifier.facts.family import per_page
from verifier.facts.model import PageIndex
from verifier.facts.releases import changelog_page, read_releases
from verifier.text import pattern
from verifier.upstream.pages import Page, Site, anchor

_FENCE_OR_TITLE = pattern(r"\n[ >]*+(?:(`{3,}|~{3,})([^\n]*)|(?:#{1,6}|\[(?:tab|accordion)\]) +([^\n]+))")
_HTML_TITLE = pattern(r'<(?:h\d[^<>]{0,200}>\s*([^\n]{1,300}?)\s*</h\d>|(?:Tab|Accordion) title="([^"]*)")')
_ID = pattern(r' id="([^"\s]{1,200})"')
# Two patterns, since one that opens with a literal is searched far faster.
_LINKS = [pattern(opening + r'([^\s#()"]{0,200}+)#([^\s()"]{1,200})') for opening in (r"\]\(", 'href="')]
_LINKED_PAGE = pattern(r"(?:https?://[^/]+)?(?:/docs)?/en/(?:docs/claude-code/)?(.+?)(?:\.md)?/?")
_ONLY_WORDS = pattern(r"[A-Za-z0-9_` ]+")
_DROPPED = pattern(r"[?,;:!\"()\[\]{}`<>*\\]")
_SEPARATORS = pattern(r"[\s.-]+")
_CURLY_APOSTROPHE = "\u2019"


def index_pages(site: Site) -> dict[str, PageIndex]:
    """An anchor that the docs link to counts as live: the newer format leaves custom ids out of the text."""
    linked: dict[str, set[str]] = defaultdict(set)
    for page in site.pages.values():
        for slug, fragment in _links(page):
            linked[slug].add(fragment)
    if changelog := changelog_page(site):
        linked[changelog.slug].update(slugged(release.version) for release in read_releases(site))
    return {
        slug: PageIndex(sorted(_anchors(page) | linked[slug])) for slug, page in sorted(site.pages.items())
    }


def slugged(title: str) -> str:
    """An id as Mintlify makes it, not yet percent-encoded. It keeps `/`, `&`, `+` and apostrophes."""
    words = _DROPPED.sub("", markdown.plain(title).lower()).replace("'", _CURLY_APOSTROPHE)
    return _SEPARATORS.sub("-", words).strip("-")


@per_page
def _anchors(page: Page) -> set[str]:
    titles = [*_titles(page.text), *(first or second for first, second in _HTML_TITLE.findall(page.text))]
    found = set(_ID.findall(page.text))
    seen: Counter[str] = Counter()
    for title in titles:
        for name in _spellings(title):
            seen[name] += 1
            found.add(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return found


def _spellings(title: str) -> set[str]:
    """Over time Mintlify has kept all, some or none of a title's punctuation, and links use each form."""
    if _ONLY_WORDS.fullmatch(title):
        return {"-".join(title.replace("`", "").lower().split())}
    text = title.partition(" {#")[0]
    punctuated = _SEPARATORS.sub("-", markdown.plain(text).replace("`", "").lower())
    return {anchor(title), slugged(text), punctuated} - {""}


def _titles(text: str) -> Iterator[str]:
    open_fence = ""
    for fence, info, title in _FENCE_OR_TITLE.findall("\n" + text):
        if open_fence:
            open_fence = "" if fence.startswith(open_fence) and not info.strip() else open_fence
        elif fence:
            open_fence = "" if "`" in info else fence
        else:
            yield title.rstrip()


@per_page
def _links(page: Page) -> set[tuple[str, str]]:
    found = set()
    for target, fragment in (pair for link in _LINKS for pair in link.findall(page.text)):
        if not target:
            found.add((page.slug, unquote(fragment)))
        elif linked := _LINKED_PAGE.fullmatch(target):
            found.add((linked[1], unquote(fragment)))
    return found
