"""The fields of plugin manifests and marketplaces."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.components.fields import (
    field_facts,
    field_tables,
    names_fact,
    pages_with_cell,
    required_in,
    row_fact,
)
from verifier.facts.families.components.wording import (
    NAME_LIST,
    named_in,
    required_version,
    stated,
    statements,
)
from verifier.facts.family import Extracted, fact
from verifier.facts.tables import Table, tables_listing
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

# The first of these that a table lists in full says which object its fields belong to.
_LANDMARKS = (
    ({"owner", "plugins"}, "marketplace"),
    ({"metadata.pluginRoot"}, "marketplace"),
    ({"name", "source"}, "marketplace.entry"),
    ({"category", "strict"}, "marketplace.entry"),
    ({"name", "email"}, "marketplace.owner"),
    ({"homepage", "keywords"}, "plugins"),
    ({"type", "title"}, "plugins.option"),
    ({"extensionToLanguage"}, "plugins.lsp"),
    ({"initializationOptions"}, "plugins.lsp"),
    ({"name", "command", "description"}, "plugins.monitor"),
)
_REPLACING = pattern(rf"Replaces the default: ({NAME_LIST})")
_ROOT_SETTINGS = pattern(
    rf"Only (?:the )?({NAME_LIST}) (?:keys? (?:is|are) (?:\w+ )?supported|takes? effect)"
)
_UNDER_METADATA = pattern(rf"({NAME_LIST}) are also accepted under `metadata`")
_DOT_SINCE = pattern(r'Before v([\d.]+\d), `"\."` failed')
_RESERVED = pattern(rf"(?:marketplaces|(?:marketplace|directory) names): ({NAME_LIST})")


def plugins(site: Site) -> Extracted:
    owners = _by_owner(
        list(
            pages_with_cell(
                site, "keywords", "extensionToLanguage", "lspServers", "sensitive", prefer="plugins-reference"
            )
        )
    )
    for prefix in ("plugins", "plugins.option", "plugins.lsp", "plugins.monitor"):
        yield from field_facts(prefix, owners.get(prefix, []))
    for table in owners.get("plugins", []):
        for holder in {name.partition(".")[0] for name in table.names if "." in name}:
            yield f"plugins.field.{holder}.type", fact("object", table.page, table.block)
    pages = _pages_of(owners.get("plugins", []))
    yield from stated("plugins.replacing_fields", pages, "Replaces", _REPLACING)
    yield from stated("plugins.settings_keys", pages, "subagentStatusLine", _ROOT_SETTINGS)
    yield from stated("since.plugins.dot_path", pages, '`"."`', _DOT_SINCE, str)


def marketplace(site: Site) -> Extracted:
    pages = list(pages_with_cell(site, "owner", "strict", "github", prefer="plugin-marketplaces"))
    owners = _by_owner(pages)
    yield from _also_under_metadata(owners.get("marketplace", []))
    for prefix in ("marketplace", "marketplace.entry"):
        yield from field_facts(prefix, owners.get(prefix, []))
    for table in owners.get("marketplace.owner", []):
        yield "marketplace.field.owner.required", names_fact(required_in(table), table)
    yield from _sources([*_pages_of(owners.get("marketplace.entry", [])), *pages])
    for page in _pages_of(owners.get("marketplace", []))[:1]:
        yield from _reserved_names(page)


def _also_under_metadata(found: list[Table]) -> Extracted:
    """Some copies of the docs give these fields rows, and others a sentence."""
    for page, block, said in statements(_pages_of(found), "`metadata`", _UNDER_METADATA):
        nested = {f"metadata.{name}" for name in named_in(said[1])}
        yield "marketplace.fields", names_fact(_names(found) | nested, found[0])
        for name in sorted(nested):
            yield f"marketplace.field.{name}.type", fact("string", page, block, said.string)
            yield f"marketplace.field.{name}.status", fact("current", page, block, said.string)


def _pages_of(found: list[Table]) -> list[Page]:
    return list(dict.fromkeys(table.page for table in found))


def _by_owner(pages: list[Page]) -> dict[str, list[Table]]:
    """The page with most fields is the reference. Another adds to it only where it repeats none of them."""
    candidates = [(owner, found) for page in pages for owner, found in _owners_on(page).items()]
    owners: dict[str, list[Table]] = {}
    for owner, found in sorted(candidates, key=lambda candidate: -len(_names(candidate[1]))):
        if _names(found).isdisjoint(_names(owners.setdefault(owner, []))):
            owners[owner] += found
    return owners


def _names(found: list[Table]) -> set[str]:
    return {name for table in found for name in table.names}


def _owners_on(page: Page) -> dict[str, list[Table]]:
    found = list(field_tables([page]))
    marked = [next((owner for marks, owner in _LANDMARKS if marks <= set(t.names)), "") for t in found]
    owners: dict[str, list[Table]] = {}
    for index, table in enumerate(found):
        if owner := marked[index] or _by_neighbours(set(table.names), marked[:index], marked[index + 1 :]):
            owners.setdefault(owner, []).append(table)
    return owners


def _by_neighbours(names: set[str], before: list[str], after: list[str]) -> str:
    """The owner of a table that holds one part of a schema: its name, its paths or its options."""
    if names == {"name"}:
        return after[0] if after else ""
    if {"commands", "agents"} <= names and "mcpServers" in names:
        return "marketplace.entry" if before[-1:] == ["marketplace.entry"] else "plugins"
    return "plugins.monitor" if "when" in names and before[-1:] == ["plugins.monitor"] else ""


def _sources(pages: list[Page]) -> Extracted:
    """Where a plugin is fetched from. A marketplace's own sources, in settings, are another table."""
    for table in tables_listing(pages, ("github", "url", "npm"), at_least=3):
        fields = table.column(lambda cell: cell.startswith("`") and "`repo`" in cell and len(cell) < 60)
        if fields is None or "directory" in table.names:
            continue
        yield "marketplace.source_types", names_fact(table.names, table)
        marks_optional = any("?" in row.others[fields] for row in table.rows)
        for row in table.rows:
            name, spans = row.names[0], markdown.code_spans(row.others[fields])
            required = [span for span in spans if "?" not in span] if marks_optional else spans[:1]
            known = sorted(span.rstrip("?") for span in spans)
            yield f"marketplace.source.{name}.fields", row_fact(known, table, row)
            yield f"marketplace.source.{name}.required", row_fact(sorted(required), table, row)
            if version := next(filter(None, map(required_version, row.others)), ""):
                yield f"since.marketplace.source.{name}", row_fact(version, table, row)
        return


def _reserved_names(page: Page) -> Extracted:
    found = list(_reserving(page))
    if found:
        names = named_in(" ".join(names for _, names in found))
        yield "marketplace.reserved_names", fact(names, page, found[0][0], found[0][0].text)


def _reserving(page: Page) -> Iterator[tuple[Block, str]]:
    for block in page.blocks:
        if "eserved" in block.text and (listed := _RESERVED.search(markdown.plain(block.text))):
            yield block, listed[1]
