"""What the hooks reference says: events, handlers, matchers, input and output."""

from verifier.facts.families.hooks import effects, events, handlers, inputs, matchers, outputs, versions
from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Extracted, Family
from verifier.upstream.pages import Site


def _extract(site: Site) -> Extracted:
    reference = Reference(site)
    if not reference.events:
        return
    parts = (events, handlers, matchers, inputs, outputs, effects)
    found = [item for part in parts for item in part.extract(reference)]
    yield from found
    yield from versions.extract(site, dict(item for item in reversed(found) if isinstance(item, tuple)))


FAMILIES: list[Family] = [Family("hooks", _extract, core_sets=("hooks.events", "hooks.handler_types"))]
