"""Model aliases, effort levels, and model ids with their retirement."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.reference.listing import Entry, entries, listing
from verifier.facts.families.reference.wording import sentences
from verifier.facts.family import Extracted, fact
from verifier.facts.model import Fact
from verifier.facts.releases import written_date
from verifier.facts.tables import Table, name_set, shown
from verifier.facts.wording import VERSION
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_MODEL_NAME = r"[A-Z][a-z]+ \d(?:\.\d{1,2})?(?!\w|\.\d)"

_LANDMARKS = ("sonnet", "opus", "haiku", "opusplan", "sonnet[1m]")
_ALIAS = pattern(r"[a-z]+(?:\[\w+\])?")
_MODEL = pattern(_MODEL_NAME)
_RESOLVES = pattern(rf"`(\w+)`(?: alias)? resolves to (?:Claude )?({_MODEL_NAME})")
_ELSEWHERE = pattern(rf"and to ({_MODEL_NAME}) (?:everywhere else|elsewhere|otherwise)")
_REQUIRES = pattern(
    rf"(?:^|(?<=\. )|(?<=, and ))({_MODEL_NAME}) requires (?:Claude Code )?v{VERSION} or later"
    rf"|Use v{VERSION} or later with ({_MODEL_NAME})"
)
_OTHER_CASE = pattern(r"^(?:Before|Through|On (?!the Anthropic API)|No effect|If|When|Where)\b")
_ID = pattern(r"claude-[a-z0-9]+(?:[.-][a-z0-9]+)*")
_ID_CELL = pattern(r"\| `?claude-\w+-\d")
_ID_PARTS = pattern(r"claude-(?:([a-z]+)-)?(\d(?:[.-]\d{1,2})?)(?:-([a-z]+))?(?:-\d{8})?")
_STATES = {"active": "current", "legacy": "current", "deprecated": "deprecated", "retired": "removed"}


def extract(site: Site) -> Extracted:
    ids = dict(_ids(site))
    if found := listing(site, _LANDMARKS, _ALIAS.fullmatch, "model-config")[:1]:
        aliases = entries(found)
        yield "models.aliases", name_set((alias.name for alias in aliases), found[0])
        yield from _targets(site, found[0], aliases)
        yield from _only_models(aliases, ids)
        yield from _effort_levels(site, found[0].page)
    yield from ids.items()


def requirements(site: Site) -> Extracted:
    """`since.Opus 5`: the release that a model needs."""
    for table in listing(site, _LANDMARKS, _ALIAS.fullmatch, "model-config")[:1]:
        for block in table.page.blocks:
            for found in _REQUIRES.finditer(block.text) if " or later" in block.text else ():
                model, version = found[1] or found[4], found[2] or found[3]
                if model.split()[0].lower() in table.names:
                    yield f"since.{model}", fact(version, table.page, block, found[0])


def _targets(site: Site, table: Table, aliases: list[Entry]) -> Extracted:
    """What each alias means on the Anthropic API. The provider table wins, then prose, then its row."""
    names = {alias.name for alias in aliases}
    for page in site.holding("| Anthropic API", "| `sonnet`", prefer=table.page.slug):
        for block in page.blocks:
            yield from _provider_row(page, block, names)
    for block in markdown.section(table.page.blocks, table.block.heading) if table.block.heading else ():
        for sentence in sentences(shown(block.text)) if block.kind != "table" else ():
            for name, model in () if _OTHER_CASE.match(sentence) else _RESOLVES.findall(sentence):
                usual = _ELSEWHERE.search(sentence)
                if name in names and model.lower().startswith(name):
                    yield (
                        f"models.alias.{name}",
                        fact(usual[1] if usual else model, table.page, block, sentence),
                    )
    for alias in aliases:
        for model in _MODEL.findall(sentences(alias.text)[0]):
            if model.lower().startswith(alias.name):
                yield f"models.alias.{alias.name}", alias.fact(model)


def _only_models(aliases: list[Entry], ids: dict[str, Fact]) -> Extracted:
    """An alias whose family has just one model that is not on its way out can mean no other."""
    current = {
        name.value: name
        for key, name in ids.items()
        if key.endswith(".name") and ids[key.removesuffix("name") + "status"].value == "current"
    }
    for alias in aliases:
        family = [name for model, name in current.items() if model.lower().startswith(f"{alias.name} ")]
        if len(family) == 1:
            yield f"models.alias.{alias.name}", Fact(family[0].value, family[0].url)


def _provider_row(page: Page, block: Block, aliases: set[str]) -> Extracted:
    if "Anthropic API" not in block.text:
        return
    for row in block.rows[1:]:
        cells = [shown(cell.text) for cell in row]
        if any(cell.startswith("Anthropic API") for cell in cells):
            for title, cell in zip(block.rows[0], cells, strict=False):
                name = shown(title.text).strip("`").lower()
                if name in aliases and (model := _MODEL.search(cell)):
                    yield f"models.alias.{name}", fact(model[0], page, block, " | ".join(cells))


def _effort_levels(site: Site, reference: Page) -> Extracted:
    """The levels that some model supports, from the table of models."""
    pages = (
        page for page in site.holding("| `low`, `medium`", prefer=reference.slug) if "ffort" in page.text
    )
    for page in pages:
        for block in page.blocks:
            cells = [cell.text for row in block.rows for cell in row if cell.text.startswith("`low`, ")]
            if cells and _MODEL.search(block.text):
                levels = dict.fromkeys(level for cell in cells for level in markdown.code_spans(cell))
                yield "models.effort_levels", fact(list(levels), page, block)
                return


def _ids(site: Site) -> Iterator[tuple[str, Fact]]:
    pages = [page for page in site.pages.values() if _ID_CELL.search(page.text) and "etire" in page.text]
    known: dict[str, dict[str, Fact]] = {}
    for entry, attribute, value in (item for page in pages for item in _retirements(page)):
        known.setdefault(entry.name, {}).setdefault(attribute, entry.fact(value))
    for entry in (entry for page in site.holding("API ID", "claude-") for entry in _offered(page)):
        # An undated alias shares the fate of its dated id.
        dated = (facts for name, facts in known.items() if name[:-9] == entry.name)
        known.setdefault(entry.name, next(dated, {"status": entry.fact("current")}))
    for model_id, facts in known.items():
        yield from ((f"models.id.{model_id}.{attribute}", found) for attribute, found in facts.items())
        if name := display_name(model_id):
            yield f"models.id.{model_id}.name", Fact(name, facts["status"].url)
    if known:
        yield "models.ids", Fact(sorted(known), next(iter(known.values()))["status"].url)


def display_name(model_id: str) -> str:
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
