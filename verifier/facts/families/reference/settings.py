"""The settings keys: an index with a section for each key, or in older docs plain tables."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from verifier.facts.families.reference.listing import Entry, entries, listing
from verifier.facts.families.reference.setting_sections import (
    KEY,
    borrowed_scopes,
    decoded,
    other_names,
    scopes,
    section_facts,
    sections,
)
from verifier.facts.families.reference.wording import closed_values, stated_default, status_facts
from verifier.facts.family import Disagreement, Extracted
from verifier.facts.model import Fact
from verifier.facts.tables import Table, tables
from verifier.text import pattern
from verifier.upstream.pages import Site

_LANDMARKS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "cleanupPeriodDays",
    "env",
    "forceLoginMethod",
    "includeCoAuthoredBy",
    "outputStyle",
    "permissions",
    "statusLine",
)
# The older sub-tables leave out their keys' parent. A member that each has always had tells which it is.
_PARENTS = {"permissions": "additionalDirectories", "sandbox": "excludedCommands", "attribution": "commit"}
_MANAGED_ONLY = pattern(r"\((?:Managed|Enterprise)(?: settings)? only\)")


def extract(site: Site) -> Extracted:
    found = listing(site, _LANDMARKS, KEY.fullmatch, "settings-reference", "settings")
    described = sections(site)
    if not found and not described:
        return
    indexed = bool(described) or found[0].column(scopes) is not None
    listed = {entry.name: entry for entry in entries(found)} if indexed else _tabled(found)
    listed |= {section.entry.name: section.entry for section in described if section.entry.name not in listed}
    first = next(iter(listed.values()))
    yield "settings.keys", Fact(sorted(listed), first.page.link(first.block))
    if aliases := {name: section.entry.name for section in described for name in other_names(section)}:
        yield "settings.aliases", Fact(dict(sorted(aliases.items())), first.page.url)

    facts: dict[str, Fact] = {}
    for key, value in chain(*map(section_facts, described), borrowed_scopes(described), _statuses(listed)):
        # Either the section or the row may be the one to say that a key is no longer current.
        if key not in facts or (key.endswith(".status") and facts[key].value == "current" != value.value):
            facts[key] = value
    yield from _with_listed_members(facts, listed)
    yield from _scopes_in_index(found, facts) if indexed else _from_rows(listed)


def _statuses(listed: dict[str, Entry]) -> Iterator[tuple[str, Fact]]:
    for name, entry in listed.items():
        yield from status_facts(f"settings.{name}", entry)


def _scopes_in_index(found: list[Table], facts: dict[str, Fact]) -> Extracted:
    """They count for a key whose own section gives none."""
    for table in found:
        column = table.column(scopes)
        for row in table.rows:
            if column is not None and (scope := scopes(row.others[column])):
                key = f"settings.{row.names[0]}.scope"
                yield key, table.fact(scope, row.others[column])
                if key in facts and facts[key].value != scope:
                    yield Disagreement(f"the index and the entry of `{row.names[0]}` give different scopes")


def _tabled(found: list[Table]) -> dict[str, Entry]:
    listed: dict[str, Entry] = {}
    page = found[0].page
    beside = [table for table in tables([page], KEY.fullmatch) if _parent(table)]
    for table in [*found, *beside]:
        for entry in entries([table]):
            name = _parent(table) + entry.name
            listed.setdefault(name, replace(entry, name=name))
    for block in page.blocks:
        if (
            block.kind == "heading"
            and block.text.startswith("`")
            and KEY.fullmatch(name := block.text.strip("`"))
        ):
            listed.setdefault(name, Entry(name, "", page, block))
    # `sandbox` has a section but no row. A parent of just one key is only part of that key's name.
    families = Counter(parent for name in listed for parent in _parents(name))
    for entry in list(listed.values()):
        for parent in _parents(entry.name):
            if families[parent] > 1:
                listed.setdefault(parent, replace(entry, name=parent, text=""))
    return listed


def _parent(table: Table) -> str:
    return next((f"{parent}." for parent, member in _PARENTS.items() if member in table.names), "")


def _parents(key: str) -> Iterator[str]:
    while key := key.rpartition(".")[0]:
        yield key


def _from_rows(listed: dict[str, Entry]) -> Extracted:
    for name, entry in listed.items():
        if _MANAGED_ONLY.match(entry.text):
            yield f"settings.{name}.scope", entry.fact(["managed"])
        elif entry.block.rows and entry.block.heading and "global config" in entry.block.heading.text.lower():
            yield f"settings.{name}.scope", entry.fact(["global-config"])
        for values, sentence in closed_values(entry.text):
            yield f"settings.{name}.values", entry.fact(values, sentence)
        for default, _, sentence in stated_default(entry.text):
            yield f"settings.{name}.default", entry.fact(decoded(default), sentence)


def _with_listed_members(facts: dict[str, Fact], listed: dict[str, Entry]) -> Extracted:
    """An object's members include those with an entry of their own."""
    members: dict[str, Fact] = {key: value for key, value in facts.items() if key.endswith(".members")}
    for name, entry in listed.items():
        for parent in _parents(name):
            if _lists_every_member(parent, facts, listed):
                known = members.get(f"settings.{parent}.members") or entry.fact([], " ")
                child = name[len(parent) + 1 :].partition(".")[0]
                members[f"settings.{parent}.members"] = replace(known, value=[*known.value, child])
    yield from ((key, replace(value, value=sorted({*value.value}))) for key, value in members.items())
    yield from facts.items()


def _lists_every_member(parent: str, facts: dict[str, Fact], listed: dict[str, Entry]) -> bool:
    if own := facts.get(f"settings.{parent}.type"):
        return "object" in own.value and f"settings.{parent}.*.type" not in facts
    # A plain row may name more members in its description than have rows of their own.
    return parent in _PARENTS or parent not in listed or not listed[parent].text
