"""Regenerate the bundled facts: python tools/bundle.py MIRROR_CHECKOUT DATE."""

import datetime
import sys
from pathlib import Path

from msgspec.structs import replace

from verifier.environment import DEFAULT_DOCS_URL, DEFAULT_PLATFORM_URL
from verifier.facts import bundled
from verifier.facts.assemble import assemble
from verifier.facts.model import encode, raw
from verifier.upstream.pages import Page, Site


def main(checkout: Path, date: datetime.date) -> None:
    site = Site(
        Page(slug := path.stem.replace("__", "/"), f"{base}/en/{slug}", path.read_text("utf-8"))
        for folder, base in (("docs", DEFAULT_DOCS_URL), ("platform", DEFAULT_PLATFORM_URL))
        for path in (checkout / folder).glob("*.md")
    )
    facts = assemble(site, date, "bundled", DEFAULT_DOCS_URL)
    unquoted = {key: replace(fact, quote="") for key, fact in facts.facts.items()}
    links = {key: replace(fact, quote="") for key, fact in facts.citations.items()}
    data = encode(replace(facts, facts=unquoted, citations=links, notes=[], raw_changelog=raw({})))
    # One fact a line keeps its diffs readable.
    bundled.PATH.write_bytes(data.replace(b'"},"', b'"},\n"').replace(b']},"', b']},\n"') + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), datetime.date.fromisoformat(sys.argv[2]))
