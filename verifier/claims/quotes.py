"""Judge `says`: look for a quote in its section, then on its page, then on every other page."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from verifier.claims.model import Statement
from verifier.claims.outcome import Outcome
from verifier.claims.wording import Wording, comparable, shown, words_of
from verifier.facts.model import Facts
from verifier.findings import Evidence
from verifier.text import pattern, shortened
from verifier.upstream.pages import Page

_NEAR = 75  # of 100
_NEAR_ELSEWHERE = 85
_SHARED, _LEAST_SHARED = 0.75, 5  # of the words of a quote
_CANDIDATES = 6
_LONGEST_QUOTE = 400
_CONTRACTED = frozenset(
    {"not", "cannot", "will", "are", "do", "does", "is", "did", "has", "have", "was", "should"}
)
_NEGATION = pattern(r"\b(?:not|never|cannot|no longer) $")
_NUMBER = pattern(r"\d+(?:[.,]\d+)*")
_REWORD = (
    "if the meaning is the same, quote the new words; if not, correct the text. Then run `verifier stamp`"
)

Stretch = tuple[Wording, int, int]


class Library:
    """The pages of one snapshot, each parsed only when a quote could be on it."""

    def __init__(self, texts: Mapping[str, str], facts: Facts) -> None:
        self.texts, self._facts = texts, facts
        self._wordings: dict[str, Wording] = {}

    def wording(self, slug: str) -> Wording:
        if slug not in self._wordings:
            origin = self._facts.docs.origin
            self._wordings[slug] = Wording(Page(slug, f"{origin}/en/{slug}", self.texts[slug]))
        return self._wordings[slug]

    def current_slug(self, slug: str) -> str:
        index = None if slug in self.texts else self._facts.pages.get(slug)
        return (index and index.moved_to) or slug

    def pages_with(self, words: set[str], share: float) -> list[str]:
        """Those with that share of `words`, best first. The changelog tells what was, so it is left out."""
        counts = {slug: len(words & known) for slug, known in self._vocabularies.items()}
        enough = [slug for slug, count in counts.items() if count >= share * len(words)]
        return sorted(enough, key=lambda slug: (-counts[slug], slug))

    @cached_property
    def _vocabularies(self) -> dict[str, set[str]]:
        return {
            slug: words_of(" ".join(set(text.split())))
            for slug, text in self.texts.items()
            if slug != "changelog" and not slug.startswith("whats-new")
        }


def find_quote(statement: Statement, library: Library) -> Outcome:
    named, _, anchor = statement.subject.partition("#")
    slug, quote = library.current_slug(named), statement.values[0]
    words = comparable(shown(quote))
    home = list(_home(library, slug, anchor))
    for stretch in home:
        # Before looking further: other places often have the same words with the old number.
        if outcome := _exact(stretch, words, quote) or _renumbered(stretch, words, quote):
            return outcome
    for other in library.pages_with(words_of(words) - _CONTRACTED, 1):
        if outcome := _exact(_whole(library.wording(other)), words, quote):
            return outcome
    if near := _nearest(library, slug, words):
        return _changed(near, quote)
    evidence = Evidence(home[0][0].page.url + (f"#{anchor}" if len(home) > 1 else "")) if home else Evidence()
    reason = f'the docs do not say "{shortened(quote)}", in `{named}` or on any other page that was read'
    return Outcome("contradicted", reason, "find what the docs say now with `verifier pin`", evidence)


def _home(library: Library, slug: str, anchor: str) -> Iterator[Stretch]:
    if slug in library.texts and (wording := library.wording(slug)).text:
        if section := wording.section(anchor):
            yield wording, *section
        yield _whole(wording)


def _whole(wording: Wording) -> Stretch:
    return wording, 0, len(wording.text)


def _exact(stretch: Stretch, words: str, quote: str) -> Outcome | None:
    """Words that stand only straight after a negation say the opposite of the quote."""
    wording, negated = stretch[0], None
    for start in wording.occurrences(words, *stretch[1:]) if words else ():
        found = wording, start, start + len(words)
        opening = wording.starts[wording.index_at(start)]
        if not _NEGATION.search(wording.text[max(opening, start - 12) : start]):
            evidence = _evidence(found)
            return Outcome("holds", f"the docs say so in `{evidence.url.partition('/en/')[2]}`", "", evidence)
        negated = found
    if negated is None:
        return None
    reason = f'the docs have "{shortened(quote)}" only after a negation'
    return Outcome("changed", reason, "correct the text, or quote the negation too", _evidence(negated))


def _renumbered(stretch: Stretch, words: str, quote: str) -> Outcome | None:
    wording, start, end = stretch
    parts = _NUMBER.split(words)
    if len(parts) == 1 or not any(parts) or not all(part in wording.text for part in parts):
        return None
    found = re.compile(_NUMBER.pattern.join(map(re.escape, parts))).search(wording.text, start, end)
    return _changed((wording, *found.span()), quote) if found else None


def _nearest(library: Library, slug: str, words: str) -> Stretch | None:
    wanted = words_of(words)
    if slug in library.texts and (near := _near(library.wording(slug), words, wanted, _NEAR)):
        return near
    others = (library.wording(other) for other in library.pages_with(wanted, 0.8)[:5] if other != slug)
    near = next(filter(None, (_near(other, words, wanted, _NEAR_ELSEWHERE) for other in others)), None)
    return near or (_rearranged(library.wording(slug), wanted) if slug in library.texts else None)


def _rearranged(wording: Wording, wanted: set[str]) -> Stretch | None:
    """A sentence that has nearly all the words, in another order."""
    for index in wording.sharing(wanted, _CANDIDATES):
        if len(wanted & words_of(wording.compared[index])) >= max(_SHARED * len(wanted), _LEAST_SHARED):
            return wording, wording.starts[index], wording.starts[index + 1] - 1
    return None


def _near(wording: Wording, words: str, wanted: set[str], cutoff: float) -> Stretch | None:
    from rapidfuzz.fuzz import partial_ratio_alignment

    best = None
    for index in wording.sharing(wanted, _CANDIDATES):
        # A quote can run on into the sentences on either side.
        spare = max(len(words) - len(wording.compared[index]), 0)
        start, end = max(wording.starts[index] - spare, 0), wording.starts[index + 1] + spare
        found = partial_ratio_alignment(words[:1000], wording.text[start:end], score_cutoff=cutoff)
        if found and (best is None or found.score > cutoff):
            best, cutoff = (wording, start + found.dest_start, start + found.dest_end), found.score
    return best


def _evidence(stretch: Stretch) -> Evidence:
    url, passage = stretch[0].passage(*stretch[1:])
    return Evidence(url, shortened(passage, _LONGEST_QUOTE))


def _changed(stretch: Stretch, quote: str) -> Outcome:
    reason = f'the docs have other words for "{shortened(quote, _LONGEST_QUOTE)}"'
    return Outcome("changed", reason, _REWORD, _evidence(stretch))
