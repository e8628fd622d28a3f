"""Handler types, their fields and timeouts, and the events that allow each."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from verifier import markdown
from verifier.facts.families.hooks.reference import QUOTED_WORD, Reference
from verifier.facts.family import Extracted
from verifier.facts.passages import Passage, sentences
from verifier.facts.tables import Table
from verifier.facts.wording import JSON_TYPES
from verifier.text import pattern

_TYPE_MEMBER = pattern(r'`"?type"?: "(\w+)"`')
_FIELD_BULLET = pattern(r"`(\w+)`:")
_REQUIRED = pattern(r"(?i)\W*(?:(yes|required|true|✓)|no|optional|false)\W*")
_CHOICE = pattern(r'(?:^|: |Accepts |[Oo]ne of |[Ee]ither )(?:`"\w+"`,? )+or `"\w+"`')
_SECONDS_FOR = pattern(r"(\d+)(?: seconds)? for ([^;.\d]+)")
_DEFAULT_SECONDS = pattern(r"(?i)default(?: timeout)?(?: for this event)?(?::| of| is) (\d+(?:\.\d+)?)")
_LONGEST_SECONDS = pattern(r"up to (\d+) seconds")
_NUMBER = pattern(r"(?<![\w.])\d+(?:\.\d+)?")
_CLAUSE = pattern(r"[;.] |, and (?=to \d|`[A-Z]\w+` [a-z])")
_EXCLUSION = pattern(r"\b(?:but not|not|except)\b|n't\b|, and [A-Z]")
_NO_VERDICT = pattern(r"`ok: false` (?:has no effect|does(?:n't| not) (?:deny|block))")


class _Field(Struct, frozen=True):
    name: str
    is_required: bool
    types: list[str]  # empty for a field that all types have
    said: Passage


def extract(reference: Reference) -> Extracted:
    mentions = list(_type_mentions(reference))
    types = list(dict.fromkeys(name for names, _ in mentions for name in names))
    if not types:
        return
    yield "hooks.handler_types", mentions[0][1].fact(types)
    fields = [*_tabled_fields(reference, types), *_bulleted_fields(reference)]
    yield from _fields_by_type(fields, types)
    yield from _field_values(reference, fields, types)
    timeouts = [field for field in fields if field.name == "timeout"]
    yield from _type_timeouts(reference, timeouts, types)
    yield from _event_timeouts(reference, timeouts)
    yield from _types_by_event(reference, types)
    yield from _ignored_verdicts(reference)


def _type_mentions(reference: Reference) -> Iterator[tuple[list[str], Passage]]:
    """Each list of types that includes `command`: the `type` field's values, or a bullet for each."""
    rows = (
        table.passage(row.description)
        for table in reference.field_tables
        for row in table.rows
        if row.names == ["type"]
    )
    bullets = (item for _, items in reference.lists for item in items if item.text.startswith("`type`:"))
    for said in (*rows, *bullets):
        if "command" in (names := QUOTED_WORD.findall(said.text)):
            yield names, said
    for lead, items in reference.lists:
        names = [found[1] for item in items if (found := _TYPE_MEMBER.search(item.text))]
        if "command" in names:
            yield names, lead


def _types_in(text: str, types: list[str]) -> list[str]:
    """Prose spells `mcp_tool` as "MCP tool"."""
    words = f" {' '.join(''.join(c if c.isalnum() else ' ' for c in text.lower()).split())} "
    return [name for name in types if f" {name.replace('_', ' ')} " in words]


def _tabled_fields(reference: Reference, types: list[str]) -> Iterator[_Field]:
    for table in reference.field_tables:
        column = table.column(_REQUIRED.fullmatch)
        owners = (
            None if column is None or reference.events_over(table.block) else _owners(reference, table, types)
        )
        for row in table.rows if owners is not None else ():
            answer = _REQUIRED.fullmatch(row.others[column or 0])
            said = table.passage(markdown.plain(row.description))
            yield from (_Field(name, bool(answer and answer[1]), owners or [], said) for name in row.names)


def _owners(reference: Reference, table: Table, types: list[str]) -> list[str] | None:
    """The types that a table of fields is about: empty for all, None for none."""
    for row in table.rows:
        if row.names == ["type"] and (named := QUOTED_WORD.findall(row.description)):
            return [] if len(named) > 1 else named
    heading = table.block.heading.text if table.block.heading else ""
    return _types_in(heading, types) or _types_in(reference.before(table), types) or None


def _bulleted_fields(reference: Reference) -> Iterator[_Field]:
    """The layout before the tables: a bullet for `type`, and its siblings."""
    for _, items in reference.lists:
        opening = next((item for item in items if item.text.startswith("`type`:")), None)
        for item in items:
            name = _FIELD_BULLET.match(item.text)
            if opening and name and item.block.depth == opening.block.depth:
                owners = _TYPE_MEMBER.findall(item.text) or QUOTED_WORD.findall(opening.text)
                yield _Field(name[1], "ptional" not in item.text, owners, item)


