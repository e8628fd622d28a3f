"""The entries of `.mcp.json`. The docs have no table of them, so examples and sentences must agree."""

import json
from collections.abc import Iterator
from typing import Any

from verifier import markdown
from verifier.facts.families.components.wording import NAME_LIST, named_in, stated, statements
from verifier.facts.family import Extracted, fact
from verifier.facts.wording import JSON_TYPES, number_of
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_INLINE_JSON = pattern(r"'(\{.*\})'")
_TRANSPORT_FLAG = pattern(r"mcp add .*--transport ([a-z][\w-]*)")
_ENTRY_FIELDS = pattern(rf"({NAME_LIST}) fields?\b")
_FIELD_NAME = pattern(r"[a-z][A-Za-z]+")
_ALIAS = pattern(r"`type` field accepts `([\w-]+)` as an alias")
_DEPRECATED = pattern(r"^The (\w+) (?:\([^()]*\) )?transport is deprecated")
_TIMEOUT = pattern(r"`timeout` field in \w*seconds")
_SHORTEST_TIMEOUT = pattern(r"Values (?:below|under) ([\d,]+) are ignored")
_RESERVED = pattern(
    rf"reserved for Claude Code's built-in servers: ({NAME_LIST})"
    rf"|reserves the names of its built-in servers, including ({NAME_LIST})"
)

Examples = list[tuple[Page, Block, dict[str, Any]]]


def mcp(site: Site) -> Extracted:
    pages = _reference_pages(site)
    examples = [(page, block, entry) for page in pages for block in page.blocks for entry in _entries(block)]
    if not examples:
        return
    yield from _fields(pages, examples)
    yield from _transports(pages, examples)
    yield from stated("mcp.field.timeout.minimum", pages, "`timeout`", _SHORTEST_TIMEOUT, number_of)
    yield from stated("mcp.field.timeout.type", pages, "`timeout`", _TIMEOUT, lambda _: "number")
    yield from stated("mcp.reserved_names", pages, "reserve", _RESERVED)


def _reference_pages(site: Site) -> list[Page]:
    """The reference and whatever was split off from it: the pages about MCP that add servers as JSON."""
    about_mcp = (page for page in site.holding(prefer="mcp") if "mcp" in page.slug and "sdk" not in page.slug)
    return [page for page in about_mcp if page.slug == "mcp" or "mcp add-json" in page.text]


def _entries(block: Block) -> Iterator[dict[str, Any]]:
    if block.kind != "code":
        return
    if "add-json" in block.text:
        candidates = [_decoded(text) for text in _INLINE_JSON.findall(block.text)]
    else:
        servers = _decoded(block.text).get("mcpServers") if '"mcpServers"' in block.text else None
        candidates = list(servers.values()) if isinstance(servers, dict) else []
    yield from (entry for entry in candidates if isinstance(entry, dict) and entry)


def _decoded(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _fields(pages: list[Page], examples: Examples) -> Extracted:
    names = {
        name
        for _, _, found in statements(pages, "entry", _ENTRY_FIELDS)
        if "entry" in found.string and ("`type" in found.string or ".mcp.json" in found.string)
        for name in named_in(found[1])
        if _FIELD_NAME.fullmatch(name)
    }
    for page, block, entry in examples:
        for name, value in entry.items():
            if type(value) in JSON_TYPES and (name in names or _is_described(name, pages)):
                names.add(name)
                yield f"mcp.field.{name}.type", fact(JSON_TYPES[type(value)], page, block)
    if names:
        yield "mcp.fields", fact(sorted(names), *examples[0][:2])


def _is_described(name: str, pages: list[Page]) -> bool:
    """A name that only an example has is not documented. The transports are what describes `type`."""
    return name == "type" or any(f"`{name}`" in page.text or f"`{name}:" in page.text for page in pages)


def _transports(pages: list[Page], examples: Examples) -> Extracted:
    names = {entry["type"] for _, _, entry in examples if isinstance(entry.get("type"), str)}
    commands = [
        (page, block, name)
        for page in pages
        for block in page.blocks
        if block.kind == "code"
        for name in _TRANSPORT_FLAG.findall(block.text)
    ]
    names.update(name for _, _, name in commands)
    place = (commands or examples)[0][:2]
    aliases = [found[1] for _, _, found in statements(pages, "alias", _ALIAS)]
    if names:
        yield "mcp.transports", fact(sorted(names.difference(aliases)), *place)
        yield "mcp.field.type.values", fact(sorted(names.union(aliases)), *place)
    for page, block, found in statements(pages, "deprecated", _DEPRECATED):
        if (name := found[1].lower()) in names:
            yield f"mcp.transport.{name}.status", fact("deprecated", page, block, markdown.plain(block.text))
