"""Defaults: "`cleanupPeriodDays` defaults to 20"."""

import re
from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.facts.wording import NUMBER
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.enumerations import name_in
from verifier.rules.prose.figures import VALUE, Stated
from verifier.rules.prose.keys import key_of
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.phrases import LEFT_OUT
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import EVENTS, HANDLER_TYPES, is_distinctive, nearest_events
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

_CUES = ("default", "unless you", "omit", "you leave", "unset", "not set", "not specified", "of the box")
_VALUE = pattern(VALUE, re.IGNORECASE)
# The words that stand just before a default, and those that stand just after one.
_BEFORE = (
    pattern(r"(?i)\bdefault(?:s to|ing to|(?: value| timeout| limit)?(?: is| of|:| =)|s:| (?=[`\d])) ?"),
    pattern(r"(?i)\bdefault (?:[\w`.-]+ ){1,6}?is "),
    pattern(rf"(?i)^(?:by default|out of the box)\b[^.;]{{0,80}}? (?:after|for|is|at) (?=`?(?:\d|{NUMBER}))"),
    pattern(r"\b(?:after|a) (?=\d[^,.;]{0,24} unless you (?:set|change|override|raise|increase))"),
    pattern(
        rf"^(?:If|When) {LEFT_OUT}[^,]{{0,60}}?(?:,| it) [^.;,]{{0,40}}?"
        r"\b(?:uses|gets|runs on|after|back to) "
    ),
)
_AFTER = pattern(
    r"(?i)`?(?:(?: (?:character|token|byte|line|timeout|time|execution|limit|in a row)s?){0,2}"
    r" (?:by default|out of the box)| \((?:the )?default\)|[ -]default\b)"
)
_ENDS_A_CELL = pattern(r"[`\"]*(?: \(.*\))?$")
_NAME_AFTER = pattern(r"[\w ]{0,40}(?:\((?=`[^`]+`\))|unless you \w+ )(`[^`]+`)")
_COLUMNS = ("default", "default value", "default timeout")
_NAME = pattern(r"`([^`]+)`|\b([a-z]+[A-Z][\w.]*\w|[A-Z]+_\w+)")
_TIMEOUT = pattern(
    r"(?i)\btime[sd]?[ -]?outs?\b|\bkilled after|\bhooks? (?:gets?|ha(?:s|ve)|may run|can run)\b.*"
    r"(?:second|minute)"
)
_CLAUSE_START = pattern(r"; |, (?:and|but|while) |(?<!`), whose ")
# What a sentence may say in place of the name.
_DESCRIBED = {
    "env.BASH_DEFAULT_TIMEOUT_MS": r"(?!.*(?:hook|max))(?=.*\bbash (?:tool|command|timeout)).*\btimes? ?out",
    "env.MAX_MCP_OUTPUT_TOKENS": r"(?!.*warn)(?=.*\bmcp\b)(?=.*\b(?:output|respons|result)).*\btokens\b",
    "settings.cleanupPeriodDays": r"(?=.*\btranscripts\b)(?=.*\b(?:kept|keeps|retain|delet|clean)).*\bdays\b",
    "behaviour.effort": r"(?!.*(?:opus|sonnet|fable|agent|skill|plan|subscri))(?=.*\beffort\b)",
    "agents.field.model": (
        r".*(?:sub-?agents? (?:\w+ ){0,2}default to|default (?:sub-?agent model|model \w+ (?:a )?sub-?agent))"
    ),
}
_ANY_TOOL_HAS = ("behaviour.effort",)
_CHOICES = {
    "agents.field.model.default": "models.aliases",
    "behaviour.effort.default": "models.effort_levels",
}
_CUE_WORDS = frozenset({
    "timeout", "timeouts", "times", "time", "seconds", "killed", "transcripts", "tokens", "model",
    "subagents", "effort",
})  # fmt: skip


class Default(Struct, frozen=True):
    passage: Passage
    name: str  # as the message shows it
    keys: list[str]  # the facts that it may mean, likeliest first
    stated: Stated
    is_certain: bool = False


def defaults(document: Document) -> list[Default]:
    scanned = scan(document)
    names = scanned.words & document.facts.derived(_names_with_defaults)
    passages = scanned.wording_at(scanned.near(scanned.offsets(_CUES), names))
    read = (_default(passage, stated) for found in passages for passage, stated in _statements(found))
    return [default for default in read if default]


def _names_with_defaults(facts: Facts) -> frozenset[str]:
    parts = [key.split(".")[1:-1] for key in facts.facts if key.endswith(".default")]
    names = {name[-1] if is_distinctive(name[-1]) else name[0] for name in parts if name} - {"field"}
    return _CUE_WORDS.union(name.lower() for name in (*names, *facts.vocabulary.varying))


def _statements(passage: Passage) -> Iterator[tuple[Passage, Stated]]:
    """The defaults that a sentence states; for the header of a column of defaults, its cells'."""
    if passage.text.lower() in _COLUMNS:
        for cell in scan(passage.document).below(passage):
            if (found := _VALUE.match(cell.text)) and _ENDS_A_CELL.match(cell.text, found.end()):
                yield cell, Stated.of(found)
    text = passage.text
    led = [_VALUE.match(text, words.end()) for form in _BEFORE for words in form.finditer(text)]
    followed = [found for found in _VALUE.finditer(text) if _AFTER.match(text, found.end())]
    yield from ((passage, stated) for stated in dict.fromkeys(map(Stated.of, filter(None, led + followed))))


