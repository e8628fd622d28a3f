"""How a matcher is read, and what each event gives it to match."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Extracted
from verifier.facts.passages import Passage, sentences
from verifier.facts.tables import Table
from verifier.facts.wording import VERSION
from verifier.text import pattern

# The values of `hooks.matcher.EVENT.on`, each with the words by which the docs describe it.
_SUBJECTS = {
    "tool name": pattern(r"(?i)\btools?\b|tool_name"),
    "agent type": pattern(r"(?i)agent"),
    "file name": pattern(r"(?i)file ?names?|basename"),
    "server name": pattern(r"(?i)\bserver"),
    "model name": pattern(r"(?i)\bmodel"),
    "command name": pattern(r"(?i)\bcommand"),
}
_NO_MATCHER = pattern(
    r"(?i)no matcher|(?:not|n't) support|unsupported|always fires|ignored|^\W*(?:none|nothing|n/a)\b"
)
_VALUE = pattern(r'`"?([a-z][a-z_0-9]*)"?`')
_ONLY_VALUES = pattern(rf"(?:{_VALUE.pattern}(?:,? (?:or |and )?|$))+")
_SAME_AS = pattern(r"same (?:matcher )?values as `?(\w+)")
_SKIPPED_TOOL = pattern(r"(?:(?:n't| not) fire|Neither event fires) for `([A-Z]\w+)`\.")
_CHARACTER = pattern(r"\b(letters|digits|spaces)\b|`\\?([^\w\s`]|_)`")
_VERSION = pattern(rf"\bv{VERSION}")
_NAMES_VALUES = pattern(r"Matching |(?:The )?(?:`\w+`,? (?:and )?)+(?:types?|values?|matchers?)$")
_LATER_SYNTAX = {"comma": "Comma", "hyphen": "Hyphen"}


def extract(reference: Reference) -> Extracted:
    yield from _syntax(reference)
    table = next((table for table in reference.event_tables if _is_about_matchers(table)), None)
    yield from _tabled(reference, table) if table else _sectioned(reference)
    yield from _later_values(reference)
    for event, passages in reference.sections.items():
        for sentence in sentences(passages, " fire", " for "):
            if skipped := _SKIPPED_TOOL.findall(sentence.text):
                yield f"hooks.matcher.{event}.skips", sentence.fact(skipped)


def _characters(text: str) -> list[str]:
    return sorted({word or sign for word, sign in _CHARACTER.findall(text)})


def _syntax(reference: Reference) -> Extracted:
    for sentence in reference.sentences("letters", "digits", "`_`"):
        events = reference.events_in(sentence.text)
        if events or "atche" in sentence.block.text:
            for owner in [f"hooks.matcher.{event}" for event in events] or ["hooks.matcher"]:
                yield f"{owner}.exact_characters", sentence.fact(_characters(sentence.text))
    for sentence in reference.sentences("separated", "xact"):
        if signs := _characters(sentence.text):
            yield "hooks.matcher.separators", sentence.fact(signs)
    for name, word in _LATER_SYNTAX.items():
        for sentence in reference.sentences(word, "require"):
            if version := _VERSION.search(sentence.text):
                yield f"since.matcher.{name}", sentence.fact(version[1])


def _later_values(reference: Reference) -> Extracted:
    for sentence in reference.sentences(" or later", " require"):
        subject, _, requirement = sentence.text.partition(" require")
        if _NAMES_VALUES.match(subject) and (version := _VERSION.search(requirement)):
            yield from (
                (f"since.hooks.{name}", sentence.fact(version[1])) for name in _VALUE.findall(subject)
            )


def _is_about_matchers(table: Table) -> bool:
    return any("PreToolUse" in row.names and "`Bash`" in " ".join(row.others) for row in table.rows)


def _tabled(reference: Reference, table: Table) -> Extracted:
    examples = table.column(lambda cell: "`" in cell) or 0
    cells = {event: markdown.plain(row.others[examples]) for row in table.rows for event in row.names}
    for row in table.rows:
        said = markdown.plain("; ".join(row.others[:examples] + row.others[examples + 1 :]))
        for event in row.names:
            same_as = _SAME_AS.search(cells[event])
            cell = cells.get(same_as[1], "") if same_as else cells[event]
            quote = f"{event}: {said}; {cell}"
            if _ONLY_VALUES.fullmatch(cell):
                yield from _closed(reference, event, set(_VALUE.findall(cell)), table.passage(quote))
            elif _NO_MATCHER.search(said) or _NO_MATCHER.search(cell):
                yield f"hooks.matcher.{event}.on", table.fact("nothing", quote)
            elif subject := next((name for name, words in _SUBJECTS.items() if words.search(said)), None):
                yield f"hooks.matcher.{event}.on", table.fact(subject, quote)


def _sectioned(reference: Reference) -> Extracted:
    """The layout before the table: each event's section lists its matchers."""
    for event, passages in reference.sections.items():
        if same_as := next(filter(None, (_SAME_AS.search(passage.text) for passage in passages)), None):
            passages = reference.sections.get(same_as[1], [])
        for lead, items in reference.lists:
            if lead in passages and "atchers" in lead.text:
                if values := {found[1] for item in items if (found := _VALUE.match(item.text))}:
                    yield from _closed(reference, event, values, lead)
                elif any(item.text.startswith("`Bash`") for item in items):
                    yield f"hooks.matcher.{event}.on", lead.fact("tool name")


def _closed(reference: Reference, event: str, examples: set[str], said: Passage) -> Extracted:
    """The summary gives only examples; the event's own section has the full set."""
    values, removed = set(examples), set[str]()
    for names, text in _listings(reference, event):
        if len(examples.intersection(names)) >= min(len(examples), 2):
            for name, description in zip(names, text, strict=True):
                (removed if description.startswith("Removed") else values).add(name)
    yield f"hooks.matcher.{event}.on", said.fact("listed value")
    yield f"hooks.matcher.{event}.values", said.fact(sorted(values - removed))
    for sentence in sentences(reference.sections[event], "Removed") if removed else ():
        yield f"hooks.matcher.{event}.removed_values", sentence.fact(sorted(removed))


def _listings(reference: Reference, event: str) -> Iterator[tuple[list[str], list[str]]]:
    """Names with their descriptions: a table's rows, or the choices that one row opens with."""
    for table in reference.field_tables:
        if event in reference.events_over(table.block):
            yield [row.names[0] for row in table.rows], [row.description for row in table.rows]
            for row in table.rows:
                names = _VALUE.findall(markdown.sentences(row.description)[0].text)
                yield names, [""] * len(names)
