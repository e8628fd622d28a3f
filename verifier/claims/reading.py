"""The reading list of a stamp: what changed since, among the things that its section names."""

import datetime
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from verifier import markdown
from verifier.claims.compare import shown
from verifier.claims.names import TOPIC, names_in, topics_in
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


class _Entry(Struct, frozen=True, eq=False):
    reading: Reading
    names: frozenset[str]
    weight: float
    siblings: frozenset[str] = frozenset()  # the set that it adds to: a section that lists that is incomplete


class ReadingLists:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._by_release: dict[str, list[_Entry]] = {}
        self._pools: dict[tuple[int, datetime.date | None], _Pool] = {}

    def since(
        self, releases: Sequence[str], day: datetime.date | None, names: Sequence[str]
    ) -> list[Reading]:
        """Best first. `releases` are those after the stamp, oldest first."""
        key = len(releases), day
        if key not in self._pools:
            changes = [entry for date, entry in self._changes if day and date > day]
            told = (entry for version in reversed(releases) for entry in self._release(version))
            self._pools[key] = _Pool([*reversed(changes), *told])
        return self._pools[key].best(frozenset(names))

    @cached_property
    def _changes(self) -> list[tuple[datetime.date, _Entry]]:
        changes = (change for change in self._facts.changes if not _NO_NEWS.search(change.key))
        return [(change.date, entry) for change in changes for entry in self._change(change)]

    def _change(self, change: Change) -> Iterator[_Entry]:
        key, old, new = change.key, change.old, change.new
        fact = self._facts.get(key)
        # The name that the key describes, as `sandbox.enabled` in `settings.sandbox.enabled.default`.
        middle = key.split(".")[1:-1]
        own = frozenset([middle[-1], ".".join(middle)] if middle else [])

        def entry(text: str, names: frozenset[str], siblings: frozenset[str] = frozenset()) -> _Entry:
            reading = Reading(str(change.date), f"`{key}` {text}", fact.url if fact else "")
            return _Entry(reading, names, _WEIGHT_OF_FACT, siblings)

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

    def _release(self, version: str) -> list[_Entry]:
        if version not in self._by_release:
            url = f"{self._facts.docs.origin}/en/changelog#{version.replace('.', '-')}"
            texts = map(
                markdown.plain, self._facts.changelog.get(version) or self._introduced.get(version, [])
            )
            self._by_release[version] = [
                _Entry(
                    Reading(version, shortened(text, 240), url),
                    frozenset([*names_in(text), *topics_in(text)]),
                    _WEIGHT_BY_VERB.get(text.partition(" ")[0], 2.0) * (0.3 if text.startswith("[") else 1),
                )
                for text in texts
            ]
        return self._by_release[version]

    @cached_property
    def _introduced(self) -> dict[str, list[str]]:
        """All that the bundled facts, which have no changelog, know of each release."""
        entries: dict[str, list[str]] = {}
        for key, fact in self._facts.facts.items():
            if key.startswith("since."):
                entries.setdefault(shown(fact.value), []).append(f"Added `{key.removeprefix('since.')}`")
        return entries


class _Pool:
    """Everything that changed since one moment, newest first, indexed by name."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = entries
        self._growing = [index for index, entry in enumerate(entries) if entry.siblings]
        self._by_name: dict[str, list[int]] = {}
        for index, entry in enumerate(entries):
            for name in entry.names:
                self._by_name.setdefault(name, []).append(index)

    def best(self, names: frozenset[str]) -> list[Reading]:
        hits: dict[int, list[tuple[float, str]]] = {}
        for name in sorted(names & self._by_name.keys()):
            hit = self._worth(name), name
            for index in self._by_name[name]:
                hits.setdefault(index, []).append(hit)
        for index in self._growing:
            siblings = self._entries[index].siblings
            if len(siblings & names) >= max(3, len(siblings) / 2):
                hits.setdefault(index, []).append((math.log(1 + len(self._entries)), ""))

        def score(index: int) -> float:
            worths = sorted((worth for worth, _ in hits[index]), reverse=True)
            return self._entries[index].weight * sum(worth / rank for rank, worth in enumerate(worths, 1))

        chosen: list[Reading] = []
        leaders: list[str] = []
        for index in sorted(hits, key=lambda index: (-score(index), index)):
            leader = max(hits[index])[1]
            if leaders.count(leader) < _OFTEN or leader.startswith(TOPIC):
                chosen.append(self._entries[index].reading)
                leaders.append(leader)
            if len(chosen) == LENGTH:
                break
        return chosen

    def _worth(self, name: str) -> float:
        """A name that few entries have says more."""
        rarity = math.log(1 + len(self._entries) / len(self._by_name[name]))
        if name.startswith(TOPIC):
            return _WEIGHT_OF_TOPIC * min(rarity, 3)
        return rarity * (_WEIGHT_OF_PLAIN_WORD if name.isalpha() and name.islower() else 1)
