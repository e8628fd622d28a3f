"""A setting's own section: a heading, some prose, and bullets for its scope, type and default."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from verifier import markdown
from verifier.facts.families.reference.examples import example_values, widen
from verifier.facts.families.reference.listing import Entry
from verifier.facts.families.reference.shapes import shape, spelled_out
from verifier.facts.families.reference.wording import literals, sentences, status_facts
from verifier.facts.family import per_page
from verifier.facts.model import Fact
from verifier.facts.tables import shown, tables_among
from verifier.facts.wording import VERSION
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

FILES = ["user", "project", "local", "managed"]
KEY = pattern(r"\$?[a-z]\w*(?:\.\w+)*")

_HEADING = pattern(r"`?(\$?[a-z]\w*(?:\.\w+)*)`?(?: \{#.*\})?")
_LABELLED = pattern(r"\*\*([A-Z][\w -]{1,30}?):?\*\*:? (.*)")
_SCOPE_WORDS = pattern(r"(?:(?:user|project|local|managed)(?:,? or |,? and |, |$))+")
_DEFAULT = pattern(
    r"`([^`]+)`(?!,? or\b| (?:on|for|in|when|if)\b)|unset, so Claude Code (?:uses|follows) `([^`]+)`$"
)
_ALSO_WRITTEN = pattern(r"also write this key as `([\w.]+)`|Also accepted under `\w+` as `([\w.]+)`")
_NOT_FROM_REPOSITORY = pattern(
    r"(?:(?:`[^`]+`,? (?:and )?){1,5}do(?:es)?n't take effect"
    r"|Claude Code ignores an? `(?:true|false|\"\w+\")`) from project or local"
)
_STILL_TURNS_OFF = pattern(
    r"(?:repository|project or local)[^.]{0,60} (?:still turns it|turns the feature) off"
    r"|`false` counts (?:from|in) any file"
)
_ONLY_FROM_MANAGED = pattern(r"Claude Code honors `\"\w+\"` only from a managed source")
_FORMERLY_ANYWHERE = pattern(rf"Before v{VERSION}, `\"?(\w+)\"?` took effect from any file")
_AS_ANOTHER_KEY = pattern(r'honors `"(\w+)"` from the same sources as `([\w.]+)`')


class _Bullet(NamedTuple):
    text: str
    nested: list[str]


class Section(Struct, frozen=True):
    entry: Entry  # its text is the prose above the bullets
    labelled: dict[str, _Bullet]  # by label; empty for one that the section lacks
    blocks: list[Block]


def sections(site: Site) -> list[Section]:
    pages = (
        page for _, page in sorted(site.pages.items()) if "**Scope" in page.text and "**Type" in page.text
    )
    return [section for page in pages for section in _sections(page)]


@per_page
def _sections(page: Page) -> list[Section]:
    found = []
    for heading, blocks in _key_headings(page):
        labelled = _labelled(blocks)
        lead = (block.text for block in takewhile(lambda block: block.kind == "paragraph", blocks))
        entry = Entry(heading.text.partition(" ")[0].strip("`"), shown(" ".join(lead)), page, heading)
        # A removed key may keep its section but lose the bullets.
        if ("scope" in labelled and "type" in labelled) or entry.text.startswith("Removed in "):
            found.append(Section(entry, labelled, blocks))
    return found


def _key_headings(page: Page) -> Iterator[tuple[Block, list[Block]]]:
    """Each heading that is a key, with what stands under it and not under another key."""
    under: dict[Block, list[Block]] = {}
    for block in page.blocks:
        if block.kind == "heading" and _HEADING.fullmatch(block.text):
            under[block] = []
        elif owner := next((heading for heading in block.headings() if heading in under), None):
            under[owner].append(block)
    yield from under.items()


def _labelled(blocks: list[Block]) -> dict[str, _Bullet]:
    found: dict[str, _Bullet] = defaultdict(lambda: _Bullet("", []))
    bullets: list[str] = []
    for block in blocks:
        if block.kind == "item" and block.depth > 1:
            bullets.append(block.text)
        else:
            bullets = []
            if block.kind == "item" and (label := _LABELLED.match(block.text)):
                found.setdefault(label[1].lower(), _Bullet(shown(label[2]), bullets))
    return found


def scopes(text: str) -> list[str]:
    """The files that a scope such as "User or managed" stands for; none for words that we do not know."""
    shown_text = markdown.plain(text)
    label = shown_text.split("`")[1] if shown_text.startswith("`") else shown_text.partition(". ")[0]
    label = label.rstrip(".").lower()
    if label in ("any file", "any"):
        return FILES
    if label == "global config":
        return ["global-config"]
    return [file for file in FILES if file in label] if _SCOPE_WORDS.fullmatch(label) else []


def section_facts(section: Section) -> Iterator[tuple[str, Fact]]:
    entry, prefix = section.entry, f"settings.{section.entry.name}"
    yield from status_facts(prefix, entry)

    scope = section.labelled["scope"].text
    if files := scopes(scope):
        yield f"{prefix}.scope", entry.fact(files, f"Scope: {scope}")
    yield from _value_scopes(section)
    if narrowed := {value: version for version, value in _FORMERLY_ANYWHERE.findall(scope)}:
        yield f"{prefix}.value_scopes_since", entry.fact(narrowed, f"Scope: {scope}")
    yield from _shape_facts(section)

    default = section.labelled["default"].text
    if literal := _DEFAULT.match(default):
        yield f"{prefix}.default", entry.fact(decoded(literal[1] or literal[2]), f"Default: {default}")


def _value_scopes(section: Section) -> Iterator[tuple[str, Fact]]:
    """Values that count in other files than the key does, each with the files in which it counts."""
    by_value: dict[str, list[str]] = {}
    quotes = []
    texts = (
        block.text
        for block in section.blocks
        if "project or local" in block.text or "only from" in block.text
    )
    for sentence in (sentence for text in texts for sentence in sentences(shown(text))):
        if found := _NOT_FROM_REPOSITORY.match(sentence) or _ONLY_FROM_MANAGED.match(sentence):
            files = ["user", "managed"] if "project or local" in found[0] else ["managed"]
            by_value |= dict.fromkeys(literals(markdown.code_spans(found[0])), files)
            quotes.append(sentence)
    for sentence in filter(_STILL_TURNS_OFF.search, sentences(section.labelled["scope"].text)):
        by_value["false"] = FILES
        quotes.append(sentence)
    if by_value:
        yield f"settings.{section.entry.name}.value_scopes", section.entry.fact(by_value, " ".join(quotes))


def borrowed_scopes(described: list[Section]) -> Iterator[tuple[str, Fact]]:
    """Values that count in the same files as some other key."""
    said = {section.entry.name: section.labelled["scope"].text for section in described}
    for entry in (section.entry for section in described):
        for value, other in _AS_ANOTHER_KEY.findall(said[entry.name]):
            if files := scopes(said.get(other, "")):
                yield f"settings.{entry.name}.value_scopes", entry.fact({value: files}, said[entry.name])


def _shape_facts(section: Section) -> Iterator[tuple[str, Fact]]:
    phrase, bullets = section.labelled["type"]
    # 'The string "skills" in the ... array' describes an element, which is no key of its own.
    if phrase.endswith("` array") and phrase.startswith("the string"):
        return
    phrase = spelled_out(phrase, bullets)
    found = {path: section.entry.fact(value, f"Type: {phrase}") for path, value in shape(phrase)}
    if "members" in found:
        _add_tabled_members(found, section)
    for value in example_values(section.entry.name, section.blocks):
        widen(found, value)
    yield from ((f"settings.{section.entry.name}.{path}", value) for path, value in found.items())


def _add_tabled_members(found: dict[str, Fact], section: Section) -> None:
    """From a table of further fields, each with its type."""
    for table in tables_among(section.entry.page, section.blocks, KEY.fullmatch):
        if (column := table.column(lambda cell: dict(shape(shown(cell))))) is not None:
            found["members"] = replace(found["members"], value=found["members"].value + table.names)
            for row in table.rows:
                for path, value in shape(cell := shown(row.others[column])):
                    found[f"{row.names[0]}.{path}"] = table.fact(value, cell)


def other_names(section: Section) -> list[str]:
    texts = (block.text for block in section.blocks if "lso " in block.text)
    return [first or second for text in texts for first, second in _ALSO_WRITTEN.findall(text)]


def decoded(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text
