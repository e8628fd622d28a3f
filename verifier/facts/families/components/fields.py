"""Tables of fields, as facts: the names, which are required, and what each row says of its field."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from verifier import markdown
from verifier.facts.families.components.wording import NAME_LIST, named_in, required_version
from verifier.facts.model import Fact
from verifier.facts.tables import Row, Table, name_set, shown, tables
from verifier.facts.wording import VERSION
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_FIELD_NAME = pattern(r"\$?[a-z][\w.-]*")
_TYPES = ("string", "number", "boolean", "array", "object")
_TYPE_WORDS = {"path": "string", "integer": "number", "list": "array", "map": "object"}
_ELEMENT_TYPE = pattern(r" of \w+(?: or \w+s\b)?")
_WORD = pattern(r"[^\s,|\\`]+")
_TYPE_FILLERS = frozenset({"or", "inline", "a", "an"})
_REQUIREMENTS = frozenset({"yes", "no", "recommended", "required", "optional"})
_ROW_SAYS_REQUIRED = pattern(r"^Required\b|^[^.`]*, required\.")
_NAMES_REQUIRED = pattern(rf"({NAME_LIST})(?:,? which is| is| are)?(?: the only)? required")
_HEADED_REQUIRED = pattern(r"(?i)\W*(?:required|mandatory)\b[^.]{0,30}$")
_OFFERED_VALUES = pattern(
    rf"(?:(?<![Ee]xample)(?<![Ee]xamples)(?<![Dd]efault):|\b(?:Accepts|[Oo]ne of|[Ee]ither|values are))"
    rf" ({NAME_LIST})(?=[.;]|$| as an alias| \()"
)
_ONLY_VALUE = pattern(r"^Set (?:it )?to `([a-z]+)` ")
_DEFAULT = pattern(r"\b[Dd]efaults?(?::| to| is)? `?(true|false|(?<=`)[\w.-]+(?=`))|`?(\w+)`? \(default\)")
_SAYS_BOOLEAN = pattern(r"\b(?:[Ss]et to|If|When) `(?:true|false)`|^Whether\b")
_SAYS_NUMBER = pattern(r"^Maximum number|^[^.]*(?:\(milliseconds\)|a positive integer|zero or more)")
_VALUE_REQUIRES = pattern(rf"The `(\w+)` (?:alias|value|option) requires (?:Claude Code )?v{VERSION}")
_STATUS = pattern(r"(?i)^\W*(?:(deprecated)\b|(removed) in v?\d)")


def pages_with_cell(site: Site, *names: str, prefer: str) -> Iterator[Page]:
    """The pages on which a table cell holds one of the names alone. The SDK's options are other fields."""
    cell = pattern(rf"`(?:{'|'.join(names)})`(?:\]\([^()]*\))?\** *\|")
    for page in site.holding(prefer=prefer):
        if "sdk/" not in page.slug and page.slug != "changelog" and cell.search(page.text):
            yield page


def field_tables(pages: Iterable[Page]) -> Iterator[Table]:
    """The tables whose rows are fields. A column of types or of `true` is not their name column."""
    return tables(pages, lambda name: _FIELD_NAME.fullmatch(name) and name not in _TYPES)


def listing(pages: Iterable[Page], *landmarks: str) -> list[Table]:
    """The tables of each schema that has all the landmarks. Like tables in a row are one schema."""
    found = []
    for page in pages:
        for _, in_a_row in groupby(field_tables([page]), key=_schema_of):
            run = list(in_a_row)
            if set(landmarks) <= {name for table in run for name in table.names}:
                found += run
    return found


def first_listing(pages: Iterable[Page], *landmarks: str) -> list[Table]:
    return next(filter(None, (listing([page], *landmarks) for page in pages)), [])


def _schema_of(table: Table) -> object:
    """Tables with the same columns under the same parent heading continue each other."""
    heading = table.block.heading
    return table.headers, heading and (heading.heading or heading)


