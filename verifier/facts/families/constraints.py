"""Limits on settings and variables beyond their types: ranges, forms of path, and where they are ignored."""

from itertools import takewhile

from verifier import markdown
from verifier.facts.families.permissions import passages, sentences_with
from verifier.facts.family import Extracted, Family, fact
from verifier.facts.tables import tables
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Site

_VARIABLE = pattern(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+$")
_KEY = pattern(r"[a-z][\w.]*$")
_RANGES = (
    pattern(r"(?:from|between|Accepts) `?(?P<least>\d+)`? (?:to|and) `?(?P<most>\d+)`?"),
    pattern(r"percentage \((?P<least>\d+)-(?P<most>\d+)\)"),
    pattern(r"greater than `(?P<least>\d+)` and at most `(?P<most>\d+)`"),
    pattern(r", minimum `(?P<least>\d+)`$"),
)
_PATH_FORMS = {
    "an absolute or `~/`": "absolute or home",
    "an absolute path": "absolute",
    "a path relative to the project root": "in project",
}
_LISTED_VALUES = pattern(r"Values: ((?:`\w+`(?: \(default\))?(?:, or |, )?)+)(?:\.| to use)")
_NEVER_FROM_SETTINGS = pattern(
    r"ignores a copy delivered through a settings|never from a settings file|`env` blocks can't set it"
)
_ARRAY_OF_TEXTS = pattern(r"array of (?:\w+ ){1,3}(?:paths|patterns|names|IDs)\b")
_QUOTED = pattern(r'`"([^"]+)"')
_SOURCE_ITEM = pattern(r"`(\w+)`: an? [^:]{1,150}, with `(\w+)`")
_SOURCE_ROW = pattern(r'\{ "source": "([\w-]+)"(?:, "(\w+)")?')
_IGNORED_IN: dict[str, list[str]] = {
    "Project and local settings can't set": ["user", "managed"],
    "ignored from every file": [],
}
_REPLACES = pattern(r"replaces the deprecated `(\w+)`")


def _key_above(block: Block) -> str:
    names = (heading.text.strip("`") for heading in block.headings())
    return next(filter(_KEY.match, names), "")


def _range(text: str) -> list[int | None] | None:
    """The least and the greatest value; None for no limit."""
    found = next(filter(None, (bounds.search(text) for bounds in _RANGES)), None)
    most = found and found.groupdict().get("most")
    return [int(found["least"]), int(most) if most else None] if found else None


def _setting_types(site: Site) -> Extracted:
    for page, block, text in passages(site, "settings-reference", "**Type**"):
        prefix, phrase = f"constraints.setting.{_key_above(block)}", text.partition(": ")[2]
        if phrase.startswith(("number", "integer")) and (bounds := _range(phrase)):
            yield f"{prefix}.range", fact(bounds, page, block, text)
        for words, form in _PATH_FORMS.items():
            if phrase.startswith(f"string, {words}"):
                yield f"{prefix}.path", fact(form, page, block, text)
        if _ARRAY_OF_TEXTS.match(phrase):
            yield f"{prefix}.*.type", fact("string", page, block, text)
        if values := _values_with_forms(page.blocks, block) if phrase == "string, one of:" else []:
            yield f"{prefix}.values", fact(values, page, block, text)
        if "each with exactly one key" in phrase:
            yield f"{prefix}.one_key", fact(True, page, block, text)


def _values_with_forms(blocks: list[Block], lead: Block) -> list[str]:
    """The values under `lead`, where some are forms such as `custom:<slug>` and so no closed set."""
    bullets = takewhile(lambda block: block.depth > lead.depth, blocks[blocks.index(lead) + 1 :])
    values = [value for bullet in bullets for value in _QUOTED.findall(bullet.text.partition("`: ")[0])]
    return values if any("<" in value for value in values) else []


_STATEMENTS: list[tuple[str, object, tuple[str, ...]]] = [
    ("entries", "command pattern", ("same syntax as the content of a `Bash(...)`",)),
    ("entries", "absolute glob", ("Patterns match against absolute file paths",)),
    ("entries", "domain", ("**Type**", "each a domain, wildcard pattern")),
    ("entries", "plugin id", ("**Type**", "mapping `plugin-name@marketplace-name`")),
    ("most_items", 3, ("keeps at most three",)),
    ("not_from_repository", True, ("ignores a `true` from project or local",)),
    ("not_from_repository", "mask", ("drops `mask` entries from project",)),
]


def _setting_statements(site: Site) -> Extracted:
    for attribute, value, words in _STATEMENTS:
        for page, block, text in passages(site, "settings-reference", *words):
            quote = next((s.text for s in markdown.sentences(text) if words[-1] in s.text), text)
            yield f"constraints.setting.{_key_above(block)}.{attribute}", fact(value, page, block, quote)
    for page, block, text in sentences_with(site, "settings-reference", "replaces the deprecated `"):
        for old in _REPLACES.findall(text):
            yield f"constraints.setting.{old}.replaced_by", fact(_key_above(block), page, block, text)


def _marketplace_sources(site: Site) -> Extracted:
    """A map from each kind of marketplace source in settings to the member that it cannot do without."""
    page = site.pages.get("settings-reference")
    needs: dict[str, str] = {}
    blocks = [
        block for block in (page.blocks if page else ()) if _key_above(block).endswith("KnownMarketplaces")
    ]
    for block in blocks:
        if block.kind == "item" and (listed := _SOURCE_ITEM.match(markdown.plain(block.text))):
            needs[listed[1]] = listed[2]
        for row in block.rows[1:]:
            if shown := _SOURCE_ROW.search(" ".join(cell.text for cell in row)):
                needs[shown[1]] = shown[2] or ""
    if page and needs:
        yield "constraints.marketplace_sources", fact(dict(sorted(needs.items())), page, blocks[-1])


def _ignored_variables(site: Site) -> Extracted:
    """An item says where its variables are ignored, and the items under it may list more."""
    page = site.pages.get("settings-reference")
    scopes: list[str] | None = None
    for block in page.blocks if page else ():
        if not page or block.kind != "item" or _key_above(block) != "env":
            continue
        opening = markdown.sentences(markdown.plain(block.text))[0].text
        if block.depth == 1:
            scopes = next((files for words, files in _IGNORED_IN.items() if words in opening), None)
        for name in filter(_VARIABLE.match, markdown.code_spans(opening)) if scopes is not None else ():
            yield f"constraints.env.{name}.scope", fact(scopes, page, block, opening)


def _variable_rows(site: Site) -> Extracted:
    for table in tables(site.holding("`BASH_MAX_TIMEOUT_MS`", "`DISABLE_TELEMETRY`"), _VARIABLE.match):
        for row in table.rows if table.page.slug in ("env-vars", "settings") else ():
            for sentence in markdown.sentences(markdown.plain(row.description)):
                for attribute, value in _said_of_variable(sentence.text).items():
                    found = fact(value, table.page, table.block, sentence.text)
                    yield f"constraints.env.{row.names[0]}.{attribute}", found


def _said_of_variable(sentence: str) -> dict[str, object]:
    values = _LISTED_VALUES.match(sentence)
    said: dict[str, object] = {
        "values": values and markdown.code_spans(values[1]),
        "range": _range(sentence),
        "no_effect": sentence.startswith("Accepted for compatibility") and "has no effect" in sentence,
        "reads": (sentence.startswith("Set to any non-empty value") and "presence")
        or ("as a number, not a Boolean" in sentence and "number")
        or (sentence.startswith(("Accepts a positive whole number", "Takes plain digits")) and "count")
        or (" milliseconds" in sentence[:40] and "milliseconds"),
    }
    scope: dict[str, object] = {"scope": []} if _NEVER_FROM_SETTINGS.search(sentence) else {}
    return {attribute: value for attribute, value in said.items() if value} | scope


def _extract(site: Site) -> Extracted:
    for part in (
        _setting_types,
        _setting_statements,
        _marketplace_sources,
        _ignored_variables,
        _variable_rows,
    ):
        yield from part(site)


FAMILY = Family("constraints", _extract)
