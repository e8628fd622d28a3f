"""The fields of a marketplace, its entries and their sources."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.components.fields import (
    field_facts,
    field_tables,
    pages_with_cell,
    required_in,
    row_fact,
)
from verifier.facts.families.components.manifests import by_owner, field_names, manifest_tables, pages_of
from verifier.facts.families.components.wording import (
    NAME_LIST,
    named_in,
    required_version,
    statements,
)
from verifier.facts.family import Extracted, fact
from verifier.facts.tables import Table, name_set, tables_listing
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_UNDER_METADATA = pattern(rf"({NAME_LIST}) are also accepted under `metadata`")
_RESERVED = pattern(
    rf"(?:marketplaces|(?:marketplace|directory) names): ({NAME_LIST})|({NAME_LIST})(?::| is also) reserved"
)
_RESERVED_FOR_PLUGINS = pattern(r"(`[\w-]+`) for (?:built-in )?plugins")
_OPTIONAL = pattern(rf"({NAME_LIST}) are optional")
_LONGEST_WAIT = pattern(r"(?:maximum:|seconds from \d+ to) (\d+)")


def marketplace(site: Site) -> Extracted:
    pages = list(pages_with_cell(site, "owner", "strict", "github", prefer="plugin-marketplaces"))
    owners = by_owner(pages)
    yield from _also_under_metadata(owners.get("marketplace", []))
    yield from field_facts("marketplace", owners.get("marketplace", []))
    yield from _entry(
        owners.get("marketplace.entry", []), field_names(manifest_tables(site).get("plugins", []))
    )
    for table in owners.get("marketplace.owner", []):
        yield "marketplace.field.owner.required", name_set(required_in(table), table)
    yield from _sources([*pages_of(owners.get("marketplace.entry", [])), *pages])
    for page in pages_of(owners.get("marketplace", []))[:1]:
        yield from _reserved_names(page)


def _entry(found: list[Table], of_manifests: set[str]) -> Extracted:
    """An entry takes every field of a manifest. Which of them its own table repeats is no fact."""
    if found:
        yield "marketplace.entry.fields", name_set(field_names(found) | of_manifests, found[0])
    repeated = tuple(f"marketplace.entry.field.{name}." for name in of_manifests)
    yield from (each for each in field_facts("marketplace.entry", found) if not each[0].startswith(repeated))


def _also_under_metadata(found: list[Table]) -> Extracted:
    """Some copies of the docs give these fields rows, and others a sentence."""
    for page, block, said in statements(pages_of(found), "`metadata`", _UNDER_METADATA):
        nested = {f"metadata.{name}" for name in named_in(said[1])}
        yield "marketplace.fields", name_set(field_names(found) | nested, found[0])
        for name in sorted(nested):
            yield f"marketplace.field.{name}.type", fact("string", page, block, said.string)
            yield f"marketplace.field.{name}.status", fact("current", page, block, said.string)


def _sources(pages: list[Page]) -> Extracted:
    """Where a plugin is fetched from. A marketplace's own sources, in settings, are another table."""
    for table in tables_listing(pages, ("github", "url", "npm"), at_least=3):
        fields = table.column(lambda cell: cell.startswith("`") and "`repo`" in cell and len(cell) < 60)
        if fields is None or "directory" in table.names:
            continue
        yield "marketplace.source_types", name_set(table.names, table)
        said = statements([table.page], "are optional", _OPTIONAL)
        optional = {name for _, _, found in said for name in named_in(found[1])}
        for row in table.rows:
            name, spans = row.names[0], markdown.code_spans(row.others[fields])
            # The required fields come first.
            count = next((i for i, span in enumerate(spans) if i and ("?" in span or span in optional)), 1)
            known = sorted(span.rstrip("?") for span in spans)
            yield f"marketplace.source.{name}.fields", row_fact(known, table, row)
            yield f"marketplace.source.{name}.required", row_fact(sorted(spans[:count]), table, row)
            if version := next(filter(None, map(required_version, row.others)), ""):
                yield f"since.marketplace.source.{name}", row_fact(version, table, row)
        yield from _command_source(table.page)
        return


def _command_source(page: Page) -> Extracted:
    prefix = "marketplace.source.command.field"
    for block, text in _descriptions(page, "timeout"):
        if longest := _LONGEST_WAIT.search(text):
            yield f"{prefix}.timeout.maximum", fact(int(longest[1]), page, block, text)
    for block, text in _descriptions(page, "mode"):
        if len(modes := [name.strip('"') for name in named_in(text)]) > 1:
            yield f"{prefix}.mode.values", fact(modes, page, block, text)


def _descriptions(page: Page, field: str) -> Iterator[tuple[Block, str]]:
    """What a row, or an item of a list, says of a field."""
    for block in page.blocks:
        if block.kind == "item" and block.text.startswith(f"`{field}`: "):
            yield block, block.text.partition(": ")[2]
    for table in field_tables([page]):
        yield from ((table.block, row.description) for row in table.rows if field in row.names)


def _reserved_names(page: Page) -> Extracted:
    if found := list(_reserving(page)):
        names = named_in(" ".join(names for _, names in found))
        yield "marketplace.reserved_names", fact(names, page, found[0][0], found[0][0].text)


def _reserving(page: Page) -> Iterator[tuple[Block, str]]:
    for block in page.blocks:
        text = markdown.plain(block.text) if "eserved" in block.text else ""
        if listed := _RESERVED.search(text):
            yield block, " ".join([listed[1] or listed[2], *_RESERVED_FOR_PLUGINS.findall(text)])
