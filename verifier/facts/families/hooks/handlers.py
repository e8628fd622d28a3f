"""Handler types, their fields, and the events that allow each."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from verifier import markdown
from verifier.facts.families.hooks import timeouts
from verifier.facts.families.hooks.handler_fields import TYPE_MEMBER, Field, read_fields
from verifier.facts.families.hooks.reference import LONGEST_LABEL, QUOTED_WORD, Reference
from verifier.facts.family import Extracted
from verifier.facts.passages import Passage, sentences
from verifier.facts.wording import JSON_TYPES
from verifier.text import pattern

_CHOICE = pattern(r'(?:^|: |Accepts |[Oo]ne of |[Ee]ither )(?:`"\w+"`,? )+or `"\w+"`')
_EXCLUSION = pattern(r"\b(?:but not|not|except)\b|n't\b|, and [A-Z]")
_NO_VERDICT = pattern(r"`ok: false` (?:has no effect|does(?:n't| not) (?:deny|block))")


def extract(reference: Reference) -> Extracted:
    mentions = list(_type_mentions(reference))
    types = list(dict.fromkeys(name for names, _ in mentions for name in names))
    if not types:
        return
    yield "hooks.handler_types", mentions[0][1].fact(types)
    fields = read_fields(reference, types)
    yield from _fields_by_type(fields, types)
    yield from _field_values(reference, fields, types)
    yield from timeouts.extract(reference, fields, types)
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
        names = [found[1] for item in items if (found := TYPE_MEMBER.search(item.text))]
        if "command" in names:
            yield names, lead


def _fields_by_type(fields: list[Field], types: list[str]) -> Extracted:
    for name in types:
        own = [field for field in fields if name in field.types]
        every = own + [field for field in fields if not field.types]
        if own:  # the common fields alone would make a new type's own fields look unknown
            where = own[0].said.quoting()
            yield f"hooks.handler.{name}.fields", where.fact(sorted({field.name for field in every}))
            required = sorted({field.name for field in every if field.is_required})
            yield f"hooks.handler.{name}.required", where.fact(required)


def _field_values(reference: Reference, fields: list[Field], types: list[str]) -> Extracted:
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
            shown[name].add(JSON_TYPES.get(type(value), "object"))  # `object_hook` left None for each
    return shown


def _supported(text: str, types: list[str]) -> list[str]:
    """The types that a sentence names between "support" and any exception."""
    granted = _EXCLUSION.split(text.partition("support")[2])[0]
    named = {*TYPE_MEMBER.findall(granted), *markdown.code_spans(granted)}
    return [name for name in types if name in named]


def _types_by_event(reference: Reference, types: list[str]) -> Extracted:
    """The summary of all events comes first, and wins over a remark in an event's own section."""
    for lead, items in reference.lists:
        if supported := _supported(markdown.plain(lead.text), types):
            names = " ".join(item.text for item in items if len(item.text) < LONGEST_LABEL)
            for event in reference.events_in(names):
                yield f"hooks.event.{event}.handler_types", lead.fact(supported)
    for sentence in reference.sentences(" support", "`command`"):
        subject = sentence.text.partition(" support")[0]
        if (supported := _supported(sentence.text, types)) and not _EXCLUSION.search(subject):
            for event in reference.events_in(subject):
                yield f"hooks.event.{event}.handler_types", sentence.fact(supported)
    for event, passages in reference.sections.items():
        for sentence in sentences(passages, "Only `type:", "supported"):
            named = TYPE_MEMBER.findall(sentence.text)
            yield (
                f"hooks.event.{event}.handler_types",
                sentence.fact([name for name in types if name in named]),
            )


def _ignored_verdicts(reference: Reference) -> Extracted:
    said = [each for each in reference.sentences("`ok: false` ") if _NO_VERDICT.search(each.text)]
    if events := {event for each in said for event in reference.events_in(each.text.partition(":")[0])}:
        yield "hooks.verdict_ignored_events", said[0].fact(sorted(events))
