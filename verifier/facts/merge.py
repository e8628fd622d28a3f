"""Join a new reading with what was known: a bad one changes nothing, and nothing is unlearned."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from verifier.facts.changes import changes_between
from verifier.facts.extract import FAMILIES
from verifier.facts.model import Change, Fact, Facts, PageIndex, raw
from verifier.facts.plausibility import implausible_loss, missing_essential
from verifier.text import version_key
from verifier.upstream.copy import Copy, slug_of

_LEARNED = "since."

Keyed = dict[str, Fact]


class Merged(Struct, frozen=True):
    facts: Facts
    changes: list[Change]  # since the facts before


def merge(reading: Facts, copy: Copy, previous: Facts | None, shipped: Facts | None, accept: bool) -> Merged:
    """`shipped` are the bundled facts, where they may fill gaps. `accept` takes large removals as real."""
    facts = replace(
        reading,
        facts=dict(reading.facts),
        unreadable=dict(reading.unreadable),
        kept_from=dict.fromkeys(reading.unreadable, reading.docs.date),
        borrowed=[],
        unread_pages=dict(sorted(copy.failed.items())),
        never_read=sorted(slug for slug in copy.failed if not previous or slug in previous.never_read),
    )
    follows = bool(shipped and _follows(reading, copy, shipped))
    is_outdated = follows and shipped and previous and previous.docs.date < shipped.docs.date
    known = shipped if is_outdated else previous or shipped
    if known:
        _keep_unreadable(facts, copy, known, follows, accept)
        _fill_gaps(facts, known, bool(previous) or follows)
    facts.raw_pages = raw(_page_index(reading, copy, known))
    if facts.unreadable:
        # These are worked out from all families together, so one misread can put any of them wrong.
        facts.facts = {key: fact for key, fact in facts.facts.items() if not key.startswith(_LEARNED)}
    _learn(facts, previous.facts if previous else {})
    read_here = set(facts.facts)
    if shipped and _same_site(copy, shipped):
        _learn(facts, _released_by(shipped.facts, facts.docs.cli_version))
    facts.facts = dict(sorted(facts.facts.items()))
    facts.remembered = [
        key
        for key, fact in facts.facts.items()
        if key.startswith(_LEARNED) and fact.value != reading.value(key)
    ]
    if not previous:
        return Merged(replace(facts, history_from=facts.docs.date), [])
    changes = [change for change in _drift(previous, facts) if change.new is None or change.key in read_here]
    history = [*msgspec.json.decode(previous.raw_changes, type=list[Raw]), *changes]
    return Merged(replace(facts, history_from=previous.history_from, raw_changes=raw(history)), changes)


def _family_of(key: str) -> str:
    names = (family.name for family in FAMILIES if f"{key}.".startswith(f"{family.name}."))
    return max(names, key=len, default=key.partition(".")[0])


def _is_gathered(key: str) -> bool:
    """Such a fact draws on every page, so that no one page is its source."""
    return (
        key.startswith(_LEARNED) or key == "tools.aliases" or key.rpartition(".")[2].startswith("mentioned")
    )


def _by_family(facts: Facts) -> dict[str, Keyed]:
    families: dict[str, Keyed] = defaultdict(dict)
    for key, fact in facts.facts.items():
        if not key.startswith(_LEARNED):
            families[_family_of(key)][key] = fact
    return families


def _same_site(copy: Copy, shipped: Facts) -> bool:
    return sum(slug in copy.pages or slug in copy.failed for slug in shipped.pages) * 2 > len(shipped.pages)


def _follows(reading: Facts, copy: Copy, shipped: Facts) -> bool:
    """Whether the copy may be a later one of the docs that were bundled, and so should say no less."""
    version, shipped_version = reading.docs.cli_version, shipped.docs.cli_version or ""
    return _same_site(copy, shipped) and (not version or version_key(version) >= version_key(shipped_version))


def _keep_unreadable(facts: Facts, copy: Copy, known: Facts, follows_shipped: bool, accept: bool) -> None:
    fresh = _by_family(facts)
    for family, old in _by_family(known).items():
        new = fresh[family]
        borrowed = known.docs.source == "bundled" or family in known.borrowed
        comparable = follows_shipped or not borrowed
        why = facts.unreadable.get(family) or _failed_source(old if comparable else _core(old), new, copy)
        # Nobody is there to accept a removal in a mirror's history: one that lasts is taken as real.
        lasts = facts.docs.source == "imported" and family in known.unreadable
        if not why and not accept:
            why = missing_essential(old, new, copy)
        if not why and not accept and comparable and not lasts:
            why = implausible_loss(old, new, copy)
        if not why:
            continue
        facts.facts = {key: fact for key, fact in facts.facts.items() if key not in new} | old
        facts.unreadable[family] = why
        facts.kept_from[family] = known.kept_from.get(family, known.docs.date)
        if borrowed:
            facts.borrowed.append(family)
        if "version.latest" in old:
            facts.docs = replace(facts.docs, cli_version=known.docs.cli_version)
            facts.releases, facts.raw_changelog = known.releases, known.raw_changelog


def _core(facts: Keyed) -> Keyed:
    """The facts that stand on the family's own page in every layout."""
    return {key: facts[key] for family in FAMILIES for key in family.core_sets if key in facts} or facts


