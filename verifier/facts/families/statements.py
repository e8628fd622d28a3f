"""Behaviour that the docs state in passing, and that guides often get wrong."""

from verifier import markdown
from verifier.facts.family import Extracted, Family, fact
from verifier.facts.tables import cell_names
from verifier.facts.wording import NUMBER, number_of
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

# key: the page that states it, words to find the sentence by, and the value in that sentence
_STATED = {
    "behaviour.blocking_exit_code": (
        "hooks",
        "lock",
        pattern(
            r"(?i)^exit (?:with )?(?:code )?(\d)\W+(?:(?:means |is )?(?:a )?blocking error|to block the)"
        ),
    ),
    "behaviour.hook_order": (
        "hooks",
        "matching hooks",
        pattern(r"matching hooks run (?:in )?(parallel|sequen\w+)"),
    ),
    "behaviour.matcher_case": (
        "hooks-guide",
        "atchers are case",
        pattern(r"[Mm]atchers are case-(sensitive|insensitive)"),
    ),
    "behaviour.hook_reload": (
        "hooks",
        "edits to hooks",
        pattern(r"edits to hooks in settings files are (?:\w+ )?picked up (automatically)"),
    ),
    "behaviour.first_argument": (
        "skills",
        "first argument",
        pattern(r"`\$(\d)` (?:for|is) the first argument"),
    ),
    "behaviour.unread_memory_file": ("memory", ", not `", pattern(r"reads `CLAUDE\.md`, not `([\w.]+)`")),
    "behaviour.effort.default": (
        "model-config",
        "default effort",
        pattern(r"default effort is `(\w+)` on every"),
    ),
}
_FIGURE = pattern(NUMBER)
_AGENT_MODEL = pattern(r"(?i)^model: (?:uses )?(inherit|[a-z]+)")
_AGENT_NAME = pattern(r"(?i)(?:\[tab\] )?([\w-]+)(?: subagent)?")
_SCOPE = pattern(r"(?i)\*\*(?:\w+ )?(managed|local|(?<!local )project|user)(?: project)? settings")
_MODEL_NAME = pattern(r"\b[A-Z][a-z]+ \d+(?:\.\d+)?")


def _stated(site: Site) -> Extracted:
    for key, (slug, words, form) in _STATED.items():
        if page := site.pages.get(slug):
            for block, run in markdown.texts(block for block in page.blocks if words in block.text):
                for sentence in markdown.sentences(run.text):
                    if found := form.search(markdown.plain(sentence.text)):
                        value = number_of(found[1]) if _FIGURE.fullmatch(found[1]) else found[1]
                        yield key, fact(value, page, block, sentence.text)


def _agent_models(page: Page) -> Extracted:
    """Each built-in subagent has a tab or heading with a "Model:" bullet, or else a row."""
    agent = ""
    for block in page.blocks:
        if not any("built-in" in above.text.lower() for above in (block, *block.headings())[:3]):
            continue
        shown = markdown.plain(block.text)
        if block.kind != "item" and (title := _AGENT_NAME.fullmatch(shown)):
            agent = title[1].lower()
        elif agent and (model := _AGENT_MODEL.match(shown)):
            yield f"behaviour.agent_model.{agent}", fact(model[1].lower(), page, block, block.text)
        elif block.rows and "Model" in (headers := [cell.text for cell in block.rows[0]]):
            for row in block.rows[1:]:
                names = cell_names(row[0].text)
                if names and (model := _AGENT_MODEL.match(f"model: {row[headers.index('Model')].text}")):
                    yield f"behaviour.agent_model.{names[0].lower()}", fact(model[1].lower(), page, block)


def _effort_models(page: Page) -> Extracted:
    for block in page.blocks:
        rows = [[cell.text for cell in row] for row in block.rows[1:] if len(row) == 2]
        # A row may name a whole family, and then adds no model.
        if any(_MODEL_NAME.match(row[0]) for row in rows) and all("`low`" in row[1] for row in rows):
            by_level: dict[str, list[str]] = {}
            for models, levels in rows:
                for level in markdown.code_spans(levels):
                    by_level.setdefault(level, []).extend(_MODEL_NAME.findall(models))
            for level, names in by_level.items():
                yield f"behaviour.effort_models.{level}", fact(sorted(names), page, block)


def _memory_files(page: Page) -> Extracted:
    for block in page.blocks:
        rows = [" ".join(cell.text for cell in row) for row in block.rows]
        spans = [span for row in rows if "deprecated" not in row.lower() for span in markdown.code_spans(row)]
        if "./CLAUDE.md" in spans:
            names = {span.rpartition("/")[2] for span in spans if span.startswith("./CLAUDE")}
            yield "behaviour.memory_files", fact(sorted(names), page, block)


def _precedence(page: Page) -> Extracted:
    """The numbered list of where settings come from, highest first."""
    items = [
        (found[1].lower(), block)
        for block in page.blocks
        if block.kind == "item" and block.heading and block.heading.text == "Settings precedence"
        if (found := _SCOPE.match(block.text))
    ]
    if len(scopes := list(dict.fromkeys(scope for scope, _ in items))) > 2:
        yield "behaviour.settings_precedence", fact(" > ".join(scopes), page, items[0][1])


def _extract(site: Site) -> Extracted:
    yield from _stated(site)
    for slug, read in (
        ("sub-agents", _agent_models),
        ("model-config", _effort_models),
        ("memory", _memory_files),
        ("settings", _precedence),
    ):
        if slug in site.pages:
            yield from read(site.pages[slug])


FAMILY = Family("behaviour", _extract)
