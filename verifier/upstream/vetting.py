"""Tell a page from what a site sends in its place: an error, or another page."""

from collections import defaultdict
from collections.abc import Mapping

from verifier.text import pattern
from verifier.upstream.copy import Copy
from verifier.upstream.pages import Page

_HTML = pattern(r"(?i)\s*(?:<!--.{0,500}?-->\s*)?<(?:!doctype|html|head|body)\b")
_TITLE = pattern(r"(?m)^(?:#|title:) (.{1,300})")
_ERROR_TITLE = pattern(r"(?i)\W*(?:(?:error )?[45]\d\d\b.*|(?:page )?not found\W*)")


def is_html(text: str) -> bool:
    return bool(_HTML.match(text))


def is_error_page(text: str) -> bool:
    return bool(_ERROR_TITLE.fullmatch(_title(text)))


def reject_impostors(copy: Copy, titles: Mapping[str, str]) -> None:
    """`titles` are the index's. An unlisted address that answers with a listed page has moved there."""
    listed_as = defaultdict(list)
    for slug, title in titles.items():
        listed_as[title.strip().casefold()].append(slug)
    arrived = dict(copy.pages)
    for slug, page in arrived.items():
        title = _title(page.text)
        owners = listed_as[title.casefold()]
        if not title or is_html(page.text) or is_error_page(page.text):
            copy.reject(slug, "the response is not a page of the docs")
        elif slug in owners:
            continue
        elif owner := next((other for other in owners if not _is_namesake(arrived.get(other), page)), None):
            if slug in titles:
                copy.reject(slug, f"the response is another page, `{owner}`")
            else:
                del copy.pages[slug]
                copy.moved[slug] = owner


def _is_namesake(other: Page | None, page: Page) -> bool:
    """Several pages are called "Quickstart", and the index need not use a page's own title."""
    return bool(other and other.text != page.text and _title(other.text) == _title(page.text))


def _title(text: str) -> str:
    found = _TITLE.search(text)
    return found[1].strip() if found else ""