def field_facts(
    prefix: str, found: list[Table], open_sets: Collection[str] = ()
) -> Iterator[tuple[str, Fact]]:
    """The values that the docs show for a field in `open_sets` are only examples."""
    if not found:
        return
    yield f"{prefix}.fields", name_set((name for table in found for name in table.names), found[0])
    yield f"{prefix}.required", name_set((name for table in found for name in required_in(table)), found[0])
    for table in found:
        for row in table.rows:
            for name in row.names:
                for aspect, value in _aspects(table, row).items():
                    if value not in (None, "", []) and not (aspect == "values" and name in open_sets):
                        yield f"{prefix}.field.{name}.{aspect}", row_fact(value, table, row)
                if version := required_version(row.description):
                    yield f"since.{prefix}.{name}", row_fact(version, table, row)
                for value, version in _VALUE_REQUIRES.findall(row.description):
                    yield f"since.{prefix}.{name}.{value}", row_fact(version, table, row)


def row_fact(value: object, table: Table, row: Row) -> Fact:
    return table.fact(value, f"`{row.names[0]}`: {_description(table, row)}")


def _description(table: Table, row: Row) -> str:
    """From the column with most words: a row's longest cell may be its example."""
    widths = [sum(other.others[i].count(" ") for other in table.rows) for i in range(len(row.others))]
    return shown(row.others[widths.index(max(widths))]) if widths else ""


def _aspects(table: Table, row: Row) -> dict[str, object]:
    description = _description(table, row)
    default = _default(table, row, description)
    declared = next(filter(None, map(_declared_type, row.others)), "")
    type_name = declared or _implied_type(description, default)
    status = _STATUS.match(description)
    members = _NAMES_REQUIRED.search(description) if declared == "object" else None
    return {
        "type": type_name,
        "values": None if type_name == "boolean" else _values(description),
        "default": {"true": True, "false": False}.get(default, default),
        "status": (status[1] or status[2]).lower() if status else "current",
        "required": members and named_in(members[1]),
    }


def _declared_type(cell: str) -> str:
    """`string or array` for a cell such as "Path, or array of paths"; nothing for any other cell."""
    words = _WORD.findall(_ELEMENT_TYPE.sub("", cell.lower())) if len(cell) < 60 else []
    found = {_TYPE_WORDS.get(word, word) for word in words} - _TYPE_FILLERS
    return " or ".join(name for name in _TYPES if name in found) if found <= set(_TYPES) else ""


def _implied_type(description: str, default: str) -> str:
    if default in ("true", "false") or _SAYS_BOOLEAN.search(description):
        return "boolean"
    if _SAYS_NUMBER.search(description):
        return "number"
    if "Each entry is" in description:
        return "array"
    return "object" if description.startswith(("Map of", "Free-form YAML map")) else ""


def _values(description: str) -> list[str]:
    offered = _OFFERED_VALUES.search(description)
    if offered and len(values := named_in(offered[1])) > 1:
        return values
    only = _ONLY_VALUE.match(description)
    return [only[1]] if only else []


def _default(table: Table, row: Row, description: str) -> str:
    for header, cell in zip(table.headers, row.others, strict=True):
        if cell.strip("`") in ("true", "false") and "example" not in header:
            return cell.strip("`")
    found = _DEFAULT.search(description)
    return found[1] or found[2] if found else ""


def required_in(table: Table) -> Iterator[str]:
    """The docs say it in a column, in a row, in the heading or in the sentence before the table."""
    column = table.column(lambda cell: markdown.plain(cell).lower() in _REQUIREMENTS)
    introduction = _introduction(table)
    for row in table.rows:
        if column is not None:
            is_required = markdown.plain(row.others[column]).lower() in ("yes", "required")
        else:
            is_required = bool(
                _ROW_SAYS_REQUIRED.search(_description(table, row))
                or any(map(_HEADED_REQUIRED.match, introduction))
                or any(
                    row.names[0] in named_in(names)
                    for names in _NAMES_REQUIRED.findall(" ".join(introduction))
                )
            )
        if is_required:
            yield from row.names


def _introduction(table: Table) -> list[str]:
    """The text above a table, back to its heading or to the table before it."""
    blocks, texts = table.page.blocks, []
    for block in reversed(blocks[: blocks.index(table.block)]):
        if block.kind == "table":
            break
        texts.append(markdown.plain(block.text))
        if block.kind == "heading":
            break
    return texts
