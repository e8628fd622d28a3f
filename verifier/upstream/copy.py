"""One copy of the docs as it arrived, with what did not arrive."""

from msgspec import Struct

from verifier.upstream.pages import Page

PLATFORM_SLUGS = ("about-claude/models/overview", "about-claude/model-deprecations")
MAX_PAGE_BYTES = 16 * 2**20
IF_REAL = "if that is real, run `verifier fetch --accept`"


class Copy(Struct):
    origin: str
    pages: dict[str, Page] = {}
    failed: dict[str, str] = {}  # slug: why. In `pages` too when its last good text stands in
    moved: dict[str, str] = {}  # slug: the slug that it redirects to

    def reject(self, slug: str, why: str) -> None:
        del self.pages[slug]
        self.failed[slug] = why

    def filled_from(self, earlier: "Copy") -> "Copy":
        """With the last good text of each failed page, so that no extractor falls back on a weaker one."""
        kept = {slug: earlier.pages[slug] for slug in self.failed if slug in earlier.pages}
        return Copy(self.origin, self.pages | kept, self.failed, self.moved)

    def texts(self) -> dict[str, str]:
        """Of the pages that were really read."""
        return {slug: page.text for slug, page in self.pages.items() if slug not in self.failed}


def slug_of(url: str) -> str:
    """Until November 2025, links read /en/docs/claude-code/hooks."""
    return url.partition("#")[0].rpartition("/en/")[2].removeprefix("docs/claude-code/").removesuffix(".md")
