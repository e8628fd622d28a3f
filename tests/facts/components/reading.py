"""The component families' values for some pages."""

from functools import cache

from tests.corpus import pages, site_of
from verifier.facts.extract import extract
from verifier.facts.families.components import FAMILIES


def read(texts):
    found = extract(site_of(texts), FAMILIES)
    return {key: fact.value for family in found.by_family.values() for key, fact in family.items()}


@cache
def real(date="2026-08-22"):
    return read(pages(date))


def picked(values, expected):
    return {key: values.get(key) for key in expected}
