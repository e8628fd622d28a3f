"""The JSON that a hook receives."""

from collections import defaultdict
from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.hooks.reference import (
    CAPITALISED,
    EXAMPLE_EVENT,
    Reference,
    key_paths,
)
from verifier.facts.family import Extracted
from verifier.facts.model import Fact
from verifier.facts.passages import Passage, sentences
from verifier.text import pattern

_INPUT_FIELD = pattern(r"`([a-z][a-z_]*)`")
_RECEIVES = pattern(r"hooks (?:also )?receive (.*?)(?:\bwithout\b|$)")
_ALSO_GETS = pattern(r"(?:input also carries|they also receive) (?:the |an? )?`([a-z_]+)`")
_SAME_FIELDS = pattern(r"hooks receive the same fields as `?(\w+)")


def extract(reference: Reference) -> Extracted:
    shown: dict[str, set[str]] = defaultdict(set)
    places: dict[str, Passage] = {}
    for example in reference.examples('"hook_event_name"'):
        if (named := EXAMPLE_EVENT.search(example.text)) and example.block.language.startswith("json"):
            for name in {named[1], *reference.events_over(example.block)} & reference.events:
                shown[name] |= {path[0] for path in key_paths(example.text)}
                places[name] = example
    if not (common := _common(reference, shown, places)):
        return
    yield "hooks.input.common", common
    for event, names, place in _without_example(reference, shown):
        if event not in shown:
            shown[event], places[event] = names, place
    for event, fields in sorted(shown.items()):
        own = _described(reference, event, fields) - set(common.value)
        yield f"hooks.event.{event}.input_fields", places[event].fact(sorted(own))
    yield from _tool_inputs(reference)


def _common(reference: Reference, shown: dict[str, set[str]], places: dict[str, Passage]) -> Fact | None:
    for table in reference.field_tables:
        if {"session_id", "hook_event_name"} <= set(table.names):
            beside = (other for other in reference.field_tables if other.block.heading is table.block.heading)
            return table.fact(sorted({name for other in beside for name in other.names}))
    # Before the table, one example in TypeScript's notation had them.
    for example in reference.examples("session_id: string"):
        lines = (line.strip().partition(": ") for line in example.text.split("\n"))
        return example.fact(sorted(name for name, colon, _ in lines if colon and name.isidentifier()))
    return next(iter(places.values())).fact(sorted(set.intersection(*shown.values()))) if shown else None


def _without_example(
    reference: Reference, shown: dict[str, set[str]]
) -> Iterator[tuple[str, set[str], Passage]]:
    """An event's input may be just a table, or the same as that of an event which is in `shown` by then."""
    for table in reference.field_tables:
        for event in reference.events_over(table.block):
            if event not in shown and "hooks receive" in reference.before(table):
                names = {name.partition(".")[0] for name in table.names}
                yield event, names, table.passage()
    for sentence in reference.sentences("same fields as"):
        if (other := _SAME_FIELDS.search(sentence.text)) and other[1] in shown:
            for event in reference.events_over(sentence.block):
                yield event, _described(reference, other[1], shown[other[1]]), sentence


def _described(reference: Reference, event: str, shown: set[str]) -> set[str]:
    """Optional fields are often missing from the example, and stand in a sentence or a table."""
    fields = set(shown)
    for sentence in sentences(reference.sections[event], "hooks", "receive"):
        if (received := _RECEIVES.search(sentence.text)) and event in sentence.text:
            fields.update(_INPUT_FIELD.findall(received[1]))
    for sentence in sentences(reference.sections[event], " also "):
        fields.update(_ALSO_GETS.findall(sentence.text))
    for table in reference.field_tables:
        if table.rows[0].names[0] in fields and event in reference.events_over(table.block):
            fields.update(name.partition(".")[0] for name in table.names)
    return fields


def _tool_inputs(reference: Reference) -> Extracted:
    """A tool's first table is its input; a second one is its response."""
    for table in reference.field_tables:
        heading = table.block.heading
        tool = markdown.plain(heading.text).strip("`").removesuffix(" tool") if heading else ""
        is_tool = CAPITALISED.fullmatch(tool) and tool not in reference.events
        if is_tool and "PreToolUse" in reference.events_over(table.block):
            yield f"hooks.tool_input.{tool}", table.fact(sorted(table.names))
