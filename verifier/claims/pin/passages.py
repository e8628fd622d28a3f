"""The passages of the docs that say most nearly what a piece of text says."""

import math
from collections.abc import Iterator

from verifier import markdown
from verifier.claims.model import Statement
from verifier.claims.names import names_in
from verifier.claims.quotes import Library
from verifier.claims.wording import shown, words_of

_PAGES = 20
_SENTENCES = 8
_LEAST_WORDS = 5
_LEAST_SHARE = 0.5  # of the text's words, by weight
_MOST_WORDS = 60  # a longer sentence has most words by chance
_QUOTE_WORDS = 14


def passages_like(text: str, library: Library) -> list[tuple[float, Statement]]:
    """Best first, each with the share that it has of the words of one of the text's sentences."""
    found: list[tuple[float, Statement]] = []
    for sentence in markdown.sentences(shown(text))[:_SENTENCES]:
        words = words_of(sentence.text)
        if len(words) >= _LEAST_WORDS:
            weights = {word: _rarity(word, library) for word in words}
            slugs = library.pages_with(words, 0.5)[:_PAGES]
            # A passage with other names or figures does not back the text, however alike the words are.
            needed = words_of(" ".join(names_in(sentence.text))) | set(filter(str.isdigit, words))
            found += (scored for slug in slugs for scored in _on_page(library, slug, weights, needed))
    # Of equals, a reference page has the shorter name.
    return sorted(found, key=lambda scored: (-round(scored[0], 2), len(scored[1].subject.partition("#")[0])))


def _rarity(word: str, library: Library) -> float:
    return math.log(1 + len(library.texts) / (1 + len(library.pages_with({word}, 1))))


def _on_page(
    library: Library, slug: str, weights: dict[str, float], needed: set[str]
) -> Iterator[tuple[float, Statement]]:
    wording, words = library.wording(slug), set(weights)
    for index in wording.sharing(words, 6):
        sentence, has = wording.sentences[index], words_of(wording.compared[index])
        share = sum(weights[word] for word in words & has) / sum(weights.values())
        is_prose = sentence.block.kind not in ("code", "heading", "html") and len(has) <= _MOST_WORDS
        if min(share, len(words & has) / len(words)) >= _LEAST_SHARE and needed <= has and is_prose:
            subject = wording.page.link(sentence.block).rpartition("/en/")[2]
            yield share, Statement(subject, "says", (_excerpt(sentence.text, weights),))


def _excerpt(sentence: str, weights: dict[str, float]) -> str:
    """The few words of it that have most in common with the text. A short quote survives more edits."""
    words = sentence.replace("`", "").split()

    def worth(window: list[str]) -> float:
        return round(sum(weights.get(word, 0) + word.isdigit() for word in words_of(" ".join(window))), 6)

    window = max(
        (words[start : start + _QUOTE_WORDS] for start in range(max(len(words) - _QUOTE_WORDS, 0) + 1)),
        key=worth,
    )
    return " ".join(window).rstrip(".,;:")
