"""Whether a passage vouches for something about Claude Code, and as of which date and version."""

import re
from collections.abc import Callable, Collection
from functools import cached_property

from verifier.claims.dates import WrittenDate
from verifier.claims.stamps.anchors import Version, dates_in, versions_in
from verifier.claims.stamps.words import (
    CUE,
    DOCS_WORD,
    NAMES_DOCS,
    NAMES_PRODUCT,
    OTHER_PRODUCT,
    PRODUCT,
    words_before,
)
from verifier.text import pattern, version_key

_MOST_CUES = 20
_REACH = 200  # characters from a cue on to its date or version
_TELLING_PATCH = 20  # hardly anything else has a version such as 2.1.220

_NOT_DONE = pattern(
    r"(?i)(?:\b(?:not|never|nor|without|cannot|be|being|once|until|unless|if|when|whether|next|need\w*)"
    r"|n['’]t)(?:[\s-]+(?:yet|been|ever|last|re|\w+ly|\w+ed or))*[\s-]*$"
    r"|\b(?:todo|e\.g\.|such as|for example)\W*(?:last)?$|\b(?:make sure|ensure)\b[^.;:]*$"
)
_DONE_BY_PRODUCT = pattern(rf"\s+by[\s:]+{PRODUCT}(?!\s+v?\d)")
_DONE_WITH_PRODUCT = pattern(rf"\s+(?:with|using|in)\s+{PRODUCT}(?!\s+(?:v?\d|{DOCS_WORD}))")
_HABIT = pattern(r"(?i)\b(?:is|are|gets?)(?:\s+\w+ly|\s+now)?$")
_THINGS_THE_PRODUCT_DOES = ("checked", "validated", "fetched", "captured", "compared", "updated")
_FILLER = pattern(
    r"(?i)(?:[\W\d]|v\d|(?<=\d)[TZ]|\b(?:last|on|in|at|as|of|with|against|and|for|to|the|version|release|cli|date|live"
    r"|by hand|working|manually|all|this|page|guide|file|section|document|everything|here|facts|content"
    r"|information|is|was|were|accurate|current|correct|am|pm|utc|through|mid|early|late"
    r"|jan\w*|feb\w*|mar(?:ch)?|apr\w*|may|june?|july?|aug\w*|sep\w*|oct\w*|nov\w*|dec\w*)\b)*+"
)
_NEXT_CLAUSE = pattern(r"(?<=\S); ")
_CHECKER = pattern(r"(?i)\W*(?:we|i|this was|it was)(?:\s+\w+)?[\s-]*")
_ASIDE = pattern(r"\(\s?(?:\w+ ?){0,3}+$")
_PRODUCT_AS_OBJECT = pattern(
    r"(?:\s+(?!and\b)[\w-]+){0,2}?[\s:;]+(?i:against|with|on|in|for|under)[\s:;]+"
    rf"(?:(?:the|a|live|real|latest|current)\s+)*{PRODUCT}"
)
_PRODUCT_AS_LABEL = pattern(rf"{PRODUCT}(?: v?\d[\d.x]*)? ?[(:,—–-] ?(?i:last)?$")
_PRODUCT_AS_SUBJECT = pattern(rf"\W*(?:\w+,? +){{0,2}}{PRODUCT}")
_PRODUCT_AS_FIELD = pattern(rf"(?:^|[:=;])\s*{PRODUCT}\s*(?:$|[,;:@]|(?i:version|cli|v?\d))")
_PRODUCT_AS_TOPIC = pattern(
    rf"(?<!our )(?<!this )(?<!my )(?<!\ba )(?<!\buse )(?<!using ){PRODUCT}(?!\s+\d+k?\b(?!\.))"
)
_FIRST_PERSON = pattern(r"(?i)\b(?:we|our|i|my|team)\b")
_THE_DOCS = pattern(
    r"(?i)\b(?:against|with|in|from|per)\s+(?:(?:the|official|live|current|upstream|latest"
    rf"|anthropic(?:['’]s)?|hooks?|settings)\s+)+(?:{DOCS_WORD}|cli)\b"
)
_SURVEY = pattern(
    r"(?i)\b(?:(?:current|accurate|correct|true|valid|up.to.date|complete) as|still|undocumented"
    r"|(?:has|exposes|supports|offers|ships|there are)\s+(?:\d+|no)\b|this (?:page|guide|list|table|doc))"
)
_CHANGE = pattern(
    r"(?i)\b(?:now|no longer|any ?more|instead|also|added|removed|renamed|changed|introduced|fixed"
    r"|deprecated|replaced|dropped|previously)\b"
)


