"""Model aliases, effort levels, and the release that a model needs."""

from verifier import markdown
from verifier.facts.families.reference import model_ids
from verifier.facts.families.reference.listing import Entry, entries, listing
from verifier.facts.families.reference.wording import sentences
from verifier.facts.family import Extracted, fact
from verifier.facts.model import Fact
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


def extract(site: Site) -> Extracted:
    ids = dict(model_ids.extract(site))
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
