"""Whether a passage vouches for something about Claude Code, and as of which date and version."""

import re
from collections.abc import Collection

from msgspec import Struct

from verifier.claims.dates import WrittenDate, find_dates
from verifier.claims.stamps.words import CUE, DOCS_WORD, NAMES_DOCS, NAMES_PRODUCT, OTHER_PRODUCT, PRODUCT
from verifier.text import pattern, version_key

_REACH = 200  # characters from a cue to its date or version

_VERSION = pattern(r"(?<![\w.])[vV]?(\d{1,2}\.\d{1,3}\.\d{1,4})(?!\.?\w|-[a-z]+\.?\d)")
_NOT_A_CHECK = pattern(
    r"(?i)(?:\b(?:not|never|nor|without|cannot|be|being|once|until|unless|if|when|whether"
    r"|next|need\w*)|n['’]t)"
    r"(?:[\s-]+(?:yet|been|ever|last|\w+ly|\w+ed or))*[\s-]*$"
    r"|\b(?:todo|e\.g\.|such as|for example)\W+(?:last\s+)?$"
)
_DONE_BY_PRODUCT = pattern(rf"\s+by\s+{PRODUCT}(?!\s+v?\d)")
_BEHAVIOUR = pattern(r"(?i)\b(?:is|are|gets?)\s+(?:\w+ly\s+|now\s+|re-)?$")
_OWNED = pattern(
    rf"(?:{PRODUCT}|(?i:\bclaude(?:\s+-+v(?:ersion)?)?))(?:['’]s)?"
    r"(?i:[\s:=@(;,/|-]|\b(?:cli|version|ver|release|build|binary|latest|stable|tested|verified|last|with|is|at)\b)*$"
)
_NAMED_AFTER = pattern(rf"\s*(?:\(|of\s)\s*{PRODUCT}")
_RANGE = pattern(r"\s*(?:[-–—,/→]|to|through|and|, and)\s*")
_UNOWNED = pattern(
    r"(?i)(?:^|[(;,:=·|—–-]|\b(?:on|with|against|at|of|in|for|to|under|version|release|cli|head|top|docs"
    r"|changelog|\w+ed|\d+))\s*$"
)
_A_BOUND_BEFORE = pattern(
    r"(?i)(?:\b(?:since|before|after|until|prior to|requires?|required|needs?|minimum|min|at least|than|"
    r"(?:added|introduced|fixed|removed|changed|shipped|new|deprecated|landed) in)|[>≥<^~]=?)"
    r"(?:[\s:;]|claude|code|cli|cc|version)*$"
)
_A_BOUND_AFTER = pattern(r"\s*(?:\+(?!\s*\w+\s+v?\d)|(?:or|and) (?:later|newer|above|higher|up|earlier))")
_ANOTHER_EVENT = pattern(
    r"(?i)\b(?:before|until|by|since|after|due|expir\w+|retire\w*|released|published|created|added|shipped"
    r"|next(?:\s+\w+)?)(?:[\s:;]|\b(?:on|in|at|date)\b)*$|/$"
)
_FILLER = (
    r"(?:[\W\d]|\b(?:last|on|in|at|as|of|with|against|and|for|to|the|v|version|release|cli|date|live|by hand"
    r"|working|manually|all|this|page|guide|file|section|document|everything|here|facts|was|were|am|pm|utc)\b"
    r"|v\d)"
)
_ONLY_FILLER = pattern(rf"(?i){_FILLER}*+")
_PRODUCT_AS_OBJECT = pattern(
    rf"(?:\s+[\w-]+){{0,2}}?[\s:;]+(?:(?i:against|with|on|in|for|under)[\s:;]+)"
    rf"(?:(?:the|a|live|real|latest|current)\s+)*{PRODUCT}"
)
_PRODUCT_AS_LABEL = pattern(rf"{PRODUCT}(?:\s+v?\d[\d.x]*)?\s*[(:,—–-]\s*(?i:last\s+)?$")
_PRODUCT_AS_FIELD = pattern(rf"(?:^|[:=;])\s*{PRODUCT}\s*(?:$|[,;:@]|(?i:version|cli|v?\d))")
_PRODUCT_AS_TOPIC = pattern(rf"(?<!our )(?<!this )(?<!my )(?<!\ba )(?<!\buse )(?<!using ){PRODUCT}")
_FIRST_PERSON = pattern(r"(?i)\b(?:we|our|i|my|team)\b")
_THE_DOCS = pattern(
    r"(?i)\b(?:against|with|in|from|per)\s+(?:(?:the|official|live|current|upstream|latest|anthropic(?:['’]s)?"
    rf"|hooks?|settings)\s+)+(?:{DOCS_WORD}|cli)\b"
)
_A_SURVEY = pattern(
    r"(?i)\b(?:current|accurate|correct|true|valid|up.to.date|complete|every|all|only|still|undocumented"
    r"|there (?:are|is)|(?:has|exposes|supports|offers|ships)\s+\d+|this (?:page|guide|list|table"
    r"|document))\b"
)
_A_CHANGE = pattern(
    r"(?i)\b(?:now|no longer|any ?more|instead|also|added|removed|renamed|changed|introduced|fixed"
    r"|deprecated|replaced|dropped|previously)\b"
)


