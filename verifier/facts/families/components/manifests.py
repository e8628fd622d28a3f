"""Tell which object each table of fields describes: a manifest, a marketplace, or a part of one."""

from verifier.facts.families.components.fields import field_tables, pages_with_cell
from verifier.facts.tables import Table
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


def manifest_tables(site: Site) -> dict[str, list[Table]]:
    cells = ("keywords", "extensionToLanguage", "lspServers", "sensitive")
    return by_owner(list(pages_with_cell(site, *cells, prefer="plugins-reference")))


def by_owner(pages: list[Page]) -> dict[str, list[Table]]:
    """The page with most fields is the reference. Another adds to it only where it repeats none of them."""
    candidates = [(owner, found) for page in pages for owner, found in _owners_on(page).items()]
    owners: dict[str, list[Table]] = {}
    for owner, found in sorted(candidates, key=lambda candidate: -len(field_names(candidate[1]))):
        if field_names(found).isdisjoint(field_names(owners.setdefault(owner, []))):
            owners[owner] += found
    return owners


def pages_of(found: list[Table]) -> list[Page]:
    return list(dict.fromkeys(table.page for table in found))


def field_names(found: list[Table]) -> set[str]:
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
