"""The front matter of skills, commands, subagents, rules and output styles."""

from collections.abc import Iterable, Iterator
from itertools import chain

from verifier import markdown
from verifier.facts.families.components.fields import (
    field_facts,
    first_listing,
    listing,
    pages_with_cell,
    row_fact,
)
from verifier.facts.families.components.wording import NAME_LIST, named_in, stated, statements
from verifier.facts.family import Extracted, fact
from verifier.facts.passages import items_after
from verifier.facts.tables import Table, name_set, tables_listing
from verifier.facts.wording import number_of
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_OPEN_SETS = ("model", "tools", "allowed-tools", "argument-hint", "agent")
_NEEDS = pattern(r"(?:[Oo]nly \w+ (?:with|when)|to use when) `([\w-]+: \w+)`")
_NOT_IN_COMMANDS = pattern(rf"commands/`.*\bexcept ({NAME_LIST})")
_LISTING_LIMIT = pattern(r"(?:truncated|capped) at ([\d,]+) characters")
_BOOLEAN_WORDS = pattern(rf"Boolean [^`]*accept ({NAME_LIST})")
_BOOLEAN_WORDS_SINCE = pattern(r"Before v([\d.]+\d), .*only `true` and `false`")
_RESERVED_FOLDER = pattern(
    r"folder name (`[\w-]+`) is reserved|(?:Reserved name|on't name a skill folder) (`[\w-]+`)"
)
_ROW_IGNORED_IN_PLUGINS = pattern(r"(?i)\b(?:ignored|not supported) (?:for|in) \[?plugin")
_IGNORED_IN_PLUGINS = pattern(rf"plugin subagents (?:do(?:n't| not) support|ignore) (?:the )?({NAME_LIST})")
_ONLY_IN_PLUGINS = pattern(r"(?i)\bplugin[\w ]* only\b|\bonly (?:for|in) plugin")
_WITHHELD_TOOLS = pattern(r"even (?:when|if) listed in the `tools`")
_ALWAYS_WITHHELD = pattern(r"`(\w+)`(?:$|, which)")
_WITHHELD_UNLESS = pattern(r"`(\w+)`, unless [^`]*`(\w+)` is `(\w+)`$")
_AGENT_TITLE = pattern(r"(?:\[tab\] |\*\*)([\w-]+)(?:\*\*)?")
_RULE_FIELD = pattern(r"frontmatter with the `(\w+)` field|`(\w+)` is the only field")


def skills(site: Site) -> Extracted:
    pages = list(pages_with_cell(site, "allowed-tools", prefer="skills"))
    found = listing(pages, "description", "allowed-tools")
    yield from field_facts("skills", found, _OPEN_SETS)
    for table in found:
        for row in table.rows:
            if needs := _NEEDS.search(row.description):
                yield f"skills.field.{row.names[0]}.needs", row_fact(needs[1], table, row)
    for table in tables_listing(pages, ("$ARGUMENTS", "${CLAUDE_SESSION_ID}")):
        yield "skills.variables", name_set((n[2:-1] for n in table.names if n.startswith("${")), table)
    on_commands = site.holding("except `name`", prefer="skills")
    yield from stated("skills.ignored_in_commands", chain(pages, on_commands), "except", _NOT_IN_COMMANDS)
    yield from stated("skills.listing_characters", pages, "characters", _LISTING_LIMIT, number_of)
    yield from stated("skills.boolean_words", pages, "Boolean", _BOOLEAN_WORDS)
    yield from stated("since.skills.boolean_words", pages, "Boolean", _BOOLEAN_WORDS_SINCE, str)
    yield from _reserved_folders(chain(pages, site.holding("folder name `", prefer="skills")))


def _reserved_folders(pages: Iterable[Page]) -> Extracted:
    if said := list(statements(pages, "folder", _RESERVED_FOLDER)):
        page, block, first = said[0]
        names = named_in(" ".join(found[0] for _, _, found in said))
        yield "skills.reserved_folders", fact(names, page, block, first.string)


def agents(site: Site) -> Extracted:
    found = first_listing(pages_with_cell(site, "tools", prefer="sub-agents"), "name", "description", "tools")
    yield from field_facts("agents", found, _OPEN_SETS)
    yield from _ignored_in_plugins(site, found)
    yield from _withheld_tools(site)
    yield from _built_in_agents(site)


def _ignored_in_plugins(site: Site, found: list[Table]) -> Extracted:
    """A note names them, and so may their rows."""
    key = "agents.ignored_in_plugins"
    names = {row.names[0] for t in found for row in t.rows if _ROW_IGNORED_IN_PLUGINS.search(row.description)}
    pages = site.holding("plugin subagents", "`permissionMode`", prefer="sub-agents")
    for page, block, note in statements(pages, "plugin subagents", _IGNORED_IN_PLUGINS):
        yield key, fact(sorted({*names, *named_in(note[1])}), page, block, note.string)
        return
    if names:
        yield key, name_set(names, found[0])


def _withheld_tools(site: Site) -> Extracted:
    """The tools that no subagent gets, and those that it gets only with some field."""
    pages = site.holding("listed in the `tools`", prefer="sub-agents")
    for page, block, found in statements(pages, "`tools`", _WITHHELD_TOOLS):
        items = [markdown.plain(item.text) for item in items_after(page, block)]
        for unless in filter(None, map(_WITHHELD_UNLESS.match, items)):
            yield f"agents.tool.{unless[1]}.needs", fact(f"{unless[2]}: {unless[3]}", page, block, unless[0])
        if names := [always[1] for always in map(_ALWAYS_WITHHELD.match, items) if always]:
            yield "agents.withheld_tools", fact(sorted(names), page, block, found.string)
            return


def _built_in_agents(site: Site) -> Extracted:
    for page in site.holding("# Built-in subagents", prefer="sub-agents"):
        for heading in page.blocks:
            if heading.kind == "heading" and heading.text == "Built-in subagents":
                names = set(_agent_names(markdown.section(page.blocks, heading))) - {"Other"}
                # A tab's title is capitalised, which the name that it stands for need not be.
                spelled = sorted(name.lower() if "-" in name else name for name in names)
                if spelled:
                    yield "agents.builtin", fact(spelled, page, heading)
                    return


def _agent_names(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "heading" and block.text.endswith(" subagent"):
            yield block.text.removesuffix(" subagent")
        elif block.kind == "paragraph" and (title := _AGENT_TITLE.fullmatch(block.text)):
            yield title[1]
        cells = (markdown.plain(cell.text).strip("`") for row in block.rows[1:] for cell in row)
        yield from (cell for cell in cells if cell.islower() and " " not in cell)


def rules(site: Site) -> Extracted:
    for page in site.holding("`paths`", ".claude/rules/", prefer="memory"):
        found = [
            table
            for table in listing([page], "paths")
            if "rule" in page.link(table.block) and "allowed-tools" not in table.names
        ]
        facts = [
            *field_facts("rules", found[:1]),
            *stated("rules.fields", [page], "field", _RULE_FIELD, str.split),
        ]
        if facts:
            yield from facts
            return


def output_styles(site: Site) -> Extracted:
    landmark = "keep-coding-instructions"
    found = first_listing(pages_with_cell(site, landmark, prefer="output-styles"), landmark)
    yield from field_facts("output_styles", found)
    for table in found:
        if names := [row.names[0] for row in table.rows if _ONLY_IN_PLUGINS.search(row.description)]:
            yield "output_styles.only_in_plugins", name_set(names, table)
