"""Model ids, with their names and their retirement."""

from collections.abc import Iterator

from verifier.facts.families.reference.listing import Entry
from verifier.facts.model import Fact
from verifier.facts.releases import written_date
from verifier.facts.tables import shown
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_ID = pattern(r"claude-[a-z0-9]+(?:[.-][a-z0-9]+)*")
_ID_CELL = pattern(r"\| `?claude-\w+-\d")
_ID_PARTS = pattern(r"claude-(?:([a-z]+)-)?(\d(?:[.-]\d{1,2})?)(?:-([a-z]+))?(?:-\d{8})?")
_STATES = {"active": "current", "legacy": "current", "deprecated": "deprecated", "retired": "removed"}


def extract(site: Site) -> Iterator[tuple[str, Fact]]:
    pages = [page for page in site.pages.values() if _ID_CELL.search(page.text) and "etire" in page.text]
    known: dict[str, dict[str, Fact]] = {}
    for entry, attribute, value in (item for page in pages for item in _retirements(page)):
        known.setdefault(entry.name, {}).setdefault(attribute, entry.fact(value))
    for entry in (entry for page in site.holding("API ID", "claude-") for entry in _offered(page)):
        # An undated alias shares the fate of its dated id.
        dated = (facts for name, facts in known.items() if name[: -len("-YYYYMMDD")] == entry.name)
        known.setdefault(entry.name, next(dated, {"status": entry.fact("current")}))
    for model_id, facts in known.items():
        yield from ((f"models.id.{model_id}.{attribute}", found) for attribute, found in facts.items())
        if name := _display_name(model_id):
            yield f"models.id.{model_id}.name", Fact(name, facts["status"].url)
    if known:
        yield "models.ids", Fact(sorted(known), next(iter(known.values()))["status"].url)


def _display_name(model_id: str) -> str:
    """`Sonnet 4.5` for `claude-sonnet-4-5-20250929`, and `Haiku 3.5` for `claude-3-5-haiku-20241022`."""
    parts = _ID_PARTS.fullmatch(model_id)
    if not parts:
        return ""
    return f"{(parts[1] or parts[3] or 'claude').title()} {parts[2].removesuffix('-0').replace('-', '.')}"


def _retirements(page: Page) -> Iterator[tuple[Entry, str, str]]:
    """The table of states, then the history, which alone lists the models retired long ago."""
    rows = [
        (Entry(ids[0], " | ".join(cells), page, block), cells, ids)
        for block in page.blocks
        for cells in _in_column_order(block)
        if (ids := [cell for cell in cells if _ID.fullmatch(cell)]) and _dates(cells) + _states(cells)
    ]
    stated = {entry.name for entry, cells, _ in rows if _states(cells)}
    # The page has no date of its own, but a deprecation that it announces has happened.
    past = [_dates(cells) for _, cells, _ in rows if "removed" in _states(cells)]
    past += [sorted(_dates(cells))[:1] for _, cells, _ in rows if "deprecated" in _states(cells)]
    at_least_today = max((day for days in past for day in days), default="")
    for entry, cells, ids in rows:
        states, dates = _states(cells), _dates(cells)
        if states:
            yield entry, "status", states[0]
        elif entry.name not in stated:
            yield entry, "status", "removed" if max(dates) <= at_least_today else "deprecated"
        if dates and states != ["current"] and len(dates) > bool(states):
            yield entry, "retires", max(dates)
        if len(ids) > 1:
            yield entry, "replacement", ids[1]


def _in_column_order(block: Block) -> list[list[str]]:
    """The body rows of a table of models, with a column of replacements last."""
    if not block.rows or "claude-" not in block.text:
        return []
    order = sorted(range(len(block.rows[0])), key=lambda i: "replace" in block.rows[0][i].text.lower())
    return [[shown(row[i].text).strip("`") for i in order] for row in block.rows[1:]]


def _states(cells: list[str]) -> list[str]:
    return [_STATES[cell.lower()] for cell in cells if cell.lower() in _STATES]


def _dates(cells: list[str]) -> list[str]:
    """Firm dates only: "Not sooner than ..." is none."""
    return [day.isoformat() for cell in cells if cell[-1:].isdigit() and (day := written_date(cell))]


def _offered(page: Page) -> Iterator[Entry]:
    """The overview's rows of API ids and of their undated aliases."""
    for block in page.blocks:
        for cells in _in_column_order(block):
            if any("API" in cell for cell in cells):
                yield from (Entry(name, "", page, block) for name in filter(_ID_PARTS.fullmatch, cells))
