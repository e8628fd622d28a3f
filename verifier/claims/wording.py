"""A page of the docs as searchable words, free of layout and markup."""

import html
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from verifier import markdown
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, anchor

_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": " ", "—": " ", "‑": "-", "`": None, "\u200b": None}
)
_CONTRACTIONS = (
    ("can't", "cannot"),
    ("won't", "will not"),
    ("n't", " not"),
    ("'re ", " are "),
    ("'ll ", " will "),
)
_EDGES = ".,;:!?\"'()[]{}<>*_…"
_UNSEEN = pattern(r"\{/\*.{0,200}?\*/\}|</?[A-Z][a-z]\w*(?: \w+=[^<>]{0,300})?/?>|\[![A-Z]+\]| \{#[\w-]+\}")
_JOINS_BEFORE = pattern(r"(?:[\w-]|\d[.,])$")
_JOINS_AFTER = pattern(r"\w|[-.,']\w")
_WORD = pattern(r"[a-z0-9]+")
_COMMON = 150  # a word in more sentences than this says little about where a quote went


def shown(text: str) -> str:
    return " ".join(html.unescape(markdown.plain(_UNSEEN.sub(" ", text)).replace("\\|", "|")).split())


def comparable(text: str) -> str:
    """Shown text in lower case, without the punctuation around its words. A lone `|` or `*` is a word."""
    text = text.translate(_TYPOGRAPHY).casefold()
    for short, full in _CONTRACTIONS:
        text = text.replace(short, full)
    words = text.split()
    return " ".join(word.strip(_EDGES) or word.strip("\"'()")[:1] or word[0] for word in words)


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


class Sentence(Struct, frozen=True, gc=False):
    text: str
    block: Block


class Wording:
    """`text` is the whole page in comparable form; offsets count in it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        pairs = [(sentence, comparable(sentence.text)) for sentence in _sentences(page)]
        self.sentences = [sentence for sentence, words in pairs if words]
        self.compared = [words for _, words in pairs if words]
        self.starts = [0, *accumulate(len(words) + 1 for words in self.compared)]
        self.text = " ".join(self.compared)

    def section(self, name: str) -> tuple[int, int] | None:
        return self._sections.get(name)

    @cached_property
    def _sections(self) -> dict[str, tuple[int, int]]:
        spans: dict[Block, tuple[int, int]] = {}
        for index, sentence in enumerate(self.sentences):
            own = [sentence.block] if sentence.block.kind == "heading" else []
            for heading in (*own, *sentence.block.headings()):
                spans[heading] = spans.get(heading, (self.starts[index],))[0], self.starts[index + 1]
        return {anchor(heading.text): span for heading, span in reversed(spans.items())}

    def occurrences(self, words: str, start: int, end: int) -> Iterator[int]:
        """Where `words` stand whole: `8` is not in `80` or `8.5`."""
        while (found := self.text.find(words, start, end)) >= 0:
            joined = _JOINS_BEFORE.search(self.text[max(found - 2, 0) : found])
            if not joined and not _JOINS_AFTER.match(self.text, found + len(words)):
                yield found
            start = found + 1

    def index_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.sentences)) - 1

    def passage(self, start: int, end: int) -> tuple[str, str]:
        """The link to the sentences that a stretch of `text` touches, and those sentences."""
        touched = self.sentences[self.index_at(start) : self.index_at(end - 1) + 1]
        return self.page.link(touched[0].block), " ".join(sentence.text for sentence in touched)

    def sharing(self, words: set[str], most: int) -> list[int]:
        """The sentences that hold most of `words`, the commonest aside."""
        postings = sorted(filter(None, map(self._postings.get, sorted(words))), key=len)
        scores: Counter[int] = Counter()
        for indexes in [indexes for indexes in postings if len(indexes) <= _COMMON] or postings[:1]:
            scores.update(indexes)
        return [index for index, _ in scores.most_common(most)]

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings: dict[str, list[int]] = {}
        for index, words in enumerate(self.compared):
            for word in words_of(words):
                postings.setdefault(word, []).append(index)
        return postings


def _sentences(page: Page) -> Iterator[Sentence]:
    for block in page.blocks:
        if block.kind == "code":
            yield from (Sentence(shown(line), block) for line in block.text.split("\n"))
            continue
        for run in [cell.text for row in block.rows for cell in row] or [block.text]:
            yield from (Sentence(sentence.text, block) for sentence in markdown.sentences(shown(run)))
