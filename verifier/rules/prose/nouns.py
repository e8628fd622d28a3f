"""Where a sentence calls a subject by its noun."""

import re
from functools import cache

from msgspec import Struct

from verifier.rules.prose.subjects import SUBJECTS, Subject


class Noun(Struct, frozen=True):
    subject: Subject
    start: int
    end: int
    is_full: bool  # "hook event", not just "event"
    is_plural: bool


@cache
def _noun_of(subject: Subject) -> re.Pattern[str]:
    return re.compile(rf"\b(?:(?P<full>{subject.called or '(?!)'})|{subject.briefly})(?P<plural>s)?\b")


def nouns_in(text: str) -> list[Noun]:
    """Full nouns first. Several subjects may share one: only the names that follow tell "fields" apart."""
    lowered = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    nouns = [
        Noun(subject, *found.span(), bool(found["full"]), bool(found["plural"]) or "s of " in found[0])
        for subject in SUBJECTS
        if any(map(lowered.__contains__, subject.heads))
        for found in _noun_of(subject).finditer(lowered)
    ]
    return sorted(nouns, key=lambda noun: (not noun.is_full, noun.start))
