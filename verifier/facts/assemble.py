"""One copy of the docs as Facts."""

import datetime
from collections.abc import Callable

from msgspec.structs import replace

from verifier.facts.citations import find_citations
from verifier.facts.extract import FAMILIES, extract
from verifier.facts.family import Extracted, Family
from verifier.facts.model import FORMAT, Docs, Facts, Source, raw
from verifier.facts.page_index import index_pages
from verifier.facts.releases import read_releases
from verifier.facts.vocabulary import names_on, read_vocabulary
from verifier.upstream.pages import Page, Site


def parse_ahead(page: Page) -> None:
    """Does now what would be done for every page anyway. The page remembers the results."""
    _ = page.blocks
    index_pages(Site([page]))
    names_on(page)


def rehearse(page: Page) -> None:
    """Extracts from one page alone, for the part of that work which the page remembers."""
    extract(Site([page]), [_contained(family, {}) for family in FAMILIES])


def assemble(site: Site, date: datetime.date, source: Source, origin: str) -> Facts:
    broken: dict[str, str] = {}
    extraction = extract(site, [_contained(family, broken) for family in FAMILIES])
    found = {key: fact for family in extraction.by_family.values() for key, fact in family.items()}
    releases = read_releases(site)
    return Facts(
        FORMAT,
        Docs(date, source, releases[0].version if releases else None, origin),
        dict(sorted(found.items())),
        citations=find_citations(site, origin),
        unreadable=broken,
        notes=extraction.notes,
        releases={release.version: release.date for release in releases},
        raw_pages=raw(index_pages(site)),
        raw_vocabulary=raw(read_vocabulary(site)),
        raw_changelog=raw({release.version: release.entries for release in releases}),
    )


def _contained(family: Family, broken: dict[str, str]) -> Family:
    """The site changes without notice. A page that trips one extractor must not cost all the facts."""

    def contain(read: Callable[..., Extracted]) -> Callable[..., Extracted]:
        def contained(*arguments: object) -> Extracted:
            try:
                yield from read(*arguments)
            except Exception as error:
                broken[family.name] = f"its extractor failed with {error!r:.200}, which is a bug in verifier"

        return contained

    return replace(family, extract=contain(family.extract), derive=family.derive and contain(family.derive))
