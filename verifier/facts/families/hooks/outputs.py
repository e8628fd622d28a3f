"""The JSON that a hook may return."""

from collections import defaultdict
from collections.abc import Iterator

from verifier.facts.families.hooks.reference import QUOTED_WORD, Reference, key_paths
from verifier.facts.family import Disagreement, Extracted
from verifier.facts.passages import Passage
from verifier.facts.tables import Table
from verifier.text import listed, pattern, version_key

_SPECIFIC = "hookSpecificOutput"
_TOP_LEVEL = {"decision", "reason"}  # tables mix these with the fields that go under hookSpecificOutput
_EXAMPLE_EVENT = pattern(r'"hookEventName": "(\w+)"')
_DOTTED_FIELD = pattern(rf"{_SPECIFIC}\.(\w+)")
_MEMBER_VALUE = pattern(r'`"\w+": "(\w+)"`')
_IS_OUTPUT = pattern(r"(?i)decision control|output|\breturn\b")
_SLASHED_VALUES = pattern(r"`(?:\w+\.)*(\w+)` \((\w+(?:/\w+)+)\)")
_PIPED_VALUES = pattern(r'"(\w+)": ("\w+"(?: \| (?:"\w+"|undefined))+)')
_WORD = pattern(r"\w+")
_OSC_CODES = pattern(r"OSC ((?:`?\d+`?(?:/|, and |, or |, | and | or )?)+)")
_REJECTION = pattern(r"(?i)reject|ignor|outside|n't|\bnot\b")


def extract(reference: Reference) -> Extracted:
    yield from _common(reference)
    yield from _specific(reference)
    yield from _values(reference)
    yield from _allowlist(reference)
    yield from _heard_stdout(reference)


def _heard_stdout(reference: Reference) -> Extracted:
    """One sentence names the events. Where it is a bullet, its siblings name further ones."""
    for sentence in reference.sentences("stdout", "context"):
        if len(events := reference.events_in(sentence.text)) > 1:
            for lead, items in reference.lists:
                if "stdout" in lead.text and any(item.block is sentence.block for item in items):
                    events += reference.events_in(" ".join(item.text.partition(":")[0] for item in items))
            yield "hooks.output.stdout_events", sentence.fact(sorted(set(events)))


def _common(reference: Reference) -> Extracted:
    for table in reference.field_tables:
        if {"continue", "stopReason"} <= set(table.names):
            yield "hooks.output.common", table.fact(sorted(table.names))
    for example in reference.examples('"suppressOutput"'):
        yield "hooks.output.common", example.fact(sorted({path[0] for path in key_paths(example.text)}))


def _output_tables(reference: Reference) -> Iterator[tuple[str, Table]]:
    for table in reference.field_tables:
        heading = table.block.heading.text if table.block.heading else ""
        if _IS_OUTPUT.search(heading) or "can return" in reference.before(table):
            yield from ((event, table) for event in reference.events_over(table.block))


def _shown_fields(reference: Reference) -> Iterator[tuple[str, tuple[str, ...], Passage]]:
    """Each key under hookSpecificOutput in an example, with its event."""
    for passage in reference.passages:
        if event := _EXAMPLE_EVENT.search(passage.text):
            for path in key_paths(passage.text):
                if path[0] == _SPECIFIC and path[1:]:
                    yield event[1], path[1:], passage.quoting()


def _specific(reference: Reference) -> Extracted:
    fields: dict[str, dict[str, Passage]] = defaultdict(dict)
    nested: dict[str, set[str]] = defaultdict(set)  # a table may list the members of one field
    for event, (name, *inner), example in _shown_fields(reference):
        fields[event][name] = example
        nested[event].update(inner)
    for event, table in _output_tables(reference):
        if table.names[0] not in nested[event]:
            values = _MEMBER_VALUE.findall(table.block.text)  # a table of outcomes lists these, not fields
            names = {name.rpartition(".")[2] for name in table.names if name not in values} - _TOP_LEVEL
            tabled = dict.fromkeys(sorted(names), table.passage())
            fields[event] = tabled | fields[event]
    for sentence in reference.sentences(f"{_SPECIFIC}."):
        for event in () if " discards " in sentence.text else reference.events_over(sentence.block):
            for name in _DOTTED_FIELD.findall(sentence.text):
                fields[event].setdefault(name, sentence)
    for event in sorted(reference.events):
        if found := fields[event]:
            names = {*found, "hookEventName"}
            yield f"hooks.event.{event}.output_fields", next(iter(found.values())).fact(sorted(names))


def _values(reference: Reference) -> Extracted:
    said: dict[str, list[tuple[list[str], Passage]]] = defaultdict(list)
    for _, table in _output_tables(reference):
        for row in table.rows:
            if QUOTED_WORD.match(row.description):
                passage = table.passage(row.description)
                said[row.names[0]].append((QUOTED_WORD.findall(row.description), passage))
    for sentence in reference.sentences("` (", "/"):
        for name, values in _SLASHED_VALUES.findall(sentence.text) if sentence.block.rows else ():
            said[name].append((values.split("/"), sentence))
    for example in reference.examples('" | '):
        if not reference.events_over(example.block):
            continue
        for name, values in _PIPED_VALUES.findall(example.text):
            said[name].append(([word for word in _WORD.findall(values) if word != "undefined"], example))
    for name, mentions in said.items():
        offered = {value for found, _ in mentions for value in found}
        yield f"hooks.output.{name}.values", mentions[0][1].fact(sorted(offered))


def _sequences(text: str) -> set[str]:
    codes = {
        f"OSC {code}" for run in _OSC_CODES.findall(text) for code in _WORD.findall(run) if code.isdigit()
    }
    return codes | ({"BEL"} if "BEL" in text else set())


def _allowlist(reference: Reference) -> Extracted:
    """It stands twice, in a row and in bullets, and the codes that are rejected stand close by."""
    said = [
        (_sequences(sentence.text), sentence)
        for sentence in reference.sentences("OSC")
        if sentence.block.rows
        and "`terminalSequence`" in sentence.block.text
        and not _REJECTION.search(sentence.text)
    ]
    for lead, items in reference.lists:
        if any("OSC" in item.text for item in items) and not _REJECTION.search(lead.text):
            said.append(({name for item in items for name in _sequences(item.text.partition(":")[0])}, lead))
    said = [(names, passage) for names, passage in said if names]
    if not said:
        return
    allowed = set().union(*(names for names, _ in said))
    ordered = sorted(allowed, key=lambda name: (name == "BEL", version_key(name)))
    yield "hooks.terminal_sequence.allowlist", said[0][1].fact(ordered)
    if disputed := [name for name in ordered if any(name not in names for names, _ in said)]:
        yield Disagreement(f"only one of the two lists of terminal sequences has {listed(disputed)}")
