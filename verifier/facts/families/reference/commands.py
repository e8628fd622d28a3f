"""The slash commands."""

from msgspec.structs import replace

from verifier.facts.families.reference.listing import entries, listing
from verifier.facts.families.reference.wording import status_facts
from verifier.facts.family import Extracted
from verifier.facts.tables import name_set
from verifier.text import pattern
from verifier.upstream.pages import Site

_LANDMARKS = (
    "/clear",
    "/compact",
    "/config",
    "/doctor",
    "/help",
    "/init",
    "/login",
    "/logout",
    "/memory",
    "/model",
    "/status",
)
_NAME = pattern(r"/[a-z][\w-]*")
_ALIASES = pattern(r"(?:Alias(?:es)?:|Also (?:available|invocable) as) ((?:`/[\w-]+`(?:,? (?:and |or )?)?)+)")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _NAME.match, "commands")):
        return
    listed = [replace(entry, name=_NAME.findall(entry.name)[0]) for entry in entries(found)]
    listed += [
        replace(entry, name=alias)
        for entry in listed
        for aliases in _ALIASES.findall(entry.text)
        for alias in _NAME.findall(aliases)
    ]
    yield "commands.names", name_set((entry.name for entry in listed), found[0])
    for entry in listed:
        yield from status_facts(f"commands.{entry.name}", entry)
