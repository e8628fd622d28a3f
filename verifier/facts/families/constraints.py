"""Limits on settings beyond their types: ranges, forms of path, and what entries mean."""

from itertools import takewhile

from verifier import markdown
from verifier.facts.families.reference.wording import stated_range
from verifier.facts.family import Extracted, Family, fact
from verifier.facts.passages import paragraphs, passages_on, sentences
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Site

_KEY = pattern(r"[a-z][\w.]*$")
_PATH_FORMS = {
    "absolute or home": pattern(r"string, an absolute (?:or|path or [^.;]{0,40}) `~/`"),
    "absolute": pattern(r"string, an absolute path(?!,? or )"),
    "in project": pattern(r"string, a path relative to the project root(?!,? or )"),
}
_ARRAY_OF_TEXTS = pattern(r"array of (?:\w+ ){1,3}(?:paths|patterns|names|IDs)\b")
_QUOTED = pattern(r'`"([^"]+)"')
_SOURCE_ITEM = pattern(r"`(\w+)`: an? [^:]{1,150}, with `(\w+)`")
_SOURCE_ROW = pattern(r'\{ "source": "([\w-]+)"(?:, "(\w+)")?')
_REPLACES = pattern(r"replaces the deprecated `(\w+)`")


def _key_above(block: Block) -> str:
    names = (heading.text.strip("`") for heading in block.headings())
    return next(filter(_KEY.match, names), "")


def _setting_types(site: Site) -> Extracted:
    for said in paragraphs(passages_on(site, "settings-reference"), "**Type**"):
        prefix, phrase = f"constraints.setting.{_key_above(said.block)}", said.text.partition(": ")[2]
        if phrase.startswith(("number", "integer")) and (bounds := stated_range(phrase)):
            yield f"{prefix}.range", said.fact(bounds)
        for form, words in _PATH_FORMS.items():
            if words.match(phrase):
                yield f"{prefix}.path", said.fact(form)
        if _ARRAY_OF_TEXTS.match(phrase):
            yield f"{prefix}.*.type", said.fact("string")
        if values := _values_with_forms(said.page.blocks, said.block) if phrase == "string, one of:" else []:
            yield f"{prefix}.values", said.fact(values)
        if "each with exactly one key" in phrase:
            yield f"{prefix}.one_key", said.fact(True)


def _values_with_forms(blocks: list[Block], lead: Block) -> list[str]:
    """The values under `lead`, where some are forms such as `custom:<slug>` and so no closed set."""
    bullets = takewhile(lambda block: block.depth > lead.depth, blocks[blocks.index(lead) + 1 :])
    heads = [bullet.text.partition("`: ")[0] for bullet in bullets]
    if not all(head.startswith("`") for head in heads):
        return []
    values = [value for head in heads for value in _QUOTED.findall(head)]
    return values if any("<" in value for value in values) else []


_STATEMENTS: list[tuple[str, object, tuple[str, ...]]] = [
    ("entries", "command pattern", ("same syntax as the content of a `Bash(...)`",)),
    ("entries", "absolute glob", ("Patterns match against absolute file paths",)),
    ("entries", "domain", ("**Type**", "each a domain, wildcard pattern")),
    ("entries", "plugin id", ("**Type**", "mapping `plugin-name@marketplace-name`")),
    ("most_items", 3, ("keeps at most three",)),
    ("not_from_repository", "mask", ("drops `mask` entries from project",)),
]


def _setting_statements(site: Site) -> Extracted:
    page = passages_on(site, "settings-reference")
    for attribute, value, words in _STATEMENTS:
        for said in sentences(page, *words):
            yield f"constraints.setting.{_key_above(said.block)}.{attribute}", said.fact(value)
    for said in sentences(page, "replaces the deprecated `"):
        for old in _REPLACES.findall(said.text):
            yield f"constraints.setting.{old}.replaced_by", said.fact(_key_above(said.block))


def _marketplace_sources(site: Site) -> Extracted:
    """A map from each kind of marketplace source in settings to the member that it cannot do without."""
    page = site.pages.get("settings-reference")
    needs: dict[str, str] = {}
    listings = (block for block in (page.blocks if page else ()) if block.rows or ", with `" in block.text)
    blocks = [block for block in listings if _key_above(block).endswith("KnownMarketplaces")]
    for block in blocks:
        if block.kind == "item" and (listed := _SOURCE_ITEM.match(markdown.plain(block.text))):
            needs[listed[1]] = listed[2]
        for row in block.rows[1:]:
            if shown := _SOURCE_ROW.search(" ".join(cell.text for cell in row)):
                needs[shown[1]] = shown[2] or ""
    if page and needs:
        yield "constraints.marketplace_sources", fact(dict(sorted(needs.items())), page, blocks[-1])


def _extract(site: Site) -> Extracted:
    for part in (_setting_types, _setting_statements, _marketplace_sources):
        yield from part(site)


FAMILY = Family("constraints", _extract)