class Setting(Struct, frozen=True):
    """What is known around a passage."""

    is_about_product: bool  # its title, heading or paragraph names Claude Code
    releases: Collection[str]


class Vouched(Struct, frozen=True):
    cue: int
    at: tuple[int, int]  # the date, or else the version
    dates: tuple[str, ...]
    version: str | None
    is_citation: bool


class _Version(Struct, frozen=True):
    start: int
    end: int
    number: str
    is_named: bool  # Claude Code's by name, and not just by its number


def read_passage(text: str, is_record: bool, setting: Setting) -> Vouched | None:
    """Of several checks in one passage, the latest counts."""
    cues = [cue for cue in CUE.finditer(text) if _vouches(text, cue)][:20]
    if not cues:
        return None
    dates, versions = _dates(text), _versions(text, setting.releases)
    found = (_read_cue(text, cue, dates, versions, is_record, setting) for cue in cues)
    return max(filter(None, found), key=lambda one: (one.dates[-1:], not one.is_citation), default=None)


def _before(text: str, index: int) -> str:
    return text[max(index - 70, 0) : index]


def _vouches(text: str, cue: re.Match[str]) -> bool:
    before = _before(text, cue.start())
    if cue.lastgroup == "as_of":
        return not any(
            not _vouches(text, other) for other in CUE.finditer(text, 0, cue.start()) if other["checked"]
        )
    is_behaviour = cue[0].endswith(("checked", "validated", "fetched", "captured", "compared", "updated"))
    if is_behaviour and _BEHAVIOUR.search(before) and not NAMES_DOCS.search(text):
        return False
    return not _NOT_A_CHECK.search(before) and not _DONE_BY_PRODUCT.match(text, cue.end())


def _dates(text: str) -> list[WrittenDate]:
    dates = [date for date in find_dates(text) if not _ANOTHER_EVENT.search(_before(text, date.start))]
    ours = [date for date in dates if not _follows_other_product(text[: date.start])]
    return ours or dates


def _follows_other_product(text: str) -> bool:
    others = [other.start() for other in OTHER_PRODUCT.finditer(text)]
    return bool(others) and not NAMES_PRODUCT.search(text, others[-1])


def _versions(text: str, releases: Collection[str]) -> list[_Version]:
    versions: list[_Version] = []
    for found in _VERSION.finditer(text):
        before = " ".join(_before(text, found.start()).split())
        if _A_BOUND_BEFORE.search(before) or _A_BOUND_AFTER.match(text, found.end()):
            continue
        if versions and _RANGE.fullmatch(text, versions[-1].end, found.start()) and found[1] in releases:
            is_named = versions[-1].is_named
        elif _OWNED.search(before) or _NAMED_AFTER.match(text, found.end()):
            is_named = True
        elif found[1] in releases and _UNOWNED.search(before) and not _follows_other_product(before):
            is_named = False
        else:
            continue
        versions.append(_Version(found.start(), found.end(), found[1], is_named))
    return versions


