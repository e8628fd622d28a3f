"""Losses that a misread explains better than a change in the product."""

from collections.abc import Mapping

from verifier.errors import CannotVerify
from verifier.facts.extract import FAMILIES
from verifier.facts.model import Fact, Facts
from verifier.text import version_key
from verifier.upstream.copy import IF_REAL, Copy, slug_of

# Every layout of the docs has had these. Other families came later, and an old copy simply lacks them.
ESSENTIAL = ("hooks.events", "hooks.handler_types", "env.names", "settings.keys", "tools.names")

_MOST_NAMES_LOST = 0.25
_MOST_FACTS_LOST = 0.5
_FEW_NAMES = 2
_FEW_FACTS = 10


class Implausible(CannotVerify):
    """A whole copy of the docs is not worth a snapshot."""


def refuse_implausible_copy(reading: Facts, copy: Copy, previous: Facts | None, accept: bool) -> None:
    # Anthropic's other docs list some of the same variables, so one such table proves nothing.
    recognised = "hooks.events" in reading.facts or sum(key in reading.facts for key in ESSENTIAL) > 1
    if not recognised or not copy.texts():
        raise Implausible(_nothing_read(copy))
    if accept or not previous:
        return
    if is_older(reading, previous):
        seen, served = previous.docs.cli_version, reading.docs.cli_version
        raise Implausible(
            f"these docs end at v{served}, so they are older than those of v{seen} in the store; {IF_REAL}"
        )
    had = sum(not page.moved_to for page in previous.pages.values())
    if (has := len(copy.pages.keys() | copy.failed.keys())) * 2 < had:
        raise Implausible(f"these docs have {has} pages where there were {had}; {IF_REAL}")


def is_older(reading: Facts, previous: Facts) -> bool:
    seen, served = previous.docs.cli_version, reading.docs.cli_version
    # A mirror's changelog comes now from the site and now from GitHub, so it may step back.
    dated = reading.docs.source != "imported" and "version" not in previous.borrowed
    return bool(dated and seen and served and version_key(served) < version_key(seen))


def _nothing_read(copy: Copy) -> str:
    if slug := min(copy.failed, default=None):
        return f"the pages that hold the facts could not be read; `{slug}`, for one: {copy.failed[slug]}"
    return "these pages are not the Claude Code docs: they list no hook events"


def missing_essential(old: Mapping[str, Fact], new: Mapping[str, Fact], copy: Copy) -> str | None:
    """The one comparison that holds between copies of any two dates."""
    key = next((key for key in ESSENTIAL if key in old and key not in new), None)
    if not key:
        return None
    if slug := min(copy.failed.keys() - copy.pages.keys(), default=None):
        return f"`{key}` was not found, and page `{slug}` could not be read: {copy.failed[slug]}"
    return f"the docs no longer give `{key}`; {IF_REAL}"


def implausible_loss(old: Mapping[str, Fact], new: Mapping[str, Fact], copy: Copy) -> str | None:
    """Why the new facts of one family cannot be believed."""
    for key in (key for family in FAMILIES for key in family.core_sets if key in old):
        if key not in new:
            return f"the docs no longer give `{key}`; {IF_REAL}"
        names = set(old[key].value)
        lost = len(names.difference(new[key].value))
        # Over months many names are replaced while the set grows. A misread shrinks it, or finds another.
        shrinks = len(names) - len(new[key].value) > len(names) * _MOST_NAMES_LOST
        if lost > _FEW_NAMES and (shrinks or lost * 2 > len(names)):
            return f"`{key}` would lose {lost} of its {len(names)} names; {IF_REAL}"
    gone = [fact for key, fact in old.items() if key not in new]
    if len(gone) > max(_FEW_FACTS, len(old) * _MOST_FACTS_LOST) or not new:
        share = f"{len(gone)} of its {len(old)}" if new else "all of its"
        return f"{share} facts would go; {IF_REAL}"
    present = copy.pages.keys() | copy.moved.keys()
    vanished = [slug for fact in gone if (slug := slug_of(fact.url)) not in present]
    if len(vanished) > _FEW_FACTS:
        return f"page `{vanished[0]}` is gone, and {len(vanished)} facts with it; {IF_REAL}"
    return None
