"""The reading list of a stamp: what changed since, among the things that its section names."""

import datetime
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from msgspec import Struct
from msgspec.structs import replace

from verifier import markdown
from verifier.claims.compare import shown
from verifier.claims.names import TOPIC
from verifier.claims.release_notes import ReleaseNotes
from verifier.claims.result import Reading
from verifier.facts.model import Change, Facts
from verifier.text import listed, pattern, shortened

LENGTH = 8
_OFTEN = 3  # how many entries one name may lead before the others get their turn
# What breaks written text comes first. A fix mostly restores what the text already says.
_WEIGHT_BY_VERB = {"Removed": 3.0, "Deprecated": 3.0, "Renamed": 3.0, "Changed": 2.5, "Added": 1.5}
_WEIGHT_BY_VERB |= {"Fixed": 0.5, "Improved": 0.7}
_NO_NEWS = pattern(r"^since\.|^version\.|mentioned")
_WEIGHT_OF_FACT = 3.0
_WEIGHT_OF_TOPIC = 0.12
_WEIGHT_OF_PLAIN_WORD = 0.5
_WEIGHT_OF_OTHER_APP = 0.5  # such as [VSCode]
_GROWS = "+"  # indexes the entries that add to a set

Hit = tuple[float, str]  # what a shared name is worth, and the name


class _Entry(Struct, frozen=True, eq=False):
    reading: Reading
    names: frozenset[str]
    weight: float
    siblings: frozenset[str] = frozenset()  # the set that it adds to: a section that lists that is incomplete


class _Index:
    """Entries by name, newest first: what came after any moment is then the first so many."""

    def __init__(self, entries: Iterable[_Entry]) -> None:
        self.entries = list(entries)
        self._by_name: dict[str, list[int]] = {}
        for position, entry in enumerate(self.entries):
            for name in entry.names:
                self._by_name.setdefault(name, []).append(position)

    def naming(self, name: str, count: int) -> list[_Entry]:
        positions = self._by_name.get(name, [])
        return [self.entries[position] for position in positions[: bisect_left(positions, count)]]


class ReadingLists:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._notes = ReleaseNotes(facts)
        self._told = cache(self._entry_at)

    def since(
        self, releases: Sequence[str], day: datetime.date | None, names: Sequence[str]
    ) -> list[Reading]:
        """Best first. `releases` are those after the stamp, oldest first."""
        changes = self._changes.entries
        changed = bisect_left(changes, True, key=lambda entry: not day or entry.reading.when <= str(day))
        told, hits = self._notes.of(releases), defaultdict[_Entry, list[Hit]](list)
        for name in names:
            entries = [*self._changes.naming(name, changed), *map(self._told, self._notes.naming(name, told))]
            hit = _worth(name, len(entries), changed + len(told)), name
            for entry in entries:
                hits[entry].append(hit)
        for entry in self._changes.naming(_GROWS, changed):
            if len(entry.siblings.intersection(names)) >= max(3, len(entry.siblings) / 2):
                hits[entry].append((_worth(_GROWS, 1, changed + len(told)), _GROWS))
        return _best(hits)

    @cached_property
    def _changes(self) -> _Index:
        news = (change for change in reversed(self._facts.changes) if not _NO_NEWS.search(change.key))
        return _Index(entry for change in news for entry in self._change(change))

    def _change(self, change: Change) -> Iterator[_Entry]:
        key, old, new = change.key, change.old, change.new
        fact = self._facts.get(key)
        # The name that the key describes, as `sandbox.enabled` in `settings.sandbox.enabled.default`.
        middle = key.split(".")[1:-1]
        own = frozenset([middle[-1], ".".join(middle)] if middle else [])

        def entry(text: str, names: frozenset[str], siblings: frozenset[str] = frozenset()) -> _Entry:
            reading = Reading(str(change.date), f"`{key}` {text}", fact.url if fact else "")
            return _Entry(reading, names | {_GROWS} if siblings else names, _WEIGHT_OF_FACT, siblings)

        if isinstance(old, list) and isinstance(new, list):
            before, after = frozenset(map(shown, old)), frozenset(map(shown, new))
            if lost := before - after:
                yield entry(f"lost {listed(sorted(lost), most=5)}", own or lost)
            if gained := after - before:
                yield entry(f"gained {listed(sorted(gained), most=5)}", own, frozenset() if own else before)
        elif old is not None and new is not None:
            was, now = shortened(shown(old), 40), shortened(shown(new), 40)
            names = frozenset([key.rpartition(".")[2], was]) if key.startswith("models.alias.") else own
            yield entry(f"changed from `{was}` to `{now}`", names)

    def _entry_at(self, position: int) -> _Entry:
        version, text = self._notes.entries[position]
        url = f"{self._facts.docs.origin}/en/changelog#{version.replace('.', '-')}"
        weight = (
            _WEIGHT_OF_OTHER_APP
            if text.startswith(("[", "\\["))
            else _WEIGHT_BY_VERB.get(text.partition(" ")[0], 2.0)
        )
        return _Entry(Reading(version, text, url), frozenset(), weight)


def _worth(name: str, entries_with_it: int, entries: int) -> float:
    """A name that few entries have says more."""
    rarity = math.log(1 + entries / max(entries_with_it, 1))
    if name.startswith(TOPIC):
        return _WEIGHT_OF_TOPIC * min(rarity, 3)
    return rarity * (_WEIGHT_OF_PLAIN_WORD if name.isalpha() and name.islower() else 1)


def _best(hits: dict[_Entry, list[Hit]]) -> list[Reading]:
    def score(entry: _Entry) -> float:
        return entry.weight * sum(
            worth / rank for rank, (worth, _) in enumerate(sorted(hits[entry], reverse=True), 1)
        )

    chosen: list[Reading] = []
    leaders: list[str] = []
    for entry in sorted(hits, key=score, reverse=True):
        leader = max(hits[entry])[1]
        if leaders.count(leader) < _OFTEN or leader.startswith(TOPIC):
            chosen.append(replace(entry.reading, text=shortened(markdown.plain(entry.reading.text), 240)))
            leaders.append(leader)
        if len(chosen) == LENGTH:
            break
    return chosen
