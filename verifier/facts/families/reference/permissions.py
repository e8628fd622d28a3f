"""The permission modes."""

from verifier.facts.families.reference.listing import entries, listing, name_set
from verifier.facts.family import Extracted, fact
from verifier.text import pattern
from verifier.upstream.pages import Site

_LANDMARKS = ("acceptEdits", "bypassPermissions", "plan")
_NAME = pattern(r"[a-z][A-Za-z]+")
_ALIAS = pattern(r"accepts `(\w+)` as an alias")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _NAME.fullmatch, "permissions", "iam")[:1]):
        return
    modes = entries(found)
    yield "permissions.modes", name_set((mode.name for mode in modes), found[0])
    if aliases := {alias: mode.name for mode in modes for alias in _ALIAS.findall(mode.text)}:
        yield "permissions.mode_aliases", fact(aliases, found[0].page, found[0].block)