def _default(passage: Passage, stated: Stated) -> Default | None:
    """What the value is the default of: the nearest name before it, or else its row's."""
    clause = _CLAUSE_START.split(passage.text[: stated.start])[-1]
    rest = passage.text[stated.end :]
    if context.is_conditional(rest.replace(" unless you ", " ")) or context.is_our_choice(clause):
        return None
    aside = _NAME_AFTER.match(rest)
    names = _NAME.findall(clause if aside is None or passage.keys else f"{aside[1]} {clause}")
    for name in [*(name_in(code or word) for code, word in reversed(names)), *passage.keys]:
        if key := key_of(name, passage):
            return Default(passage, f"`{name}`", [f"{key}.default"], stated, is_distinctive(name))
        if is_distinctive(name) and not any(
            s.accepts(name, passage.document.facts) for s in (EVENTS, HANDLER_TYPES)
        ):
            return None
    for key, described in _DESCRIBED.items():
        if re.match(described, passage.bare.lower()) and (
            key not in _ANY_TOOL_HAS or context.is_about_it(passage)
        ):
            return Default(passage, f"`{key.rpartition('.')[2]}`", [f"{key}.default"], stated)
    return _hook_timeout(passage, stated, clause) if stated.is_number else None


def _hook_timeout(passage: Passage, stated: Stated, clause: str) -> Default | None:
    """It depends on the handler type, and on the event."""
    facts = passage.document.facts
    is_a_timeout = _TIMEOUT.search(" ".join([passage.bare, passage.column, *passage.keys]))
    types = HANDLER_TYPES.members(facts)
    if not is_a_timeout or not types or "hook" not in context.topics(passage):
        return None
    texts = (_CLAUSE_START.split(clause + passage.text[stated.start :])[0], *passage.surroundings[:-1])
    in_each = (
        [name for name in types if re.search(rf"(?i)\b{name.replace('_', '.')}\b", text)] for text in texts
    )
    named = next(filter(None, in_each), [])
    by_event = [key for event in nearest_events(passage) if facts.get(key := f"hooks.event.{event}.timeout")]
    keys = by_event + [f"hooks.handler.{name}.timeout" for name in named or types[:1]]
    whose = "this event's" if by_event else f"`{(named or types)[0]}`"
    return Default(passage, f"the timeout of {whose} hooks", keys, stated, is_certain=len(named) == 1)


@rule(
    "prose-wrong-default",
    "error",
    on=defaults,
    bad={"README.md": "In Claude Code, `cleanupPeriodDays` defaults to 7.\n"},
    good={"README.md": "In Claude Code, we set `cleanupPeriodDays` to 7.\n"},
)
def wrong_default(default: Default, facts: Facts) -> Iterator[Problem]:
    """The text gives a default that differs from the one in the docs.

    It covers variables, settings, front matter fields and hook timeouts, in any unit. A default for a
    named release or under a condition is left alone, and so is a value that the writer chose.
    """
    problem = _against_a_fact(default, facts) or _against_a_formula(default, facts)
    passage = default.passage
    if problem and context.is_general(passage) and not (context.is_own(passage) and not _is_plain(default)):
        yield problem


def _is_plain(default: Default) -> bool:
    """Whether it is Claude Code's default even in text on the repository, whose tables show its own."""
    passage = default.passage
    # Beside a column of the writer's own values, a default is not theirs.
    headers = [cell.text for cell in passage.block.rows[0]] if passage.row else []
    is_in_own_table = passage.row and not any(map(context.is_our_choice, headers))
    return default.is_certain and not is_in_own_table and default.name.startswith("`")


def _against_a_fact(default: Default, facts: Facts) -> Problem | None:
    stated, key = default.stated, default.keys[0]
    choices = facts.names(_CHOICES.get(key) or key.removesuffix("default") + "values")
    if not all(stated.contradicts(facts.value(each), choices - {"default"}) for each in default.keys):
        return None
    actual = facts.value(key)
    shown = (
        f"{actual} seconds"
        if key.startswith("hooks.")
        else f"`{actual if isinstance(actual, str) else str(actual).lower()}`"
    )
    is_certain = default.is_certain or (
        key.startswith("agents.") and context.names_claude_code(default.passage)
    )
    said = f"{stated.written} {stated.unit}".rstrip() if stated.is_number else f"`{stated.written}`"
    return Problem(
        default.passage.span(stated.written),
        f"{default.name} defaults to {shown}, not {said}",
        f"write {shown}",
        key,
        severity=None if is_certain and not context.is_own(default.passage) else "warning",
    )


def _against_a_formula(default: Default, facts: Facts) -> Problem | None:
    stated, varying = default.stated, facts.vocabulary.varying.get(default.name.strip("`"))
    if not varying or not stated.is_number or facts.get(default.keys[0]):
        return None
    if any(f"{reading:.0f}" in varying.words for reading in stated.readings()):
        return None
    message = f"{default.name} has no fixed default, and the docs give no figure of {stated.written}"
    at = default.passage.span(stated.written)
    return Problem(
        at, message, "describe it as the docs do, or link to them", url=varying.url, severity="warning"
    )
