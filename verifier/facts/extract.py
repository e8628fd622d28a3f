"""Run every extractor over one copy of the docs."""

from collections import ChainMap
from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from verifier.facts.families import components, constraints, hooks, permissions, reference, statements
from verifier.facts.families.reference import since
from verifier.facts.family import Disagreement, Family
from verifier.facts.model import Fact
from verifier.upstream.pages import Site

FAMILIES: list[Family] = [
    *hooks.FAMILIES,
    *reference.FAMILIES,
    *components.FAMILIES,
    statements.FAMILY,
    permissions.FAMILY,
    constraints.FAMILY,
    since.FAMILY,
]


class Extraction(Struct):
    by_family: dict[str, dict[str, Fact]]
    notes: list[str]


def extract(site: Site, families: Sequence[Family] = FAMILIES) -> Extraction:
    """Where a family yields a key twice, the first wins: its reference page is read first."""
    result = Extraction({}, [])
    for family in families:
        derived = family.derive(site, dict(ChainMap(*result.by_family.values()))) if family.derive else ()
        found = result.by_family.setdefault(family.name, {})
        for item in chain(family.extract(site), derived):
            if isinstance(item, Disagreement):
                result.notes.append(item.text)
            else:
                found.setdefault(*item)
    return result
