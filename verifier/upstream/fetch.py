"""Fetch one copy of the docs site."""

import time
from collections.abc import Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from functools import partial
from typing import Protocol
from urllib.parse import unquote, urlsplit

from verifier.errors import CannotVerify, UsageError
from verifier.upstream.copy import PLATFORM_SLUGS, Copy
from verifier.upstream.http import Downloader, Failed, NotFound, Response
from verifier.upstream.index import linked_pages, listed_pages, slug_at
from verifier.upstream.pages import Page
from verifier.upstream.vetting import is_error_page, is_html, reject_impostors
from verifier.upstream.workers import Workers

MAX_PAGES = 2000


class Observer(Protocol):
    def arrived(self, page: Page | None, done: int, total: int) -> None:
        """`page` is None for a miss."""

    def use_idle_time(self) -> bool:
        """Does a little work while the network is busy, and says whether there was any."""


def fetch_copy(
    docs_url: str,
    platform_url: str,
    *,
    known: Collection[str],
    likely: Collection[str],
    seconds: float,
    observer: Observer,
) -> Copy:
    """The index cannot prove a page gone: `known` pages were there last time, `likely` ones may be."""
    base, auth = _without_credentials(docs_url)
    with closing(Downloader(seconds, auth)) as downloader, closing(Workers()) as workers:
        crawl = _Crawl(base, _without_credentials(platform_url)[0], downloader, workers, observer)
        crawl.read_index()
        crawl.fetch_all(known, likely)
    reject_impostors(crawl.copy, crawl.titles)
    return crawl.copy


def _without_credentials(url: str) -> tuple[str, tuple[str, str] | None]:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable():
        raise UsageError("VERIFIER_DOCS_URL is not an http or https address")
    auth = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), auth


class _Crawl:
    def __init__(
        self, base: str, platform: str, downloader: Downloader, workers: Workers, observer: Observer
    ) -> None:
        self.copy = Copy(base)
        self.titles: dict[str, str] = {}
        self._base, self._platform = base, platform
        self._downloader, self._workers, self._observer = downloader, workers, observer
        self._asked: set[str] = set()

    def read_index(self) -> None:
        listing = self._workers.submit(partial(listed_pages, self._base, self._index_text))
        try:
            self.titles = listing.result(self._downloader.seconds / 3)
        except (Failed, TimeoutError) as error:
            why = str(error) or "no answer in time"
            raise CannotVerify(f"cannot read {self._base}/llms.txt: {why}") from None
        if not 0 < len(self.titles) <= MAX_PAGES:
            count = f"more than {MAX_PAGES:,}" if self.titles else "no"
            raise CannotVerify(f"{self._base}/llms.txt lists {count} pages of the docs")

    def _index_text(self, url: str) -> str:
        return self._downloader.get(url).text

    def fetch_all(self, known: Collection[str], likely: Collection[str]) -> None:
        expected = [*known, *likely]
        if sum(slug in self.titles for slug in expected) * 2 >= len(expected):
            self._fetch([*PLATFORM_SLUGS, *self.titles, *expected])
            return
        # Either the index is cut short, or this is a smaller site than expected. The links tell which.
        self._fetch([*PLATFORM_SLUGS, *self.titles, *known])
        while self._fetch(self._links()):
            self._fetch(likely)

    def _links(self) -> list[str]:
        own = (page for slug, page in self.copy.pages.items() if slug not in PLATFORM_SLUGS)
        return [slug for page in own for slug in linked_pages(page.text, self._base)]

    def _fetch(self, slugs: Iterable[str]) -> bool:
        """Says whether any page was new."""
        before = len(self.copy.pages)
        new = [slug for slug in dict.fromkeys(slugs) if slug not in self._asked]
        new = new[: max(MAX_PAGES - len(self._asked), 0)]
        self._asked.update(new)
        pending = {self._workers.submit(partial(self._page, slug)): slug for slug in new}
        while pending and (left := self._downloader.deadline - time.monotonic()) > 0:
            is_busy = self._observer.use_idle_time()
            for future in wait(pending, 0 if is_busy else left, FIRST_COMPLETED).done:
                page = self._record(pending.pop(future), future)
                self._observer.arrived(page, len(self._asked) - len(pending), len(self._asked))
        self.copy.failed |= dict.fromkeys(pending.values(), "the time for the fetch ran out")
        return len(self.copy.pages) > before

    def _record(self, slug: str, future: Future[Page]) -> Page | None:
        try:
            page = future.result()
        except Failed as failure:
            if slug in self.titles or not isinstance(failure, NotFound):
                self.copy.failed[slug] = str(failure)
            return None
        if page.slug == slug:
            self.copy.pages[slug] = page  # it wins over what a redirect led to, which may have been HTML
        else:
            self.copy.moved[slug] = page.slug
        return self.copy.pages.setdefault(page.slug, page)

    def _page(self, slug: str) -> Page:
        base = self._platform if slug in PLATFORM_SLUGS else self._base
        try:
            response = self._markdown(f"{base}/en/{slug}.md")
        except NotFound as no_markdown:
            if slug not in self.titles:
                raise
            try:
                response = self._markdown(f"{base}/en/{slug}")
            except NotFound:
                raise no_markdown from None
        if not (target := slug_at(response.url, base)):
            raise NotFound("it redirects out of the docs")
        return Page(slug if slug in PLATFORM_SLUGS else target, f"{base}/en/{target}", response.text)

    def _markdown(self, url: str) -> Response:
        response = self._downloader.get(url)
        if is_html(response.text):
            from verifier.upstream.html import to_markdown

            response = Response(response.url, to_markdown(response.text))
            if not response.text:
                raise NotFound("the response is an HTML page that holds no docs")
        if is_error_page(response.text):
            raise NotFound("the response is the site's error page")
        return response
