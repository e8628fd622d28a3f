"""The hook events, which of them can block, and the variables that their hooks receive."""

from collections import defaultdict

from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Disagreement, Extracted
from verifier.facts.model import Fact
from verifier.facts.passages import Passage
from verifier.text import listed, pattern

_YES_OR_NO = pattern(r"(?i)\W*(?:(yes|true|✓|✅)|no|false|✗|❌)(?:\W|$)")
_FIRST_CELL = pattern(r"\n\| `([A-Z]\w+)`")
_BLOCKS = pattern(r"Blocks|Denies")
_VARIABLE = pattern(r"`(\$\{?)?(CLAUDE\w+)(<\w+>)?\}?`")
_GIVEN = pattern(r"access to|available|\bexports?\b")
_DENIED = pattern(r"\b(?:is no|no such|not available|isn't available|(?:n't|not) have)\b")


def extract(reference: Reference) -> Extracted:
    yield "hooks.events", _events(reference)
    yield from _disagreements(reference)
    yield from _blocking(reference)
    yield from _environment(reference)


def _events(reference: Reference) -> Fact:
    names = sorted(reference.events)
    if table := next(iter(reference.event_tables), None):
        return table.fact(names)
    first = next(each for each in reference.passages if reference.events_in(each.text))
    return first.quoting().fact(names)


def _disagreements(reference: Reference) -> Extracted:
    """Other pages repeat the table of events. They are not worth parsing for it."""
    for page in reference.candidates:
        copied = next((part for part in page.text.split("\n\n") if "\n| `SubagentStop`" in part), "")
        if extra := sorted(set(_FIRST_CELL.findall(copied)) - reference.events):
            yield Disagreement(
                f"{page.slug} lists {listed(extra)} among the hook events; the reference does not"
            )


def _blocking(reference: Reference) -> Extracted:
    for table in reference.event_tables:
        column = table.column(_YES_OR_NO.fullmatch)
        is_about_exit_2 = any("exit code 2" in heading.text.lower() for heading in table.block.headings())
        for row in table.rows if column is not None or is_about_exit_2 else ():
            answer = None if column is None else _YES_OR_NO.match(row.others[column])
            can_block = bool(answer[1] if answer else _BLOCKS.match(row.description))
            for event in row.names:
                yield f"hooks.event.{event}.can_block", table.fact(can_block, row.description)


def _environment(reference: Reference) -> Extracted:
    """A variable that a hook receives has its `$`, or is said to be given. One that the user sets is bare."""
    received: dict[str, Passage] = {}
    by_event: dict[str, dict[str, Passage]] = defaultdict(dict)
    for sentence in reference.sentences("CLAUDE"):
        if _DENIED.search(sentence.text):
            continue
        is_given = _GIVEN.search(sentence.text)
        for sigil, name, wildcard in _VARIABLE.findall(sentence.text):
            if sigil or is_given:
                received.setdefault(name + "*" * bool(wildcard), sentence)
            for event in reference.events_in(sentence.text) if is_given and not sigil else ():
                by_event[event].setdefault(name, sentence)
    prefixes = tuple(name[:-1] for name in received if name.endswith("*"))
    names = sorted(name for name in received if name.endswith("*") or not name.startswith(prefixes))
    if names:
        place = received.get("CLAUDE_PROJECT_DIR") or received[names[0]]
        yield "hooks.env", place.fact(names)
    for event, given in by_event.items():
        yield f"hooks.event.{event}.env", next(iter(given.values())).fact(sorted(given))
