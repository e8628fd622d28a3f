"""Counts: "all 13 hook events"."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.facts.wording import NUMBER, number_of
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.nouns import Noun, nouns_in
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import EVENTS, HANDLER_TYPES, Subject, essential
from verifier.rules.rule import Problem, rule
from verifier.text import listed, pattern

Totality = Literal["no", "likely", "certain"]

_PLURALS = (
    "events", "hooks", "types", "kinds", "modes", "levels", "fields", "aliases", "transports", "tools",
    "points",
)  # fmt: skip
_ADJECTIVES = (
    r"(?:(?:official|documented|supported|available|different|distinct|possible|valid|total|built-?in|"
    r"current|lifecycle|separate|(?:of )?claude code(?:'s)?) ){0,3}"
)
_NUMBER = pattern(rf"^[*_`(\[]*{NUMBER}[*_`]*$")
_BRACKETED = pattern(r"[\w *]{0,24} \(\d")
_NUMBER_BEFORE = pattern(rf"(?i)(?<![\w.#/~-])(?P<number>{NUMBER}) {_ADJECTIVES}$")
_NUMBER_AFTER = pattern(r" \((?P<number>\d{1,4})(?: total)?\)$")
_TOTAL_BEFORE = pattern(
    r"(?i)\b(?:claude code(?: cli)?(?:'s| (?:\w+ ){0,2}?(?:has|supports|provides|offers|exposes|defines|"
    r"fires|emits|documents|recogni[sz]es|(?:ships|comes) with|ships|gives you|includes))|there are|"
    r"(?:docs|documentation|reference) (?:lists?|describes?|defines?)|"
    r"(?:hooks|handlers|system|skills?|subagents?|agents|matter|md)(?: files?)? "
    r"(?:supports?|has|have|accepts?|comes? in|can fire on|fire on)|(?:one|any|each|out) of(?: the)?|"
    r"(?:choose|pick) (?:from|between|among))"
    r"(?: (?:only|just|exactly|now|currently|a total of|in all|hooks for))* $"
)
_TOTAL_AFTER = pattern(
    r" (?:are (?:currently )?(?:supported|available|allowed|recogni[sz]ed)|exist|in total)\b"
)
_ALL = pattern(r"(?i)\b(?:all(?: of)?(?: the)?|every one of the) $")
_OPENING = pattern(r"(?i)\W*(?:\d+\. )?(?P<the>the )?(?:only |just )?")
_OFFICIAL = pattern(r"(?i)official|documented|claude code")
_UNRESTRICTED = pattern(
    r"(?i)$|\s*[.,:;!()—–|-]| (?:and|but|plus|so|in (?:total|all|claude code(?!'))|of claude code|today|now|"
    r"currently|are|exist|explained|available|across|over the|throughout|covering|spanning|grouped|from|"
    r"to choose|you can|claude code|with (?:an?|its|their|example|sound)s?|(?:that|which) "
    r"(?:claude code|you can|cover|span|\w+ at (?:diff|spec|var)\w+))\b"
)
_APPROXIMATE = pattern(
    r"(?i)\b(?:over|than|least|about|around|nearly|almost|roughly|some|up to|these|those|first|last|other|"
    r"top) $"
)
_FEW = 6  # "all three events" points back at some; "four hook types" are handlers, "nine hook types" events


class Count(Struct, frozen=True):
    passage: Passage
    subject: Subject
    written: str
    totality: Totality


def wrong_counts(document: Document) -> list[Count]:
    scanned = scan(document)
    passages = scanned.wording_at(
        offset for offset in scanned.offsets(_PLURALS) if _has_a_number(document.lowered, offset)
    )
    counts = (count for passage in passages for count in _wrong_in(passage))
    return [count for count in counts if count.totality != "no" and context.is_general(count.passage)]


def _has_a_number(text: str, plural: int) -> bool:
    """Among the few words before the plural, or in brackets after it."""
    words = text[max(plural - 60, 0) : plural].split()[-5:]
    return any(map(_NUMBER.search, words)) or bool(_BRACKETED.match(text, plural))


def _wrong_in(passage: Passage) -> Iterator[Count]:
    text, facts, read = passage.bare, passage.document.facts, set()
    for noun in nouns_in(text):
        before, after = _NUMBER_BEFORE.search(text, 0, noun.start), _NUMBER_AFTER.match(text, noun.end)
        found = before or after
        if not found or found.start() in read or not noun.is_plural or not noun.subject.is_listed:
            continue
        if not noun.is_full and [noun.subject.topic] != context.topics(passage)[:1]:
            continue
        read.add(found.start())
        number = number_of(found["number"])
        subject = EVENTS if noun.subject is HANDLER_TYPES and number > _FEW else noun.subject
        most = subject.accepted(facts)
        if most and not len(essential(subject, facts)) <= number <= len(most):
            totality = _totality(passage, noun, min(found.start(), noun.start), number)
            yield Count(passage, subject, found["number"], totality)


def _totality(passage: Passage, noun: Noun, start: int, number: int) -> Totality:
    """Whether it is given as the number that Claude Code has, and not as some of them."""
    before, words, after = passage.bare[:start], passage.bare[start : noun.end], passage.bare[noun.end :]
    if _APPROXIMATE.search(before) or not _UNRESTRICTED.match(after) or context.is_quoted(passage, words):
        return "no"
    opening = _OPENING.fullmatch(before)
    is_many = noun.subject is not EVENTS or number > _FEW
    is_loose = not noun.is_full and words.lower().endswith(" hooks")  # as likely to be scripts as events
    if noun.subject is HANDLER_TYPES and number <= _FEW and _sorts_them_otherwise(passage, words):
        return "no"
    if _TOTAL_BEFORE.search(before) or (opening and _TOTAL_AFTER.match(after)):
        if context.has_it_as_actor(passage):
            return "likely" if is_loose else "certain"
        if context.is_own(passage) or (is_loose and after.rstrip(".:") != " in Claude Code"):
            return "no"
        return "certain" if context.names_claude_code(passage) and not is_loose else "likely"
    if is_many and (_OFFICIAL.search(words) or before.lower().endswith("official ")):
        return "certain" if noun.is_full and "official" in words and not context.is_own(passage) else "likely"
    # A bare "9 hook events" may be a feature of the repository; "The 9 hook events" is not.
    is_title = (
        opening and (opening["the"] or passage.block.kind == "heading") and context.is_about_it(passage)
    )
    is_range = "different" in words and context.is_about_it(passage)
    is_total = _ALL.search(before) or ((is_title or is_range) and not context.is_own(passage))
    is_clear = noun.is_full or (words.endswith("event types") and "hook" in passage.bare)
    return "likely" if is_clear and is_many and is_total else "no"


def _sorts_them_otherwise(passage: Passage, words: str) -> bool:
    """As in "two kinds of hooks: guards and formatters"."""
    shown = (
        passage.document.text[passage.start : passage.start + 600]
        .lower()
        .partition(words.lower().split()[-1])[2]
    )
    return "handler" not in words and ":" in passage.bare and "command" not in shown


@rule(
    "prose-wrong-count",
    "error",
    on=wrong_counts,
    bad={"README.md": "Claude Code has three hook handler types.\n"},
    good={"README.md": "Claude Code has several hook handler types.\n"},
)
def wrong_count(count: Count, facts: Facts) -> Iterator[Problem]:
    """The text gives a total, such as the number of hook events, that the docs no longer bear out.

    Counts go out of date with each release that adds a name. Counts of a subset, of what the repository
    itself uses, or for a named release are left alone. It is a warning where the wording leaves some doubt
    that Claude Code's total is meant.
    """
    members = count.subject.members(facts)
    names = f": {listed(members)}" if len(members) <= _FEW else ""
    yield Problem(
        count.passage.span(count.written),
        f"the docs list {len(members)} {count.subject.plural}, not {count.written.lower()}{names}",
        f"write {len(members)}, or leave the number out",
        count.subject.key,
        severity=None if count.totality == "certain" and count.subject.is_closed else "warning",
    )
