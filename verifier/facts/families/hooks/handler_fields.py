"""The fields that the docs give each type of handler, in tables or in bullets."""

from collections.abc import Iterator

from msgspec import Struct

from verifier import markdown
from verifier.facts.families.hooks.reference import QUOTED_WORD, Reference
from verifier.facts.passages import Passage
from verifier.facts.tables import Table
from verifier.text import pattern

TYPE_MEMBER = pattern(r'`"?type"?: "(\w+)"`')
_FIELD_BULLET = pattern(r"`(\w+)`:")
_WORD = pattern(r"[^\W_]+")
_REQUIRED = pattern(r"(?i)\W*(?:(yes|required|true|✓)|no|optional|false)\W*")


class Field(Struct, frozen=True):
    name: str
    is_required: bool
    types: list[str]  # empty for a field that all types have
    said: Passage


def read_fields(reference: Reference, types: list[str]) -> list[Field]:
    return [*_tabled_fields(reference, types), *_bulleted_fields(reference)]


def types_in(text: str, types: list[str]) -> list[str]:
    """Prose spells `mcp_tool` as "MCP tool"."""
    words = f" {' '.join(_WORD.findall(text.lower()))} "
    return [name for name in types if f" {name.replace('_', ' ')} " in words]


def _tabled_fields(reference: Reference, types: list[str]) -> Iterator[Field]:
    for table in reference.field_tables:
        column = table.column(_REQUIRED.fullmatch)
        if column is None or reference.events_over(table.block):
            continue
        if (owners := _owners(reference, table, types)) is None:
            continue
        for row in table.rows:
            answer = _REQUIRED.fullmatch(row.others[column])
            said = table.passage(markdown.plain(row.description))
            yield from (Field(name, bool(answer and answer[1]), owners, said) for name in row.names)


def _owners(reference: Reference, table: Table, types: list[str]) -> list[str] | None:
    """The types that a table of fields is about: empty for all, None for none."""
    for row in table.rows:
        if row.names == ["type"] and (named := QUOTED_WORD.findall(row.description)):
            return [] if len(named) > 1 else named
    heading = table.block.heading.text if table.block.heading else ""
    return types_in(heading, types) or types_in(reference.before(table), types) or None


def _bulleted_fields(reference: Reference) -> Iterator[Field]:
    """The layout before the tables: a bullet for `type`, and its siblings."""
    for _, items in reference.lists:
        opening = next((item for item in items if item.text.startswith("`type`:")), None)
        for item in items:
            name = _FIELD_BULLET.match(item.text)
            if opening and name and item.block.depth == opening.block.depth:
                owners = TYPE_MEMBER.findall(item.text) or QUOTED_WORD.findall(opening.text)
                yield Field(name[1], "ptional" not in item.text, owners, item)
