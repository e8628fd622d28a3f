"""The permission modes."""

from verifier.facts.families.reference.listing import cell_openings, entries, listing
from verifier.facts.family import Extracted
from verifier.facts.tables import name_set, tables
from verifier.text import pattern
from verifier.upstream.pages import Site

_LANDMARKS = ("acceptEdits", "bypassPermissions", "plan")
_NAME = pattern(r"[a-z][A-Za-z]+")
_ALIAS = pattern(r"accepts `(\w+)` as an alias")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _NAME.fullmatch, "permissions", "iam")[:1]):
        return
    modes = name_set(found[0].names, found[0])
    yield "permissions.modes", modes
    pages = (
        page
        for page in site.pages.values()
        if {*_LANDMARKS} <= cell_openings(page) and _ALIAS.search(page.text)
    )
    for table in tables(pages, _NAME.fullmatch):
        rows = (mode for mode in entries([table]) if mode.name in modes.value)
        if aliases := {alias: mode.name for mode in rows for alias in _ALIAS.findall(mode.text)}:
            yield "permissions.mode_aliases", table.fact(aliases)
