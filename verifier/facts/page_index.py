"""What a link into the docs may point at."""

from verifier.facts.model import PageIndex
from verifier.upstream.pages import Site, anchor


def index_pages(site: Site) -> dict[str, PageIndex]:
    return {
        slug: PageIndex(sorted({anchor(block.text) for block in page.blocks if block.kind == "heading"}))
        for slug, page in sorted(site.pages.items())
    }