class Check:
    """One cue of a passage, such as "verified", with the latest date and version in its reach."""

    def __init__(
        self, cue: re.Match[str], dates: list[WrittenDate], versions: list[Version], is_record: bool
    ) -> None:
        self.cue, self._text, self._is_record = cue, cue.string, is_record
        dates, versions = list(filter(self._reaches, dates)), list(filter(self._reaches, versions))
        self.date = max(dates, key=lambda date: date.readings[-1], default=None)
        self.version = max(versions, key=lambda one: (one.is_named, version_key(one.number)), default=None)
        self.anchors = [anchor for anchor in (self.date, self.version) if anchor]

    def _reaches(self, anchor: WrittenDate | Version) -> bool:
        text, cue = self._text, self.cue
        if self._is_record:
            return True
        if anchor.start < cue.start():
            return self._reaches_back(text[anchor.end : cue.start()], isinstance(anchor, Version))
        gap = " ".join(text[cue.end() : anchor.start].split())
        clauses = _NEXT_CLAUSE.split(gap)
        is_ours = len(clauses) == 1 or isinstance(anchor, Version) or _says_nothing(clauses[-1])
        return len(gap) <= _REACH and is_ours

    def _reaches_back(self, gap: str, is_version: bool) -> bool:
        """Not in "Claude Code 2.1.110 checked the rules twice", where the product is the one that acts."""
        if self._opens_aside:
            return is_version
        after = self._text[self.cue.end() :]
        if _PRODUCT_AS_OBJECT.match(after):
            return not is_version
        if _CHECKER.fullmatch(gap):
            return True
        return _says_nothing(gap) and (":" in gap or _says_nothing(after.partition(",")[0]))

    @cached_property
    def _opens_aside(self) -> bool:
        """As in "… (verified 2026-08-02)"."""
        return bool(_ASIDE.search(words_before(self._text, self.cue.start())))

    @property
    def is_citation(self) -> bool:
        """Whether it may claim no check at all: "as of v2.1.110" often tells when something began."""
        if self.cue.lastgroup == "as_of":
            return not (self.date or self._names_docs or _SURVEY.search(self._text))
        return self.cue.lastgroup in ("cited", "source") or (
            self.cue.lastgroup == "updated" and not self.version
        )

    def concerns_product(self, is_on_topic: Callable[[], bool]) -> bool:
        """`is_on_topic` tells whether the title, heading or paragraph names Claude Code."""
        match self.cue.lastgroup:
            case "source":
                return bool(self.date) and self._names_docs and self._is_direct
            case "cited":
                return bool(self.date) and (self._names_docs or self._names_version)
            case "updated":
                return bool(self.date) and (self._names_version or (self._names_docs and self._is_record))
            case "current":
                return bool(self.date and self._names_docs) or (self._names_version and self._is_direct)
            case "as_of":
                return self._is_direct and self._states_the_present(is_on_topic)
        return (
            self._names_docs
            or self._names_version
            or self._names_product
            or self._implies_product(is_on_topic)
        )

    @cached_property
    def _names_docs(self) -> bool:
        return bool(NAMES_DOCS.search(self._text))

    @property
    def _names_version(self) -> bool:
        return bool(self.version and self.version.is_named)

    @cached_property
    def _is_direct(self) -> bool:
        """Nothing between the cue and its date says that something else was checked."""
        return _says_nothing(self._text[self.cue.end() : min(anchor.start for anchor in self.anchors)])

    @property
    def _stands_alone(self) -> bool:
        text = self._text
        for anchor in sorted(self.anchors, key=lambda anchor: -anchor.start):
            text = text[: anchor.start] + text[anchor.end :]
        return _says_nothing(CUE.sub("", text))

    @property
    def _names_product(self) -> bool:
        text, ends = self._text, [self.cue.end(), *(anchor.end for anchor in self.anchors)]
        if self.cue[0].lower().endswith(("reviewed", "audited")) and _DONE_WITH_PRODUCT.match(text, ends[0]):
            return False
        is_subject = self._opens_aside and _PRODUCT_AS_SUBJECT.match(text) and not OTHER_PRODUCT.search(text)
        is_label = _PRODUCT_AS_LABEL.search(words_before(text, self.cue.start()))
        return bool((is_subject or is_label) and self._is_direct) or any(
            _PRODUCT_AS_OBJECT.match(text, end) for end in ends
        )

    def _implies_product(self, is_on_topic: Callable[[], bool]) -> bool:
        text = self._text
        if OTHER_PRODUCT.search(text):
            return False
        if (self._is_record or self._is_direct) and _PRODUCT_AS_FIELD.search(text):
            return True
        is_of_docs = bool(_THE_DOCS.search(text, self.cue.end()))
        is_telling = self.version is not None and version_key(self.version.number)[2] >= _TELLING_PATCH
        if is_telling and (self._is_direct or is_of_docs):
            return True
        return (is_of_docs or self._stands_alone) and is_on_topic()

    def _states_the_present(self, is_on_topic: Callable[[], bool]) -> bool:
        text = self._text
        if self._names_docs:
            return True
        if _CHANGE.search(text):
            return False
        topic = _PRODUCT_AS_TOPIC.search(text)
        if self._names_version or (self._stands_alone and is_on_topic()):
            return True
        if self.version:
            return bool(self.date or _SURVEY.search(text)) and (bool(topic) or is_on_topic())
        if topic is None or _FIRST_PERSON.search(text, 0, topic.start()):
            return False
        return not _NEXT_CLAUSE.search(text, self.cue.end(), topic.start())


