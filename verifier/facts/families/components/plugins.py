"""The fields of a plugin's manifest."""

from verifier.facts.families.components.fields import (
    field_facts,
)
from verifier.facts.families.components.manifests import field_names, manifest_tables, pages_of
from verifier.facts.families.components.wording import (
    NAME_LIST,
    stated,
)
from verifier.facts.family import Extracted
from verifier.text import pattern
from verifier.upstream.pages import Site

_REPLACING = pattern(rf"Replaces the default: ({NAME_LIST})")
_ROOT_SETTINGS = pattern(
    rf"Only (?:the )?({NAME_LIST}) (?:keys? (?:is|are) (?:\w+ )?supported|takes? effect)"
)
_DOT_SINCE = pattern(r'Before v([\d.]+\d), `"\."` failed')


def plugins(site: Site) -> Extracted:
    owners = manifest_tables(site)
    for prefix in ("plugins", "plugins.option", "plugins.lsp", "plugins.monitor"):
        yield from field_facts(prefix, owners.get(prefix, []))
    # An entry's rows describe the same fields, and only they may say which members are required.
    members = {f"plugins.field.{name}.required" for name in field_names(owners.get("plugins", []))}
    yield from (
        each for each in field_facts("plugins", owners.get("marketplace.entry", [])) if each[0] in members
    )
    for table in owners.get("plugins", []):
        for holder in {name.partition(".")[0] for name in table.names if "." in name}:
            yield f"plugins.field.{holder}.type", table.fact("object")
    pages = pages_of(owners.get("plugins", []))
    yield from stated("plugins.replacing_fields", pages, "Replaces", _REPLACING)
    yield from stated("plugins.settings_keys", pages, "subagentStatusLine", _ROOT_SETTINGS)
    yield from stated("since.plugins.dot_path", pages, '`"."`', _DOT_SINCE, str)
