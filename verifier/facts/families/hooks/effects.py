"""What each event does with a hook's exit status, its top-level decision and the common output fields."""

from collections import defaultdict

from verifier.facts.families.hooks.reference import Reference
from verifier.facts.family import Extracted
from verifier.facts.passages import Passage
from verifier.text import pattern

_EXIT_EFFECTS = {
    "any failure blocks": pattern(r"(?i)any non-?zero"),
    "shown to Claude": pattern(r"(?i)stderr to Claude"),
    "shown to the user": pattern(r"(?i)stderr to (?:the )?user"),
    "ignored": pattern(r"(?i)\bignored\b|n't honored|not honored|^not read\b|\bdebug\b"),
}
_DISCARDED = pattern(r"\b(?:discards|ignores) ((?:(?! but ).)*)")
_ALL_OUTPUT = pattern(r"JSON output fields|hook's output")
_OTHER_NAME = pattern(r"leave `hookEventName` as `(\w+)`")
_DECIDES = pattern(r"(?i)(?:[^.]{1,40} or )?top-level `decision`")
_NAMES = pattern(r"(?:`?[A-Z]\w+`?(?:, |$))+")
_FIELD = pattern(r"`(systemMessage|continue)\b")


def extract(reference: Reference) -> Extracted:
    yield from _from_tables(reference)
    yield from _discarded(reference)
    for sentence in reference.sentences("exit-2", "`hookSpecificOutput`", "ignored"):
        if events := reference.events_in(sentence.text):
            yield "hooks.output.lost_on_exit_2", sentence.fact(sorted(events))
    for sentence in reference.sentences("leave `hookEventName` as `"):
        for event in reference.events_over(sentence.block):
            yield f"hooks.event.{event}.answers_as", sentence.fact(_OTHER_NAME.findall(sentence.text))


def _from_tables(reference: Reference) -> Extracted:
    for table in reference.event_tables:
        if any("PostToolUse" in row.names and "stderr" in row.description for row in table.rows):
            for row in table.rows:
                effects = [name for name, words in _EXIT_EFFECTS.items() if words.search(row.description)]
                for event in row.names if effects else ():
                    yield f"hooks.event.{event}.exit_2", table.fact(effects[0], row.description)
    for said in (each for each in reference.passages if each.block.rows and "level `decision`" in each.text):
        rows = [[cell.text for cell in row] for row in said.block.rows[1:]]
        deciding = (row for row in rows if any(_DECIDES.fullmatch(cell) for cell in row))
        if lists := [cell for row in deciding for cell in row if _NAMES.fullmatch(cell)]:
            events = sorted(reference.events_in(" ".join(lists)))
            yield "hooks.output.decision_events", said.quoting(lists[0]).fact(events)


def _discarded(reference: Reference) -> Extracted:
    found: dict[str, dict[str, Passage]] = defaultdict(dict)
    for sentence in (*reference.sentences("discards"), *reference.sentences("Claude Code ignores")):
        clause = _DISCARDED.search(sentence.text)
        if clause is None or sentence.block.rows or sentence.block.kind == "item":
            continue
        fields = ["continue", "systemMessage"] if _ALL_OUTPUT.search(clause[1]) else _FIELD.findall(clause[1])
        for event in reference.events_over(sentence.block) if fields else ():
            found[event] = dict.fromkeys(fields, sentence) | found[event]
    for event, said in found.items():
        yield f"hooks.event.{event}.discards", next(iter(said.values())).fact(sorted(said))
