"""Run every extractor over one copy of the docs."""

from msgspec import Struct

from verifier.facts.families import components, hooks, reference, statements
from verifier.facts.family import Disagreement, Family
from verifier.facts.model import Fact
from verifier.upstream.pages import Site

FAMILIES: list[Family] = [*hooks.FAMILIES, *reference.FAMILIES, *components.FAMILIES, *statements.FAMILIES]


class Extraction(Struct):
    by_family: dict[str, dict[str, Fact]]
    notes: list[str]


def extract(site: Site) -> Extraction:
    """Where a family yields a key twice, the first wins: its reference page is read first."""
    result = Extraction({}, [])
    for family in FAMILIES:
        found = result.by_family.setdefault(family.name, {})
        for item in family.extract(site):
            if isinstance(item, Disagreement):
                result.notes.append(item.text)
            else:
                found.setdefault(*item)
    return result
