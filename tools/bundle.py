"""Regenerate the bundled facts: python tools/bundle.py MIRROR_CHECKOUT DATE."""

import datetime
import sys
from pathlib import Path

from msgspec.structs import replace

from verifier.environment import DEFAULT_DOCS_URL, DEFAULT_PLATFORM_URL
from verifier.facts import bundled
from verifier.facts.assemble import assemble
from verifier.facts.model import encode, raw
from verifier.repo.git import git
from verifier.upstream.pages import Page, Site


def pages_ever(checkout: Path) -> set[str]:
    """The slugs of every copy in the mirror's history, less the runs that stored another site."""
    commits = (git(checkout, "rev-list", "HEAD") or b"").decode().split()
    listings = (git(checkout, "ls-tree", "--name-only", f"{commit}:docs") or b"" for commit in commits)
    copies = [listing.decode().split() for listing in listings]
    return {Path(name).stem.replace("__", "/") for names in copies if "hooks.md" in names for name in names}


def main(checkout: Path, date: datetime.date) -> None:
    site = Site(
        Page(slug := path.stem.replace("__", "/"), f"{base}/en/{slug}", path.read_text("utf-8"))
        for folder, base in (("docs", DEFAULT_DOCS_URL), ("platform", DEFAULT_PLATFORM_URL))
        for path in (checkout / folder).glob("*.md")
    )
    facts = assemble(site, date, "bundled", DEFAULT_DOCS_URL)
    unquoted = {key: replace(fact, quote="") for key, fact in facts.facts.items()}
    links = {key: replace(fact, quote="") for key, fact in facts.citations.items()}
    vocabulary = replace(facts.vocabulary, former_pages=sorted(pages_ever(checkout) - site.pages.keys()))
    facts = replace(facts, raw_vocabulary=raw(vocabulary))
    data = encode(replace(facts, facts=unquoted, citations=links, notes=[], raw_changelog=raw({})))
    # One fact a line keeps its diffs readable.
    bundled.PATH.write_bytes(data.replace(b'"},"', b'"},\n"').replace(b']},"', b']},\n"') + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), datetime.date.fromisoformat(sys.argv[2]))
