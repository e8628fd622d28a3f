"""Links into the docs."""

from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from msgspec import Struct

from verifier.environment import DEFAULT_DOCS_URL
from verifier.facts.bundled import bundled
from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.prose import context
from verifier.rules.prose.scan import scan
from verifier.rules.rule import Problem, rule
from verifier.text import closest, pattern

_PLACE = (
    r"/(?P<slug>[a-z\d][\w/-]*)(?:\.md)?(?:\?[\w=&%.-]*)?(?:#(?P<anchor>[^\s)\]>\"'`|*]*[\w/]))?"
    r"(?![\w/<{$-]|\.[.\w])"
)
_LINKS = (
    pattern(rf"code\.claude\.com/docs/en{_PLACE}"),
    pattern(rf"docs\.(?:anthropic|claude)\.com/en/docs/claude-code{_PLACE}"),
)
_NOT_ALPHANUMERIC = pattern(r"[\W_]+")
# A link's definition, or an HTML link.
_OUTSIDE_PROSE = pattern(r"(?:\n {0,3}\[[^\]\n]+\]: +<?|<a [^<>]*href=\")https?://$")
_UNLISTED_PAGE = "claude_code_docs_map"
_REPEAT = pattern(r"-\d$")


class Link(Struct, frozen=True):
    at: Span
    slug: str
    anchor: str


def broken_links(document: Document) -> list[Link]:
    matches = [found for form in _LINKS for found in form.finditer(document.text)]
    links = (
        Link(Span(*found.span()), found["slug"].rstrip("/"), unquote(found["anchor"] or ""))
        for found in matches
    )
    return [link for link in links if not _is_live(link, document.facts) and _is_offered(link, document)]


def _folded(anchor: str) -> str:
    """The site has spelled punctuation in anchors in several ways, and all of them still work."""
    return _NOT_ALPHANUMERIC.sub("", _REPEAT.sub("", anchor).lower())


def _destination(slug: str, facts: Facts) -> str:
    page = facts.pages.get(slug)
    return page.moved_to if page and page.moved_to else slug


def _is_live(link: Link, facts: Facts) -> bool:
    page = facts.pages.get(_destination(link.slug, facts))
    if page is None:
        # What the docs themselves link to, and lack, redirects.
        is_linked = facts.vocabulary.has_seen(f"en/{link.slug}")
        return not facts.pages or is_linked or _was_a_page(link.slug) or context.is_placeholder(link.slug)
    if not link.anchor or not page.anchors or link.anchor.startswith(":~:") or link.slug == "changelog":
        return True
    return _folded(link.anchor) in map(_folded, page.anchors)


@cache
def _was_a_page(slug: str) -> bool:
    """The site redirects from the pages that it drops."""
    shipped = bundled()
    return slug in shipped.pages or slug in shipped.vocabulary.former_pages or slug == _UNLISTED_PAGE


def _is_offered(link: Link, document: Document) -> bool:
    passage = scan(document).at(link.at.start)
    if passage is None:
        return bool(_OUTSIDE_PROSE.search(document.text, max(link.at.start - 200, 0), link.at.start))
    return context.is_in_earnest(passage) and not context.calls_it_broken(passage)


@rule(
    "prose-dead-anchor",
    "warning",
    on=broken_links,
    bad={"README.md": "See https://code.claude.com/docs/en/hooks#all-the-events\n"},
    good={"README.md": "See https://code.claude.com/docs/en/hooks#hook-events\n"},
)
def dead_anchor(link: Link, facts: Facts) -> Iterator[Problem]:
    """A link leads to a section of the docs that its page no longer has.

    The reader lands at the top of the page. The help gives the new address where a section of that name,
    or nearly, is found. An anchor that the docs themselves link to counts as live.
    """
    slug = _destination(link.slug, facts)
    if slug in facts.pages:
        moved = _section_like(link.anchor, slug, facts)
        help = (
            f"did you mean {DEFAULT_DOCS_URL}/en/{moved}?"
            if moved
            else "link to the section that now has the topic"
        )
        message = f"the page `{slug}` has no section `#{link.anchor}`"
        yield Problem(link.at, message, help, url=f"{DEFAULT_DOCS_URL}/en/{slug}", by_absence=True)


def _section_like(anchor: str, slug: str, facts: Facts) -> str | None:
    elsewhere = [other for other, page in facts.pages.items() if anchor in page.anchors]
    if len(elsewhere) == 1:
        return f"{elsewhere[0]}#{anchor}"
    if near := closest(anchor, facts.pages[slug].anchors):
        return f"{slug}#{near}"
    within = [
        (len(name), f"{other}#{name}")
        for other, page in facts.pages.items()
        for name in page.anchors
        if "-" in name and f"-{name}-" in f"-{anchor}-"
    ]
    return max(within)[1] if within else None


@rule(
    "prose-dead-page",
    "warning",
    on=broken_links,
    bad={"README.md": "See https://code.claude.com/docs/en/hooks-manual\n"},
    good={"README.md": "See https://code.claude.com/docs/en/hooks\n"},
)
def dead_page(link: Link, facts: Facts) -> Iterator[Problem]:
    """A link leads to a page that the docs do not have.

    A page that is known to redirect, that the docs once had, or that they link to themselves is not reported.
    """
    if _destination(link.slug, facts) not in facts.pages:
        pages = [slug for slug, page in facts.pages.items() if page.anchors]
        meant = next((slug for slug in pages if link.slug.startswith(f"{slug}-")), None) or closest(
            link.slug, pages, 0.7
        )
        help = (
            f"did you mean {DEFAULT_DOCS_URL}/en/{meant}?"
            if meant
            else "link to the page that now has the topic"
        )
        # The short form of a name, such as `sandbox` for `sandboxing`, is likely to be a redirect.
        may_redirect = any(slug.startswith(link.slug) for slug in pages)
        message = f"the docs have no page `{link.slug}`" + (
            ", though it may redirect" if may_redirect else ""
        )
        severity: Severity = "note" if may_redirect else "warning"
        yield Problem(link.at, message, help, url=DEFAULT_DOCS_URL, severity=severity, by_absence=True)
