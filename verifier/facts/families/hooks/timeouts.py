"""How long a hook may run, by its type and by its event."""

from verifier.facts.families.hooks.handler_fields import Field, types_in
from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Extracted
from verifier.facts.passages import sentences
from verifier.text import pattern

_SECONDS_FOR = pattern(r"(\d+)(?: seconds)? for ([^;.\d]+)")
_DEFAULT_SECONDS = pattern(r"(?i)default(?: timeout)?(?: for this event)?(?::| of| is) (\d+(?:\.\d+)?)")
_LONGEST_SECONDS = pattern(r"up to (\d+) seconds")
_NUMBER = pattern(r"(?<![\w.])\d+(?:\.\d+)?")
_CLAUSE = pattern(r"[;.] |, and (?=to \d|`[A-Z]\w+` [a-z])")


def extract(reference: Reference, fields: list[Field], types: list[str]) -> Extracted:
    timeouts = [field for field in fields if field.name == "timeout"]
    yield from _type_timeouts(reference, timeouts, types)
    yield from _event_timeouts(reference, timeouts)


def _seconds(text: str) -> float:
    return float(text) if "." in text else int(text)


def _type_timeouts(reference: Reference, fields: list[Field], types: list[str]) -> Extracted:
    for field in fields:
        for seconds, named in _SECONDS_FOR.findall(field.said.text):
            for name in types_in(named, types):
                yield f"hooks.handler.{name}.timeout", field.said.fact(int(seconds))
        if len(field.types) == 1 and (default := _DEFAULT_SECONDS.search(field.said.text)):
            yield f"hooks.handler.{field.types[0]}.timeout", field.said.fact(_seconds(default[1]))
    for sentence in reference.sentences("-second execution limit"):
        if number := _NUMBER.search(sentence.text):
            yield "hooks.handler.command.timeout", sentence.fact(_seconds(number[0]))


def _event_timeouts(reference: Reference, fields: list[Field]) -> Extracted:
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
