"""The files and folders that Claude Code reads its configuration from."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.components.fields import pages_with_cell
from verifier.facts.families.components.wording import stated
from verifier.facts.family import Extracted
from verifier.facts.tables import Row, name_set, tables_listing
from verifier.facts.wording import NUMBER, number_of
from verifier.text import pattern
from verifier.upstream.pages import Site

_IMPORT_HOPS = pattern(rf"depth of ({NUMBER}) hops")


def memory(site: Site) -> Extracted:
    pages = site.holding(" hops", "@path", prefer="memory")
    yield from stated("memory.import_hops", pages, " hops", _IMPORT_HOPS, number_of)


def paths(site: Site) -> Extracted:
    pages = pages_with_cell(site, r"keybindings\.json", prefer="claude-directory")
    for table in tables_listing(pages, ("CLAUDE.md", "settings.json", "keybindings.json"), at_least=3):
        scope = table.column(lambda cell: cell.lower().startswith(("project", "global")) and len(cell) < 30)
        if scope is not None:
            yield "paths.config", name_set((p for row in table.rows for p in _places(row, scope)), table)
            return


def _places(row: Row, scope: int) -> Iterator[str]:
    """A row's paths, from the project's root or from `~`. Dot files and CLAUDE.md lie at the root."""
    name, scopes = row.names[0], markdown.plain(row.others[scope]).lower()
    if name.startswith((".", "~")):
        yield name
        return
    if name.startswith("CLAUDE"):
        yield name
    if "project" in scopes:
        yield f".claude/{name}"
    if "global" in scopes:
        yield f"~/.claude/{name}"