def _failed_source(old: Keyed, new: Keyed, copy: Copy) -> str | None:
    if not copy.failed:
        return None
    sources = [slug_of(fact.url) for key, fact in [*old.items(), *new.items()] if not _is_gathered(key)]
    slug = next((slug for slug in sources if slug in copy.failed), None)
    return slug and f"page `{slug}` could not be read: {copy.failed[slug]}"


def _fill_gaps(facts: Facts, known: Facts, comparable: bool) -> None:
    """No text can stand in for a page that was never read, so its share of gathered facts is kept."""
    if not facts.never_read:
        return
    names = sorted({*facts.vocabulary.names, *known.vocabulary.names})
    facts.raw_vocabulary = raw(replace(facts.vocabulary, names=names))
    for key, old in known.facts.items() if comparable else ():
        new = facts.facts.get(key, old)
        if _is_gathered(key) and isinstance(old.value, list):
            facts.facts[key] = replace(new, value=list(dict.fromkeys([*old.value, *new.value])))
        elif _is_gathered(key) and isinstance(old.value, dict):
            facts.facts[key] = replace(new, value=old.value | new.value)


def _learn(facts: Facts, earlier: Keyed) -> None:
    """What the docs say today wins, unless it is only what remains when a better source has gone."""
    for key, old in earlier.items():
        if key.startswith(_LEARNED):
            new = facts.facts.get(key)
            if new is None or (new.value != old.value and _outranks(old, new, facts.unread_pages)):
                facts.facts[key] = old


def _outranks(old: Fact, new: Fact, unread: Iterable[str]) -> bool:
    old_page, new_page = slug_of(old.url), slug_of(new.url)
    return old_page in unread or (new_page == "changelog" and old_page != "changelog")


def _released_by(shipped: Keyed, version: str | None) -> Keyed:
    """When a name came in is true for good, but docs from before that release cannot know it."""
    return {
        key: fact
        for key, fact in shipped.items()
        if key.startswith(_LEARNED) and version and version_key(fact.value) <= version_key(version)
    }


def _page_index(reading: Facts, copy: Copy, known: Facts | None) -> dict[str, PageIndex]:
    unread = {slug: known.pages.get(slug, PageIndex()) if known else PageIndex() for slug in copy.failed}
    moved = {slug: PageIndex(moved_to=target) for slug, target in copy.moved.items()}
    return dict(sorted((unread | reading.pages | moved).items()))


def _drift(previous: Facts, facts: Facts) -> list[Change]:
    """The changes in the docs, without those that only come of reading a page for the first time."""
    arrived = set(previous.never_read) - set(facts.never_read)

    def is_first_reading(key: str) -> bool:
        if _family_of(key) in previous.borrowed or (previous.borrowed and key.startswith(_LEARNED)):
            return True
        fact = facts.facts.get(key)
        return bool(arrived and (_is_gathered(key) or (fact and slug_of(fact.url) in arrived)))

    return [change for change in changes_between(previous, facts) if not is_first_reading(change.key)]
