"""What each tool's permission rule may say, and which rules Claude Code accepts and never uses."""

from verifier import markdown
from verifier.facts.family import Extracted, Family, fact
from verifier.facts.passages import paragraphs, passages_on, sentences
from verifier.facts.tables import tables
from verifier.text import pattern
from verifier.upstream.pages import Site

_RULE = pattern(r"[A-Z]\w+(?:\(.*\))?$")
_TOOL = pattern(r"\b[A-Z][A-Za-z]+\b")
_PATH_RULE = pattern(r"`([A-Z]\w+)\([^`]*\)`")
_IN_PLACE_OF = pattern(r"`([A-Z]\w+)\([^`]*\)` in place of ((?:`[^`]+`(?:,? or |, (?=`))?)+)")
_FIELD_OF = pattern(r"`([a-z_]+)` for ([^`]+)")
_EXEC_WRAPPERS = pattern(r"Exec wrappers:?,? such as ((?:`\w+`(?:,? and |, )?)+)")
_SPECIFIER_KINDS = {"command": "command", "path": "path", "domain": "domain", "no specifier": "none"}


def _specifiers(site: Site) -> Extracted:
    """A map from each tool that the table of rule formats lists to the kind of its specifier."""
    for table in tables(
        site.holding("WebFetch(domain:", "No specifier", prefer="tools-reference"), _RULE.match
    ):
        if not any(name.startswith("WebFetch(domain:") for name in table.names):
            continue
        kinds: dict[str, str] = {}
        for row in table.rows:
            cells = [markdown.plain(cell) for cell in row.others]
            said = " ".join(cells).lower()
            kind = next((kind for words, kind in _SPECIFIER_KINDS.items() if words in said), "name")
            owner = row.names[0].partition("(")[0]
            sharing = next((cell for cell in cells if cell.strip("`").startswith(owner)), owner)
            kinds |= dict.fromkeys(_TOOL.findall(sharing), kind)
        if "none" in kinds.values():
            yield "permission_rules.specifiers", table.fact(dict(sorted(kinds.items())))


def _subjects(site: Site) -> Extracted:
    """The names with a section of their own among the tool-specific rules. Not all are tools: `Cd`."""
    page = site.pages.get("permissions")
    found = [
        block
        for block in (page.blocks if page else ())
        if page and block.kind == "heading" and _TOOL.fullmatch(block.text) and f"`{block.text}(" in page.text
    ]
    if page and found:
        yield "permission_rules.subjects", fact(sorted(block.text for block in found), page, found[0])


def _unconsulted(site: Site) -> Extracted:
    """A map from each tool whose path rules are never consulted to the tool to name instead."""
    found = list(paragraphs(passages_on(site, "permissions"), "` in place of `"))
    instead: dict[str, str] = {}
    for said in found:
        for right, wrong in _IN_PLACE_OF.findall(said.text):
            # An item opens with the tools that it is about, and then shows only one of them.
            opening = markdown.code_spans(said.text.partition(":")[0]) if said.block.kind == "item" else []
            instead |= dict.fromkeys([*_PATH_RULE.findall(wrong), *filter(_TOOL.fullmatch, opening)], right)
    if instead:
        yield "permission_rules.unconsulted", found[0].fact(dict(sorted(instead.items())))


def _limits(site: Site) -> Extracted:
    page = passages_on(site, "permissions")
    for said in sentences(page, "primary content field"):
        fields = {tool: name for name, tools in _FIELD_OF.findall(said.text) for tool in _TOOL.findall(tools)}
        yield "permission_rules.content_fields", said.fact(dict(sorted(fields.items())))
    for said in sentences(page, "Exec wrappers"):
        if wrappers := _EXEC_WRAPPERS.search(said.text):
            yield "permission_rules.exec_wrappers", said.fact(sorted(markdown.code_spans(wrappers[1])))
    for said in sentences(page, "`mcp__` rule", "skips", "parentheses"):
        yield "permission_rules.mcp_parameters", said.fact(False)
    for said in sentences(passages_on(site, "settings-reference"), "ignores a deny rule for"):
        tools = sorted(filter(_TOOL.fullmatch, markdown.code_spans(said.text)))
        yield "permission_rules.undeniable", said.fact(tools)


def _extract(site: Site) -> Extracted:
    for part in (_specifiers, _subjects, _unconsulted, _limits):
        yield from part(site)


FAMILY = Family("permission_rules", _extract)
