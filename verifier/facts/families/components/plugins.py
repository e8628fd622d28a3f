"""The fields of plugin manifests and marketplaces."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.components.fields import (
    field_facts,
    field_tables,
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
from verifier.facts.tables import Table, name_set, tables_listing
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
_RESERVED = pattern(
    rf"(?:marketplaces|(?:marketplace|directory) names): ({NAME_LIST})|({NAME_LIST})(?::| is also) reserved"
)
_RESERVED_FOR_PLUGINS = pattern(r"(`[\w-]+`) for (?:built-in )?plugins")
_OPTIONAL = pattern(rf"({NAME_LIST}) are optional")
_LONGEST_WAIT = pattern(r"(?:maximum:|seconds from \d+ to) (\d+)")


def _manifest_tables(site: Site) -> dict[str, list[Table]]:
    cells = ("keywords", "extensionToLanguage", "lspServers", "sensitive")
    return _by_owner(list(pages_with_cell(site, *cells, prefer="plugins-reference")))


def plugins(site: Site) -> Extracted:
    owners = _manifest_tables(site)
    for prefix in ("plugins", "plugins.option", "plugins.lsp", "plugins.monitor"):
        yield from field_facts(prefix, owners.get(prefix, []))
    # An entry's rows describe the same fields, and only they may say which members are required.
    members = {f"plugins.field.{name}.required" for name in _names(owners.get("plugins", []))}
    yield from (
        each for each in field_facts("plugins", owners.get("marketplace.entry", [])) if each[0] in members
    )
    for table in owners.get("plugins", []):
        for holder in {name.partition(".")[0] for name in table.names if "." in name}:
            yield f"plugins.field.{holder}.type", table.fact("object")
    pages = _pages_of(owners.get("plugins", []))
    yield from stated("plugins.replacing_fields", pages, "Replaces", _REPLACING)
    yield from stated("plugins.settings_keys", pages, "subagentStatusLine", _ROOT_SETTINGS)
    yield from stated("since.plugins.dot_path", pages, '`"."`', _DOT_SINCE, str)


def marketplace(site: Site) -> Extracted:
    pages = list(pages_with_cell(site, "owner", "strict", "github", prefer="plugin-marketplaces"))
    owners = _by_owner(pages)
    yield from _also_under_metadata(owners.get("marketplace", []))
    yield from field_facts("marketplace", owners.get("marketplace", []))
    yield from _entry(owners.get("marketplace.entry", []), _names(_manifest_tables(site).get("plugins", [])))
    for table in owners.get("marketplace.owner", []):
        yield "marketplace.field.owner.required", name_set(required_in(table), table)
    yield from _sources([*_pages_of(owners.get("marketplace.entry", [])), *pages])
    for page in _pages_of(owners.get("marketplace", []))[:1]:
        yield from _reserved_names(page)


def _entry(found: list[Table], of_manifests: set[str]) -> Extracted:
    """An entry takes every field of a manifest. Which of them its own table repeats is no fact."""
    if found:
        yield "marketplace.entry.fields", name_set(_names(found) | of_manifests, found[0])
    repeated = tuple(f"marketplace.entry.field.{name}." for name in of_manifests)
    yield from (each for each in field_facts("marketplace.entry", found) if not each[0].startswith(repeated))


def _also_under_metadata(found: list[Table]) -> Extracted:
    """Some copies of the docs give these fields rows, and others a sentence."""
    for page, block, said in statements(_pages_of(found), "`metadata`", _UNDER_METADATA):
        nested = {f"metadata.{name}" for name in named_in(said[1])}
        yield "marketplace.fields", name_set(_names(found) | nested, found[0])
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
    found = list(_reserving(page))
    if found:
        names = named_in(" ".join(names for _, names in found))
        yield "marketplace.reserved_names", fact(names, page, found[0][0], found[0][0].text)


def _reserving(page: Page) -> Iterator[tuple[Block, str]]:
    for block in page.blocks:
        text = markdown.plain(block.text) if "eserved" in block.text else ""
        if listed := _RESERVED.search(text):
            yield block, " ".join([listed[1] or listed[2], *_RESERVED_FOR_PLUGINS.findall(text)])