def read_passage(
    text: str, is_record: bool, releases: Collection[str], is_on_topic: Callable[[], bool]
) -> Check | None:
    """Of several checks in one passage, the latest counts."""
    cues = list(CUE.finditer(text))[:_MOST_CUES]
    denied = [cue for cue in cues if not _was_done(cue)]
    # In "not verified as of May", the second cue goes with the first.
    first_denied = denied[0].start() if denied else len(text)
    cues = [cue for cue in cues if cue not in denied and (cue["checked"] or cue.start() < first_denied)]
    if not cues:
        return None
    dates, versions = dates_in(text), versions_in(text, releases)
    checks = (Check(cue, dates, versions, is_record) for cue in cues)
    ours = (check for check in checks if check.anchors and check.concerns_product(is_on_topic))
    return max(
        ours, key=lambda one: (one.date.readings[-1] if one.date else "", not one.is_citation), default=None
    )


def _was_done(cue: re.Match[str]) -> bool:
    if cue.lastgroup in ("as_of", "source"):
        return True
    text = cue.string
    before = words_before(text, cue.start())
    if cue[0].endswith(_THINGS_THE_PRODUCT_DOES) and _HABIT.search(before) and not NAMES_DOCS.search(text):
        return False
    return not _NOT_DONE.search(before) and not _DONE_BY_PRODUCT.match(text, cue.end())


def _says_nothing(text: str) -> bool:
    return bool(_FILLER.fullmatch(NAMES_PRODUCT.sub("", text)))