def _read_cue(
    text: str,
    cue: re.Match[str],
    dates: list[WrittenDate],
    versions: list[_Version],
    is_record: bool,
    setting: Setting,
) -> Vouched | None:
    def in_reach(start: int, end: int) -> bool:
        if is_record:
            return True
        if start < cue.start():
            return len(text[end : cue.start()].split()) <= 3
        return len(" ".join(text[cue.end() : start].split())) <= _REACH

    dates = [date for date in dates if in_reach(date.start, date.end)]
    versions = [version for version in versions if in_reach(version.start, version.end)]
    date = max(dates, key=lambda date: date.readings[-1], default=None)
    version = max(versions, key=lambda one: (one.is_named, version_key(one.number)), default=None)
    anchor = date or version
    if anchor is None or not _is_about_product(text, cue, date, version, is_record, setting):
        return None
    is_citation = cue.lastgroup == "cited" or (cue.lastgroup == "updated" and not version)
    readings, number = date.readings if date else (), version.number if version else None
    return Vouched(cue.start(), (anchor.start, anchor.end), readings, number, is_citation)


def _is_about_product(
    text: str,
    cue: re.Match[str],
    date: WrittenDate | None,
    version: _Version | None,
    is_record: bool,
    setting: Setting,
) -> bool:
    names_docs, names_version = bool(NAMES_DOCS.search(text)), bool(version and version.is_named)
    anchors = sorted((one.start, one.end) for one in (date, version) if one)
    # The cue and its date, with nothing between them to say that something else was checked.
    gap = text[cue.end() : anchors[0][0]]
    is_direct = bool(_ONLY_FILLER.fullmatch(NAMES_PRODUCT.sub("", gap)))
    match cue.lastgroup:
        case "cited":
            return date is not None and (names_docs or names_version)
        case "updated":
            return date is not None and (names_version or (names_docs and is_record))
        case "current":
            return (names_docs and date is not None) or (names_version and is_direct)
        case "as_of":
            return is_direct and _states_the_present(text, date, version, names_docs, setting)
    if names_docs or names_version:
        return True
    return _names_product(text, cue, date, is_direct) or _implies_product(
        text, cue, anchors, version if is_direct else None, is_record, setting
    )


def _names_product(text: str, cue: re.Match[str], date: WrittenDate | None, is_direct: bool) -> bool:
    if _PRODUCT_AS_OBJECT.match(text, cue.end()):
        return True
    if date and _PRODUCT_AS_OBJECT.match(text, date.end):
        return True
    return is_direct and bool(_PRODUCT_AS_LABEL.search(_before(text, cue.start())))


def _implies_product(
    text: str,
    cue: re.Match[str],
    anchors: list[tuple[int, int]],
    version: _Version | None,
    is_record: bool,
    setting: Setting,
) -> bool:
    if OTHER_PRODUCT.search(text):
        return False
    if is_record and _PRODUCT_AS_FIELD.search(text):
        return True
    if version and version_key(version.number)[2] >= 20:
        return True
    return setting.is_about_product and bool(
        _THE_DOCS.search(text, cue.end()) or _stands_alone(text, anchors)
    )


def _stands_alone(text: str, anchors: list[tuple[int, int]]) -> bool:
    for start, end in reversed(anchors):
        text = text[:start] + text[end:]
    return bool(_ONLY_FILLER.fullmatch(NAMES_PRODUCT.sub("", CUE.sub("", text))))


def _states_the_present(
    text: str, date: WrittenDate | None, version: _Version | None, names_docs: bool, setting: Setting
) -> bool:
    """After "as of", a version may also be the one in which something changed."""
    if names_docs:
        return True
    names_product = bool(_PRODUCT_AS_TOPIC.search(text))
    if date and version:
        return names_product or setting.is_about_product
    if _A_CHANGE.search(text):
        return False
    if version:
        return version.is_named or (
            (names_product or setting.is_about_product) and bool(_A_SURVEY.search(text))
        )
    topic = _PRODUCT_AS_TOPIC.search(text)
    return topic is not None and not _FIRST_PERSON.search(text, 0, topic.start())
