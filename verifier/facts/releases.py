"""The releases of Claude Code, from the changelog in any of its formats.

It is read line by line: it is the site's longest page, changes daily, and is only labels and bullets.
"""

import datetime

from msgspec import Struct

from verifier.facts.family import per_page
from verifier.facts.wording import VERSION
from verifier.text import pattern, version_key
from verifier.upstream.pages import Page, Site

# A version in an `<Update>` tag, in a heading, in bold, after a `[tag]`, or alone on its line.
_LABEL = pattern(
    r'(?:<Update\b[^>]{0,200}?label="|#{1,4} \[?|\*\*|\[\w+\] |(?=[\d.]+$))'
    rf'(?:Version |v)?{VERSION}(?=["\]*]|$| [-(–—])'
)
_DATE = pattern(r"[A-Z][a-z]{2,8} \d{1,2}, \d{4}|\d{4}-\d\d-\d\d")
_ESCAPE = pattern(r"\\(?=[_*\[\]<>~@&$#{}])")
_DATE_FORMATS = ("%B %d, %Y", "%b %d, %Y", "%Y-%m-%d")
_NAMED_LIKE_A_CHANGELOG = pattern(r"(?i)change-?\s?log|release|version history")
# Tells the page when its address and title no longer do.
_OLDEST_RELEASE = "0.2.21"


class Release(Struct):
    version: str
    date: datetime.date | None
    entries: list[str]


def changelog_page(site: Site) -> Page | None:
    """The page with the newest release."""
    return max(_changelogs(site), key=lambda page: version_key(_releases(page)[0].version), default=None)


def read_releases(site: Site) -> list[Release]:
    """Newest first, from all its pages if the changelog is split."""
    found = {release.version: release for page in _changelogs(site) for release in _releases(page)}
    return _newest_first(list(found.values()))


def _changelogs(site: Site) -> list[Page]:
    """Other products of the site have changelogs too: only pages filed with the main one carry it on."""
    pages = [page for page in site.pages.values() if _may_be_changelog(page) and _releases(page)]
    main = max(pages, key=lambda page: (page.slug == "changelog", len(_releases(page))), default=None)
    if not main:
        return []
    folder = main.slug.rpartition("/")[0] or main.slug
    return [page for page in pages if page.slug.startswith(folder)]


@per_page
def _may_be_changelog(page: Page) -> bool:
    return bool(_NAMED_LIKE_A_CHANGELOG.search(f"{page.slug} {page.title}")) or _OLDEST_RELEASE in page.text


@per_page
def _releases(page: Page) -> list[Release]:
    releases: list[Release] = []
    for indented in page.text.splitlines():
        line = indented.lstrip("> \t").rstrip()
        if line.startswith(("* ", "- ")):
            if releases:
                releases[-1].entries.append(_ESCAPE.sub("", line[2:]) if "\\" in line else line[2:])
        elif label := _LABEL.match(line):
            releases.append(Release(label[1], _date(line), []))
        elif releases and not releases[-1].date and not releases[-1].entries:
            releases[-1].date = _date(line)
    return _newest_first(releases)


def _newest_first(releases: list[Release]) -> list[Release]:
    return sorted(releases, key=lambda release: version_key(release.version), reverse=True)


def _date(line: str) -> datetime.date | None:
    return written_date(found[0]) if (found := _DATE.search(line)) else None


def written_date(text: str) -> datetime.date | None:
    for form in _DATE_FORMATS:
        try:
            return datetime.datetime.strptime(text, form).date()
        except ValueError:
            continue
    return None
