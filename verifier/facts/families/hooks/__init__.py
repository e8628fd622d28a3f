"""What the hooks reference says: events, handlers, matchers, input and output."""

from verifier.facts.families.hooks import events, handlers, inputs, matchers, outputs
from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Extracted, Family
from verifier.upstream.pages import Site


def _extract(site: Site) -> Extracted:
    reference = Reference(site)
    if reference.events:
        for part in (events, handlers, matchers, inputs, outputs):
            yield from part.extract(reference)


FAMILIES: list[Family] = [Family("hooks", _extract, core_sets=("hooks.events", "hooks.handler_types"))]
