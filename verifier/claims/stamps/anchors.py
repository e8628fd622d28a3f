"""The dates and versions in a passage that could be those of a check of Claude Code."""

from collections.abc import Collection

from msgspec import Struct

from verifier.claims.dates import WrittenDate, find_dates
from verifier.claims.stamps.words import NAMES_PRODUCT, OTHER_PRODUCT, PRODUCT, words_before
from verifier.text import pattern

_VERSION = pattern(r"(?<![\w.])[vV]?(\d{1,2}\.\d{1,3}\.\d{1,4})(?!\.?\w|-[a-z]+\.?\d)")
_NAMED_BEFORE = pattern(
    rf"(?:{PRODUCT}|(?i:\bclaude(?:\s+-+\w+)?))(?:['’]s)?(?i:[\s:=@(;,/|·—–-]"
    r"|\b(?:cli|version|ver|release|build|binary|latest|stable|tested|verified|last|with|is|at)\b)*$"
)
_NAMED_AFTER = pattern(rf"\s*(?:\(|of\s)\s*{PRODUCT}")
_NAMELESS = pattern(
    r"(?i)(?:^|[(;,:=·|/@—–-]|\b(?:on|with|against|at|of|in|for|to|through|under|version|release|cli|head|top|docs"
    r"|changelog|\w+ed|\d+))$"
)
_RANGE = pattern(r"\s*(?:[-–—,/→]|to|through|and|, and)\s*")
_BOUND_BEFORE = pattern(
    r"(?i)(?:\b(?:since|before|after|until|prior to|requires?|required|needs?|minimum|min|at least|than"
    r"|(?:added|introduced|fixed|patched|resolved|broke|removed|changed"
    r"|shipped|new|deprecated|landed) in)|[>≥<^~]=?)"
    r"(?:[\s:;]|claude|code|cli|cc|version)*$"
)
_BOUND_AFTER = pattern(r"\s*(?:\+(?!\s*\w+\s+v?\d)|(?:or|and) (?:later|newer|above|higher|up|earlier))")
_ANOTHER_EVENT = pattern(
    r"(?i)\b(?:before|until|by|since|after|due|expir\w+|retire\w*|released|published|created|added|shipped"
    r"|next(?:\s+\w+)?)(?:[\s:;]|\b(?:on|in|at|date)\b)*$|\w/$"
)


class Version(Struct, frozen=True):
    start: int
    end: int
    number: str
    is_named: bool  # Claude Code's by name, and not just by having the number of one of its releases


def dates_in(text: str) -> list[WrittenDate]:
    """Not a deadline or a release date, nor another product's where Claude Code has its own."""
    dates = [date for date in find_dates(text) if not _ANOTHER_EVENT.search(words_before(text, date.start))]
    return [date for date in dates if not _ends_with_other_product(text[: date.start])] or dates


def versions_in(text: str, releases: Collection[str]) -> list[Version]:
    """Not a minimum version, nor the one in which something changed."""
    versions: list[Version] = []
    for found in _VERSION.finditer(text):
        before, number = words_before(text, found.start()), found[1]
        if _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(text, found.end()):
            continue
        is_named = bool(_NAMED_BEFORE.search(before) or _NAMED_AFTER.match(text, found.end()))
        # After a named version, another of its series is the same product's, even one newer than the facts.
        sibling = versions[-1] if versions and _series(versions[-1].number) == _series(number) else None
        ends_range = sibling and _RANGE.fullmatch(text, sibling.end, found.start())
        is_nameless = _NAMELESS.search(before) and not _ends_with_other_product(before)
        if is_named or ends_range or (is_nameless and (sibling or _is_release(number, releases))):
            versions.append(Version(*found.span(), number, is_named or bool(sibling and sibling.is_named)))
    return versions


def _series(version: str) -> str:
    return version.rpartition(".")[0]


def _is_release(number: str, releases: Collection[str]) -> bool:
    """The changelog skips numbers, and ends before the newest, so any of the current series counts."""
    return number in releases or _series(number) == _series(next(iter(releases), ""))


def _ends_with_other_product(text: str) -> bool:
    others = [other.start() for other in OTHER_PRODUCT.finditer(text)]
    return bool(others) and not NAMES_PRODUCT.search(text, others[-1])
