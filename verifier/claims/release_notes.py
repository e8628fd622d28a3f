"""Search the changelog by name. It is kept as one string, since few of its entries ever matter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from verifier.claims.names import TOPIC
from verifier.facts.model import Facts
from verifier.text import one_byte_per_character, searchable

_OTHERS_TO_SPACES = bytes(byte if chr(byte).isalnum() or byte in b"_-/" else ord(" ") for byte in range(256))


class ReleaseNotes:
    """`entries` are pairs of version and text, newest first; a position is an index into them."""

    def __init__(self, facts: Facts) -> None:
        notes = facts.changelog or _introductions(facts)
        self.entries: list[tuple[str, str]] = []
        self._positions: dict[str, range] = {}
        for version in facts.releases:
            first = len(self.entries)
            self.entries += [(version, text) for text in notes.get(version, ())]
            self._positions[version] = range(first, len(self.entries))
        self._starts = list(accumulate((len(text) + 1 for _, text in self.entries), initial=0))
        self._text = one_byte_per_character(" ".join(["", *(text for _, text in self.entries), ""]))
        self._words = self._text.translate(_OTHERS_TO_SPACES).decode()
        self._lowered = self._words.lower()
        self._naming: dict[str, tuple[list[int], int]] = {}  # the positions found, and how far that holds

    def of(self, releases: Sequence[str]) -> range:
        """The positions of consecutive releases, given oldest first."""
        if not releases:
            return range(0)
        return range(self._positions[releases[-1]].start, self._positions[releases[0]].stop)

    def naming(self, name: str, among: range) -> list[int]:
        positions, searched = self._naming.get(name, ([], 0))
        if searched < among.stop:
            offsets = self._offsets(name, self._starts[searched], self._starts[among.stop] + 1)
            positions += sorted({bisect_right(self._starts, at) - 1 for at in offsets})
            self._naming[name] = positions, among.stop
        return positions[bisect_left(positions, among.start) : bisect_left(positions, among.stop)]

    def _offsets(self, name: str, start: int, end: int) -> Iterator[int]:
        """Where the space before each mention stands."""
        is_topic = name.startswith(TOPIC)
        word = " " + one_byte_per_character(name.removeprefix(TOPIC)).translate(_OTHERS_TO_SPACES).decode()
        text, endings = (self._lowered, (" ", "s ")) if is_topic else (self._words, (" ",))
        # An everyday word is a name only where it is set as code.
        is_everyday = name.isalpha() and name[1:].islower()
        at, quick = start - 1, searchable(text)
        while (at := quick.find(word, at + 1, end)) >= 0:
            if text.startswith(endings, at + len(word)) and (not is_everyday or self._text[at] in b'`."'):
                yield at


def _introductions(facts: Facts) -> dict[str, list[str]]:
    """All that the bundled facts, which have no changelog, know of each release."""
    entries: dict[str, list[str]] = {}
    for key, fact in facts.facts.items():
        if key.startswith("since."):
            entries.setdefault(str(fact.value), []).append(f"Added `{key.removeprefix('since.')}`")
    return entries
