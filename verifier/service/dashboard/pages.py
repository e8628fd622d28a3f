"""Every file of the dashboard, by its path."""

import datetime
from collections.abc import Mapping
from functools import cache
from itertools import groupby, islice
from pathlib import Path

import jinja2
from msgspec import Struct

from verifier import __version__
from verifier.facts.model import encode
from verifier.findings import SEVERITIES
from verifier.service.dashboard import filters
from verifier.service.dashboard.board import Board
from verifier.service.dashboard.listing import Listing
from verifier.text import counted

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
FEED_DAYS = 30

_ASSETS = ("style.css", "listing.js", "icon.svg")
# The board's rows for each page with a table, what they can be filtered by, and what sorted by.
_LISTINGS = {
    "claims.html": ("claims", ("repository", "owner", "state", "kind"), ("rank", "file", "owner", "age")),
    "findings.html": ("findings", ("repository", "severity", "rule"), ()),
    "changes.html": ("changes", ("family", "touching"), ()),
    "facts.html": ("fact_rows", ("family",), ()),
}
_FILES = ("index.html", *_LISTINGS, "feed.xml", "badge.svg", "report.json", "facts.json", *_ASSETS)


class Pages(Struct, frozen=True):
    board: Board
    now: datetime.datetime
    max_fetch_age: datetime.timedelta

    @property
    def fetch_is_overdue(self) -> bool:
        return self.board.fetched_at is None or self.now - self.board.fetched_at > self.max_fetch_age

    def paths(self) -> list[str]:
        return [*self.board.claim_at, *_FILES]

    def render(self, path: str, query: Mapping[str, str] | None = None) -> bytes | None:
        """With no `query`, the file for static hosting. None where there is no such file."""
        match path:
            case "report.json":
                return self.board.report_json
            case "facts.json":
                return encode(self.board.facts)
            case "badge.svg":
                return _filled(path, **self._badge())
            case "feed.xml":
                days = groupby(self.board.changes, lambda row: row.change.date)
                recent = [(day, list(rows)) for day, rows in islice(days, FEED_DAYS)]
                return _filled(path, board=self.board, days=recent)
            case _ if path in _ASSETS:
                return (Path(__file__).with_name("assets") / path).read_bytes()
        return self._page(path, query)

    def _page(self, path: str, query: Mapping[str, str] | None) -> bytes | None:
        shared = {
            "board": self.board,
            "now": None if query is None else self.now,
            "fetch_is_overdue": self.fetch_is_overdue,
            "root": "../" * path.count("/"),
            "section": path.removesuffix(".html").partition("/")[0],
        }
        if path == "index.html":
            return _filled(path, **shared)
        if path in _LISTINGS:
            rows, by, sorts = _LISTINGS[path]
            return _filled(path, listing=Listing(getattr(self.board, rows), query, by, sorts), **shared)
        if row := self.board.claim_at.get(path):
            return _filled("claim.html", row=row, **shared)
        return None

    def _badge(self) -> dict[str, str]:
        tally = self.board.tally
        if errors := tally["findings.error"]:
            return {"text": counted(errors, "error"), "colour": "#bc2438"}
        if self.fetch_is_overdue or self.board.doubts() or not self.board.repositories:
            return {"text": "unverified", "colour": "#62666c"}
        if warnings := tally["findings.warning"]:
            return {"text": counted(warnings, "warning"), "colour": "#8f6000"}
        # A copy of the badge can outlive the job that writes it, so a pass carries its date.
        return {"text": f"passed {self.board.facts.docs.date}", "colour": "#22754a"}


def _filled(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(values).lstrip().encode()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=filters.as_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= filters.FILTERS
    templates.tests["web_address"] = filters.web_address
    templates.globals |= {"policy": POLICY, "version": __version__, "severities": SEVERITIES}
    return templates