def _fields_by_type(fields: list[_Field], types: list[str]) -> Extracted:
    for name in types:
        own = [field for field in fields if name in field.types]
        every = own + [field for field in fields if not field.types]
        if own:  # the common fields alone would make a new type's own fields look unknown
            where = own[0].said.quoting()
            yield f"hooks.handler.{name}.fields", where.fact(sorted({field.name for field in every}))
            required = sorted({field.name for field in every if field.is_required})
            yield f"hooks.handler.{name}.required", where.fact(required)


def _field_values(reference: Reference, fields: list[_Field], types: list[str]) -> Extracted:
    shown = _shown_types(reference, types)
    for field in (field for field in fields if field.name != "type"):
        key, text = f"hooks.field.{field.name}", field.said.text
        opening = markdown.sentences(text)[0].text
        if choice := _CHOICE.search(text):
            yield f"{key}.values", field.said.fact(sorted(QUOTED_WORD.findall(choice[0])))
            yield f"{key}.type", field.said.fact("string")
        elif "`true`" in opening:
            yield f"{key}.type", field.said.fact("boolean")
        elif 'such as `"' in opening:
            yield f"{key}.type", field.said.fact("string")
        elif len(shown[field.name]) == 1:
            yield f"{key}.type", field.said.fact(*shown[field.name])
        for sentence in markdown.sentences(text) if field.name == "if" else ():
            if len(events := reference.events_in(sentence.text)) > 2:
                yield (
                    f"{key}.events",
                    field.said.quoting(sentence.text).fact(sorted(events)),
                )


def _shown_types(reference: Reference, types: list[str]) -> dict[str, set[str]]:
    """The tables give no types, so they are read from the examples."""
    shown: dict[str, set[str]] = defaultdict(set)

    objects: list[dict[str, object]] = []
    for example in reference.examples('"hooks"'):
        with suppress(ValueError, RecursionError):
            json.loads(example.text, object_hook=objects.append)
    for members in (members for members in objects if members.get("type") in types):
        for name, value in members.items():
            shown[name].add(JSON_TYPES.get(type(value), "object"))  # the hook turns objects into None
    return shown


def _seconds(text: str) -> float:
    return float(text) if "." in text else int(text)


def _type_timeouts(reference: Reference, fields: list[_Field], types: list[str]) -> Extracted:
    for field in fields:
        for seconds, named in _SECONDS_FOR.findall(field.said.text):
            for name in _types_in(named, types):
                yield f"hooks.handler.{name}.timeout", field.said.fact(int(seconds))
        if len(field.types) == 1 and (default := _DEFAULT_SECONDS.search(field.said.text)):
            yield f"hooks.handler.{field.types[0]}.timeout", field.said.fact(_seconds(default[1]))
    for sentence in reference.sentences("-second execution limit"):
        if number := _NUMBER.search(sentence.text):
            yield "hooks.handler.command.timeout", sentence.fact(_seconds(number[0]))


def _event_timeouts(reference: Reference, fields: list[_Field]) -> Extracted:
    for event, passages in reference.sections.items():
        for sentence in sentences(passages, "default timeout"):
            if default := _DEFAULT_SECONDS.search(sentence.text):
                yield f"hooks.event.{event}.timeout", sentence.fact(_seconds(default[1]))
        for sentence in sentences(passages, "budget", "up to"):
            if longest := _LONGEST_SECONDS.search(sentence.text):
                yield f"hooks.event.{event}.longest_timeout", sentence.fact(int(longest[1]))
    for field in fields:
        for clause in _CLAUSE.split(field.said.text):
            if number := _NUMBER.search(clause):
                for event in reference.events_in(clause):
                    yield f"hooks.event.{event}.timeout", field.said.fact(_seconds(number[0]))


def _supported(text: str, types: list[str]) -> list[str]:
    """The types that a sentence names between "support" and any exception."""
    granted = _EXCLUSION.split(text.partition("support")[2])[0]
    named = {*_TYPE_MEMBER.findall(granted), *markdown.code_spans(granted)}
    return [name for name in types if name in named]


def _types_by_event(reference: Reference, types: list[str]) -> Extracted:
    """The summary of all events comes first, and wins over a remark in an event's own section."""
    for lead, items in reference.lists:
        if supported := _supported(markdown.plain(lead.text), types):
            for event in (
                event for item in items if len(item.text) < 100 for event in reference.events_in(item.text)
            ):
                yield f"hooks.event.{event}.handler_types", lead.fact(supported)
    for sentence in reference.sentences(" support", "`command`"):
        subject = sentence.text.partition(" support")[0]
        if (supported := _supported(sentence.text, types)) and not _EXCLUSION.search(subject):
            for event in reference.events_in(subject):
                yield f"hooks.event.{event}.handler_types", sentence.fact(supported)
    for event, passages in reference.sections.items():
        for sentence in sentences(passages, "Only `type:", "supported"):
            named = _TYPE_MEMBER.findall(sentence.text)
            yield (
                f"hooks.event.{event}.handler_types",
                sentence.fact([name for name in types if name in named]),
            )


def _ignored_verdicts(reference: Reference) -> Extracted:
    said = [each for each in reference.sentences("`ok: false` ") if _NO_VERDICT.search(each.text)]
    if events := sorted(
        {event for each in said for event in reference.events_in(each.text.partition(":")[0])}
    ):
        yield "hooks.verdict_ignored_events", said[0].fact(events)
