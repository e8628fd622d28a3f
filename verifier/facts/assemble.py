"""One copy of the docs as Facts."""

import datetime
from contextlib import suppress

from verifier.facts.citations import find_citations
from verifier.facts.extract import extract
from verifier.facts.model import FORMAT, Docs, Facts, Source, raw
from verifier.facts.page_index import index_pages
from verifier.facts.releases import read_releases
from verifier.facts.vocabulary import read_vocabulary
from verifier.upstream.pages import Page, Site

_LARGEST_REHEARSED = 100_000  # characters; past that is a reference page, whose reading is not remembered


def prepare(page: Page) -> None:
    """Reads one page ahead of `assemble`, for the sake of what the parser and extractors remember of it."""
    if page.blocks and len(page.text) < _LARGEST_REHEARSED:
        # A page torn from its site may trip an extractor, which says nothing about the real reading.
        with suppress(Exception):
            extract(Site([page]))


def assemble(site: Site, date: datetime.date, source: Source, origin: str) -> Facts:
    extraction = extract(site)
    found = {key: fact for family in extraction.by_family.values() for key, fact in family.items()}
    releases = read_releases(site)
    return Facts(
        FORMAT,
        Docs(date, source, releases[0].version if releases else None, origin),
        dict(sorted(found.items())),
        citations=find_citations(site, origin),
        notes=extraction.notes,
        releases={release.version: release.date for release in releases},
        raw_pages=raw(index_pages(site)),
        raw_vocabulary=raw(read_vocabulary(site)),
        raw_changelog=raw({release.version: release.entries for release in releases}),
    )
