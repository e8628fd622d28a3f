"""Denials: "there is no X", "X is undocumented", "X is deprecated", of a name that the docs have."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.enumerations import name_in
from verifier.rules.prose.keys import settings_key
from verifier.rules.prose.nouns import nouns_in
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import (
    AGENT_FIELDS,
    COMMANDS,
    EVENTS,
    FLAGS,
    HANDLER_TYPES,
    SETTINGS,
    SKILL_FIELDS,
    SUBJECTS,
    VARIABLES,
    Subject,
    is_distinctive,
)
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

Kind = Literal["absent", "undocumented", "deprecated"]

_CUES = (
    "is no", "are no", "'s no", "has no", "no `", "t exist", "t support", "t have", "t offer", "t a real",
    "t a valid", "t an official", "undocumented", "t documented", "official doc", "t in the doc", "t mention",
    "never mention", "deprecated", "removed", "no longer",
)  # fmt: skip
_NEARBY = pattern(r"`|[a-z][._][a-z]|--[a-z]| /[a-z]|hook event")
_ONE = r"(?:`[^`]+`|[\w.]*[a-z][A-Z_][\w.]*\w|[A-Z]+_\w+|CLAUDE[\w.]+md|(?:--|/)[a-z][\w-]+)"
_NAMED = rf"(?P<names>{_ONE}(?:(?:,? (?:n?or|and) |, ){_ONE})*)(?P<noun>(?: [a-z]+){{0,3}}?)"
_ENDS = (
    r"(?=$|[.,;:!)](?!\w)| [—–(-]| (?:in|to) (?:claude code|the (?:official )?docs)|"
    r" (?:and|so|but|yet|at all|either|anywhere|now|in favou?r)\b)"
)
_SUBJECT = rf"(?:^\W*|[,;:] |\b(?:[Tt]he|that|but|and) ){_NAMED}"
# Each form is slow to compile and to run, so a few of its words are looked for first.
_FORMS: tuple[tuple[Kind, str, re.Pattern[str]], ...] = (
    (
        "absent",
        "[se] no |t (?:have|support|offer|provide)",
        pattern(
            r"(?:[Tt]here(?: is| are|'s) no(?: such)?|(?:Claude Code|[Tt]he CLI|Skills|Subagents|sandbox) "
            r"(?:has no|have no|do(?:es)?(?: not|n't) (?:have|support|offer|provide)"
            rf"(?: an?| the)?)) {_NAMED}{_ENDS}"
        ),
    ),
    (
        "absent",
        "t (?:exist|supported|real|an? (?:real|valid|supp|offic))",
        pattern(
            rf"{_SUBJECT} (?:do(?:es)?(?: not|n't) exist|(?:is|are)(?: not|n't) "
            rf"(?:supported|real|an? (?:real|valid|supported|official) (?P<kind>[a-z ]{{3,24}}?))){_ENDS}"
        ),
    ),
    (
        "undocumented",
        "documented|l doc|the doc",
        pattern(
            rf"{_SUBJECT} (?:is|are|remains)(?: still| an?)?(?: undocumented|"
            r"(?: not|n't) (?:yet )?(?:documented|(?:listed |mentioned )?in the (?:official )?doc\w+))"
            rf"(?: [a-z]+)??{_ENDS}"
        ),
    ),
    ("absent", " exists", pattern(rf"\b[Nn]o {_NAMED} exists{_ENDS}")),
    (
        "undocumented",
        "[tr] (?:mention|list)",
        pattern(rf"\bdoc\w+ (?:do(?:es)?(?: not|n't)|never) (?:mention|list)s? (?:the )?{_NAMED}{_ENDS}"),
    ),
    ("undocumented", "ndocumented ", pattern(rf"\b[Uu]ndocumented {_NAMED}")),
    (
        "deprecated",
        "deprecated|obsolete|removed|no longer",
        pattern(
            rf"{_SUBJECT} (?:(?:is|are)(?: now)? (?:deprecated|obsolete)|"
            r"(?:was|were|ha(?:s|ve) been) (?:deprecated|removed)|(?:is|are) no longer supported|"
            rf"no longer exists?)(?:{_ENDS}|"
            r" (?:in|since|as of) (?:v|Claude Code))"
        ),
    ),
)
_REMARKS: dict[Kind, re.Pattern[str]] = {
    "undocumented": pattern(r"(?i)(?:^|\()(?:undocumented|not in (?:the )?official docs)(?:[.)]|$| [—–-])"),
    "deprecated": pattern(r"(?i)(?:^\W*|\()deprecated(?:[.:)]|$| [—–-])"),
}
_FILES = ("paths.config", "behaviour.memory_files")
_REGRET = pattern(r"(?i)\W*(?:sadly|unfortunately|annoyingly)\b")
_ONE_NAME = pattern(_ONE)
_GENERIC_NOUN = pattern(r"(?i) ?(?:(?:config |output |hook |json )?(?:key|field|option|file|feature)s?)?")


class Denial(Struct, frozen=True):
    passage: Passage
    kind: Kind
    name: str
    key: str  # the fact that has it
    is_certain: bool


def denials(document: Document) -> list[Denial]:
    return [
        denial
        for passage in scan(document).sentences(_CUES, _NEARBY, reach=60)
        for denial in _denials(passage)
    ]


def _denials(passage: Passage) -> Iterator[Denial]:
    for kind, written, noun in _denied(passage):
        name = name_in(written)
        key = _holder(name, noun, passage) if name == written.strip("`$") else None
        if key and _is_meant(kind, name, passage) and (kind != "absent" or _is_in_scope(key, passage)):
            is_certain = (key == SETTINGS.key and "." in name) or context.names_claude_code(passage)
            yield Denial(passage, kind, name, key, is_certain)


def _is_meant(kind: Kind, name: str, passage: Passage) -> bool:
    if context.is_conditional(passage.text) or context.is_quoted(passage, name):
        return False
    # "It was removed in v2.1.5" is in the past tense, and still speaks of today.
    is_of_today = context.is_in_earnest(passage) if kind == "deprecated" else context.is_general(passage)
    is_unmistakable = "." in name if kind == "absent" else kind == "undocumented" and VARIABLES.fits(name)
    is_of_ours = context.is_own(passage) and not is_unmistakable
    return is_of_today and not is_of_ours and not context.is_qualified(passage)


def _is_in_scope(key: str, passage: Passage) -> bool:
    """A field is rightly denied of another kind of file or event, and a file may just not have been made."""
    if key in _FILES:
        return context.has_it_as_actor(passage)
    if key.startswith("hooks.") and key not in (EVENTS.key, HANDLER_TYPES.key):
        return context.topics(passage) == ["hook"] and not key.startswith("hooks.event.")
    if "supported" in passage.text and "Claude Code" not in passage.text:
        return False  # what went before, or stands above, says where
    topic = next((subject.topic for subject in (SKILL_FIELDS, AGENT_FIELDS) if subject.key == key), None)
    return topic is None or context.topics(passage) == [topic]


def _denied(passage: Passage) -> Iterator[tuple[Kind, str, str]]:
    text = passage.resolved
    for kind, cue, form in _FORMS:
        for found in form.finditer(text) if re.search(cue, text) else ():
            for written in _ONE_NAME.findall(found["names"]):
                yield kind, written, (found.groupdict().get("kind") or found["noun"]).strip()
    for kind, remark in _REMARKS.items():
        found_remark = remark.search(passage.bare) if passage.row and passage.keys else None
        if found_remark and "`" not in passage.text[: found_remark.end()]:
            yield kind, passage.keys[0], ""


def _holder(name: str, noun: str, passage: Passage) -> str | None:
    """The key of the set that has `name` as a current member, of the kind that `noun` says."""
    facts = passage.document.facts
    is_generic = _GENERIC_NOUN.fullmatch(noun) and is_distinctive(name)
    for subject in SUBJECTS:
        member = settings_key(name, facts) if subject is SETTINGS else name
        if member in facts.names(subject.key) and (is_generic or _is_its_noun(subject, noun, passage)):
            is_current = facts.value(f"{subject.each}{member}.status", "current") == "current"
            is_meant = subject not in (FLAGS, COMMANDS) or context.names_claude_code(passage)
            return subject.key if is_current and is_meant else None
    fields = (key for key in facts.facts if key.startswith("hooks.") and key.endswith(("fields", "common")))
    keys = (key for key in (*fields, *_FILES) if name.removeprefix("./") in facts.names(key))
    return next(keys, None) if is_generic else None


def _is_its_noun(subject: Subject, noun: str, passage: Passage) -> bool:
    # "There is no `Stop` hook" more often means that none is configured.
    if subject in (EVENTS, HANDLER_TYPES) and noun in ("hook", "hooks"):
        return context.has_it_as_actor(passage) or bool(_REGRET.match(passage.text))
    return any(
        found.subject is subject
        and (found.start, found.end) == (0, len(noun))
        and (found.is_full or subject is EVENTS or subject.topic in ("", *context.topics(passage)))
        for found in nouns_in(noun)
    )


@rule(
    "prose-false-denial",
    "error",
    on=denials,
    bad={"README.md": "Claude Code has no `sandbox.network.allowLocalBinding` setting.\n"},
    good={"README.md": "Claude Code has no `sandbox.network.denyExternal` setting.\n"},
)
def false_denial(denial: Denial, facts: Facts) -> Iterator[Problem]:
    """The text calls a name non-existent, undocumented or deprecated, and the docs have it as current.

    A denial that is limited ("in a plugin", "for this event") is left alone. A claim of deprecation is a
    warning, since the docs can be slow to mark one.
    """
    truth = {
        "absent": "exists: the docs describe it",
        "undocumented": "is documented",
        "deprecated": "is current: the docs do not mark it as deprecated or removed",
    }[denial.kind]
    if denial.kind == "deprecated" and _was_withdrawn(denial.name, facts):
        return
    yield Problem(
        denial.passage.span(denial.name),
        f"`{denial.name}` {truth}",
        "correct the sentence, or remove it",
        denial.key,
        severity=None if denial.is_certain and denial.kind != "deprecated" else "warning",
    )


def _was_withdrawn(name: str, facts: Facts) -> bool:
    withdrawal = re.compile(rf"(?:Deprecated|Removed) (?:the )?`?{re.escape(name)}\b")
    return any(
        name in entry and withdrawal.match(entry) for entries in facts.changelog.values() for entry in entries
    )
