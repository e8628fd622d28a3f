"""Search the changelog by name. It is kept as one string, since few of its entries ever matter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from verifier.claims.names import TOPIC
from verifier.facts.model import Facts
from verifier.text import one_byte_per_character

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
        self._words = self._text.translate(_OTHERS_TO_SPACES)
        self._lowered = self._words.lower()
        self._naming: dict[str, list[int]] = {}

    def of(self, releases: Sequence[str]) -> range:
        """The positions of consecutive releases, given oldest first."""
        if not releases:
            return range(0)
        return range(self._positions[releases[-1]].start, self._positions[releases[0]].stop)

    def naming(self, name: str, among: range) -> list[int]:
        if name not in self._naming:
            self._naming[name] = sorted({bisect_right(self._starts, at) - 1 for at in self._offsets(name)})
        positions = self._naming[name]
        return positions[bisect_left(positions, among.start) : bisect_left(positions, among.stop)]

    def _offsets(self, name: str) -> Iterator[int]:
        word = one_byte_per_character(name.removeprefix(TOPIC)).translate(_OTHERS_TO_SPACES)
        if name.startswith(TOPIC):
            yield from _find_all(self._lowered, b" %b " % word)
            yield from _find_all(self._lowered, b" %bs " % word)
        elif name.isalpha() and name[1:].islower():
            # An everyday word is a name only where it is set as code.
            yield from (at for at in _find_all(self._words, b" %b " % word) if self._text[at] in b'`."')
        else:
            yield from _find_all(self._words, b" %b " % word)


def _find_all(text: bytes, word: bytes) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        yield at


def _introductions(facts: Facts) -> dict[str, list[str]]:
    """All that the bundled facts, which have no changelog, know of each release."""
    entries: dict[str, list[str]] = {}
    for key, fact in facts.facts.items():
        if key.startswith("since."):
            entries.setdefault(str(fact.value), []).append(f"Added `{key.removeprefix('since.')}`")
    return entries
