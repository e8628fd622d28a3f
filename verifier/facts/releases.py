"""The releases of Claude Code, from the changelog."""

import datetime

from msgspec import Struct

from verifier.text import pattern
from verifier.upstream.pages import Site

_VERSION = pattern(r"(?:\*\*)?(\d+\.\d+\.\d+)(?:\*\*)?")
_DATE = pattern(r"[A-Z][a-z]+ \d{1,2}, \d{4}")


class Release(Struct):
    version: str
    date: datetime.date | None
    entries: list[str]


def read_releases(site: Site) -> list[Release]:
    """Newest first."""
    releases: list[Release] = []
    for block in site.pages["changelog"].blocks if "changelog" in site.pages else ():
        if block.kind == "item" and releases:
            releases[-1].entries.append(block.text)
        elif version := _VERSION.fullmatch(block.text):
            releases.append(Release(version[1], None, []))
        elif releases and _DATE.fullmatch(block.text):
            releases[-1].date = datetime.datetime.strptime(block.text, "%B %d, %Y").date()
    return releases
