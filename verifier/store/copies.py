"""A snapshot's pages in the store: one blob each, and a manifest that lists them."""

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from verifier.store import blobs
from verifier.upstream.copy import Copy
from verifier.upstream.pages import Page


class _Manifest(Struct):
    origin: str
    digests: dict[str, str]
    urls: dict[str, str]
    failed: dict[str, str]
    moved: dict[str, str]


def save_copy(connection: Connection, copy: Copy, earlier: str | None) -> str:
    """Returns the manifest's digest. `earlier` is that of a similar copy, to store differences from."""
    texts = {slug: page.text.encode() for slug, page in sorted(copy.pages.items())}
    digests = blobs.save(connection, texts, _manifest(connection, earlier).digests if earlier else {})
    urls = {slug: copy.pages[slug].url for slug in texts}
    manifest = msgspec.json.encode(_Manifest(copy.origin, digests, urls, copy.failed, copy.moved))
    return blobs.save_one(connection, manifest, earlier)


def load_copy(connection: Connection, digest: str, parsed: Copy | None = None) -> Copy:
    """Pages that are unchanged from `parsed` are shared with it, and so are not parsed again."""
    manifest = _manifest(connection, digest)
    texts = blobs.load(connection, set(manifest.digests.values()))
    pages = {}
    for slug, page_digest in manifest.digests.items():
        page = Page(slug, manifest.urls[slug], texts[page_digest].decode())
        twin = parsed.pages.get(slug) if parsed else None
        pages[slug] = twin if twin and (twin.url, twin.text) == (page.url, page.text) else page
    return Copy(manifest.origin, pages, manifest.failed, manifest.moved)


def _manifest(connection: Connection, digest: str) -> _Manifest:
    return msgspec.json.decode(blobs.load_one(connection, digest), type=_Manifest)
