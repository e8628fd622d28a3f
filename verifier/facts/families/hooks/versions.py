"""The releases that brought handler types and fields.

`args` and `http` mean other things elsewhere in the docs, so these keys carry the family's name.
"""

import re
from collections.abc import Mapping

from verifier.facts.family import QUOTE_LENGTH, Extracted
from verifier.facts.model import Fact
from verifier.facts.releases import changelog_page, read_releases
from verifier.text import shortened
from verifier.upstream.pages import Site


def extract(site: Site, facts: Mapping[str, Fact]) -> Extracted:
    """The oldest entry that speaks of a name dates it, but only if that entry announces it."""
    if not (changelog := changelog_page(site)):
        return
    entries = [
        (release.version, entry)
        for release in reversed(read_releases(site))
        for entry in release.entries
        if "ook" in entry
    ]
    for name, mention in _mentions(facts).items():
        version, entry = next((each for each in entries if mention.search(each[1])), ("", ""))
        if _announces(entry, mention):
            yield f"since.hooks.{name}", Fact(version, changelog.url, shortened(entry, QUOTE_LENGTH))


def _mentions(facts: Mapping[str, Fact]) -> dict[str, re.Pattern[str]]:
    def named(suffix: str) -> set[str]:
        keys = (key for key in facts if key.startswith("hooks.handler") and key.endswith(suffix))
        return {name for key in keys for name in facts[key].value}

    optional = {name: rf"`{re.escape(name)}[`:]" for name in named(".fields") - named(".required")}
    types = {
        name: rf'(?i)type: "{re.escape(name)}"|\b{re.escape(name)}(?:-based)? (?:stop )?hooks\b'
        for name in named("_types")
    }
    return {name: re.compile(source) for name, source in sorted((optional | types).items())}


def _announces(entry: str, mention: re.Pattern[str]) -> bool:
    found = mention.search(entry)
    lead = entry[: found.start()].split() if found else []
    is_added = lead[:1] == ["Added"] and len(lead) <= 3 and "input" not in entry
    return is_added or entry.startswith("Hooks can now")
