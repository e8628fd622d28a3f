"""The reference families' values for a few pages."""

from functools import cache

from tests.corpus import pages, site_of
from verifier.facts.extract import extract
from verifier.facts.families.reference import FAMILIES, since


def read(texts):
    """The facts, and the notes under the key `notes`."""
    found = extract(site_of(texts), [*FAMILIES, since.FAMILY])
    values = {key: fact.value for family in found.by_family.values() for key, fact in family.items()}
    return values | {"notes": found.notes}


@cache
def real(date="2026-08-22"):
    return read(pages(date))


def table(header, *rows):
    return "\n".join(
        ["", f"| {header} |", "|" + " - |" * (header.count("|") + 1), *(f"| {row} |" for row in rows), ""]
    )


def under(prefix, values):
    """The values whose key starts with `prefix.`, by the rest of their key."""
    return {key[len(prefix) + 1 :]: value for key, value in values.items() if key.startswith(prefix + ".")}
