"""The newest release."""

from verifier.facts.family import Extracted
from verifier.facts.model import Fact
from verifier.facts.releases import changelog_page, read_releases
from verifier.upstream.pages import Site


def extract(site: Site) -> Extracted:
    if page := changelog_page(site):
        yield "version.latest", Fact(read_releases(site)[0].version, page.url)
