"""Tell a page from what a site sends in its place: an error, another page, or a part."""

from collections import defaultdict
from collections.abc import Mapping

from verifier.text import pattern
from verifier.upstream.copy import Copy

_HTML = pattern(r"(?i)\s*(?:<!--.{0,500}?-->\s*)?<(?:!doctype|html|head|body)\b")
_TITLE = pattern(r"(?m)^(?:#|title:) +(.+)")
_NOT_FOUND = pattern(r"(?i)\W*(?:404\W*)?(?:(?:page )?not found)?\W*")


def is_html(text: str) -> bool:
    return bool(_HTML.match(text))


def is_not_found(text: str) -> bool:
    return bool((title := _title(text)) and _NOT_FOUND.fullmatch(title))


def vet(copy: Copy, titles: Mapping[str, str], *, accept: bool = False) -> None:
    """Moves bad pages to `copy.failed`. `titles` are the index's. `accept` trusts pages that look cut."""
    listed_as = defaultdict(list)
    for slug, title in titles.items():
        listed_as[title.strip().casefold()].append(slug)
    for slug, page in list(copy.pages.items()):
        title = _title(page.text)
        owners = listed_as.get(title.casefold(), [slug])
        if not title or is_html(page.text) or is_not_found(page.text):
            copy.reject(slug, "the response is not a page of the docs")
        elif slug in titles and slug not in owners:
            copy.reject(slug, f"the response is another page, `{owners[0]}`")


def _title(text: str) -> str:
    found = _TITLE.search(text)
    return found[1].strip() if found else ""
